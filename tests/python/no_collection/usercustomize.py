"""Python runs this at its start during a build. Cython spends a third of its time on collecting."""

import gc

gc.disable()
