# shellcheck shell=sh
# Sourced from the repository's root. Points at whatever ./bootstrap put in .deps.

DEPS=$PWD/.deps
export DEPS

PYTHON=python3
if [ -x "$DEPS/python/bin/python" ]; then
    PYTHON=$DEPS/python/bin/python
elif [ -x /usr/bin/python3 ]; then
    PYTHON=/usr/bin/python3
fi
export PYTHON

if [ -z "${CUDA_HOME:-}${CUDA_PATH:-}" ] && [ -d "$DEPS/toolkit-13.0" ] &&
    ! sh templates/build/tools/find-cuda.sh >/dev/null 2>&1; then
    export CUDA_HOME="$DEPS/toolkit-13.0"
fi
