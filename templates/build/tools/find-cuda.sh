#!/bin/sh
# Prints the folder of the CUDA Toolkit's headers, found as 'handlegen update' finds it.
# With a FILE, writes that folder there as a compiler flag instead, unless it is there already.
set -eu

home=${CUDA_HOME:-${CUDA_PATH:-}}
if [ -z "$home" ] && nvcc=$(command -v nvcc); then
    home=$(dirname "$(dirname "$(readlink -f "$nvcc")")")
fi
home=${home:-/usr/local/cuda}

for include in "$home/include" "$home"/targets/*/include; do
    [ -r "$include/cuda.h" ] || continue
    if [ $# -eq 0 ]; then
        printf '%s\n' "$include"
        exit
    fi
    flag="-isystem \"$(printf '%s' "$include" | sed 's/["\\]/\\&/g')\""
    [ -f "$1" ] && [ "$(cat "$1")" = "$flag" ] || printf '%s\n' "$flag" >"$1"
    exit
done
echo "$home: error: no cuda.h in include/ or targets/*/include/; set CUDA_HOME to a CUDA Toolkit" >&2
exit 2
