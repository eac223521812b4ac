#!/bin/sh
# Writes a C file that carries the generator's stages, templates and default spec, and a depfile.
# Usage: embed.sh OUTPUT
set -eu
output=$1
# The folders are listed too, so that a new file is noticed.
inputs() { find gen/lua templates spec "$@" ! -name '.*' ! -name '*~' ! -name '#*' | LC_ALL=C sort; }

{
    echo '#include "embedded.h"'
    inputs -type f | awk '
        {
            printf "__asm__(\".pushsection .rodata\\nstart%d: .incbin \\\"%s\\\"\\nend%d:\\n.popsection\");\n", NR, $0, NR
            printf "extern const char start%d[], end%d[];\n", NR, NR
            rows = rows sprintf("    {\"%s\", start%d, end%d},\n", $0, NR, NR)
        }
        END { printf "const EmbeddedFile embedded_files[] = {\n%s    {0, 0, 0},\n};\n", rows }'
} >"$output"
echo "$output: $(inputs | tr '\n' ' ')" >"$output.d"
