#!/bin/sh
# Writes a C file that carries the generator's stages, templates and default spec, and a depfile.
# Usage: embed.sh PRECOMPILER OUTPUT
set -eu
precompile=$1
output=$2
compiled=${output%.c}

# Without -type the folders are listed too, so that a new file is noticed.
inputs() {
    find gen/lua templates spec -name __pycache__ -prune -o "$@" ! -name '.*' ! -name '*~' ! -name '#*' -print |
        LC_ALL=C sort
}

# Prints each embedded name, and the file that has its contents.
pairs() {
    inputs -type f | while read -r path; do
        case $path in
        gen/lua/* | templates/*.in)
            "$precompile" "$path" >"$compiled/$path"
            echo "compiled/$path $compiled/$path"
            ;;
        *) echo "$path $path" ;;
        esac
    done
}

inputs -type d | sed "s,^,$compiled/," | xargs mkdir -p
pairs >"$compiled/list"
awk '
    BEGIN { print "#include \"embedded.h\"" }
    {
        printf "__asm__(\".pushsection .rodata\\nstart%d: .incbin \\\"%s\\\"\\nend%d:\\n.popsection\");\n", NR, $2, NR
        printf "extern const char start%d[], end%d[];\n", NR, NR
        rows = rows sprintf("    {\"%s\", start%d, end%d},\n", $1, NR, NR)
    }
    END { printf "const EmbeddedFile embedded_files[] = {\n%s    {0, 0, 0},\n};\n", rows }
' "$compiled/list" >"$output"
echo "$output: $(inputs | tr '\n' ' ')" >"$output.d"
