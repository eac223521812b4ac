# Lets Cython find the .pxd files of this package.
