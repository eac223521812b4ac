#!/bin/sh
# Writes a C file that carries the generator's Lua and all that it can write, and a depfile.
# Usage: embed.sh OUTPUT
set -eu
output=$1

# Without -type the folders are listed too, so that a new file is noticed.
inputs() {
    find gen/lua gen/probe catalogue libraries templates spec examples/*.yml examples/gitattributes -name __pycache__ -prune -o "$@" ! -name '.*' ! -name '*~' ! -name '#*' -print |
        LC_ALL=C sort
}

inputs -type f | awk '
    BEGIN { print "#include \"embedded.h\"" }
    {
        printf "__asm__(\".pushsection .rodata\\nstart%d: .incbin \\\"%s\\\"\\nend%d:\\n.popsection\");\n", NR, $0, NR
        printf "extern const char start%d[], end%d[];\n", NR, NR
        rows = rows sprintf("    {\"%s\", start%d, end%d},\n", $0, NR, NR)
    }
    END { printf "const EmbeddedFile embedded_files[] = {\n%s    {0, 0, 0},\n};\n", rows }
' >"$output"
echo "$output: $(inputs | tr '\n' ' ')" >"$output.d"
