# shellcheck shell=sh
# Sourced from the repository's root. Points at whatever ./bootstrap put in .deps.

DEPS=$PWD/.deps
export DEPS

if [ -z "${CUDA_HOME:-}${CUDA_PATH:-}" ] && [ -d "$DEPS/toolkit-13.0" ] &&
    ! sh templates/tools/find-cuda.sh >/dev/null 2>&1; then
    export CUDA_HOME="$DEPS/toolkit-13.0"
fi
