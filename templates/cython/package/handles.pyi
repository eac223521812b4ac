# All of this module is for Cython to cimport: see handles.pxd.
__all__: list[str] = []
