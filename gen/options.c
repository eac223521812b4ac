#include "options.h"

#include "host.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct Command {
    const char *name;
    const char *options; /* each between spaces */
    int operand_count;
    const char *operands;
} Command;

static const Command commands[] = {
    {"generate", " --spec --out --templates --check --depfile ", 0, "no arguments"},
    {"update", " --spec --out --templates --cuda-home --driver --dry-run --format ", 0,
     "no arguments"},
    {"diff", " --spec --format ", 2, "OLD and NEW"},
    {"explain", " --spec ", 1, "one NAME"},
    {"init", " ", 1, "one DIR"},
};

static const char usage[] =
    "Usage:\n"
    "  handlegen generate [--spec DIR] [--out DIR] [--templates DIR] [--check] [--depfile FILE]\n"
    "  handlegen update   [--spec DIR] [--out DIR] [--templates DIR] [--cuda-home DIR]\n"
    "                     [--driver FILE] [--dry-run] [--format text|markdown|json]\n"
    "  handlegen diff     OLD NEW [--spec DIR] [--format text|markdown|json]\n"
    "  handlegen explain  NAME [--spec DIR]\n"
    "  handlegen init     DIR\n"
    "\n"
    "Generates a reference-counted handle layer over the CUDA driver from a spec.\n"
    "\n"
    "Commands:\n"
    "  generate  Write the layer, its Cython declarations and its tests.\n"
    "  update    Compare a CUDA Toolkit with the lock, then rewrite the lock and regenerate.\n"
    "  diff      Say what changed between two spec folders or git revisions.\n"
    "  explain   Describe a function, a handle type, or an error by name or number.\n"
    "  init      Write the default spec to DIR/spec.\n"
    "\n"
    "Options:\n"
    "  --spec DIR       The spec (default: spec).\n"
    "  --out DIR        The generated files (default: out).\n"
    "  --templates DIR  Templates that override or add to the embedded ones.\n"
    "  --check          Write nothing, and show how the output is stale.\n"
    "  --depfile FILE   List the inputs, for Ninja, Make or CMake.\n"
    "  --cuda-home DIR  The toolkit (default: CUDA_HOME, CUDA_PATH, nvcc's, /usr/local/cuda).\n"
    "  --driver FILE    The libcuda to ask (default: the system's, if there is one).\n"
    "  --dry-run        Report, and write nothing.\n"
    "  --format FORMAT  text (default), markdown or json.\n"
    "  --help           Show this text.\n"
    "  --version        Show the version.\n"
    "\n"
    "Exit status:\n"
    "  0  Done, or nothing to object to.\n"
    "  1  A finding needs a person. Nothing was written.\n"
    "  2  Bad usage or input. Nothing was written.\n"
    "  3  The system failed. No file is half written.\n";

__attribute__((format(printf, 1, 2))) static bool refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("handlegen: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs(" (see 'handlegen --help')\n", stderr);
    va_end(arguments);
    return false;
}

/* Reads the option at argv[*index], as `--name`, `--name value` or `--name=value`. */
static bool read_option(lua_State *L, const Command *command, char **argv, int *index)
{
    const char *argument = argv[*index];
    int length = (int)strcspn(argument, "=");
    char name[32];
    char spaced[sizeof name + 2];
    snprintf(name, sizeof name, "%.*s", length, argument);
    snprintf(spaced, sizeof spaced, " %s ", name);
    if (strchr(name, ' ') != NULL || strstr(command->options, spaced) == NULL) {
        return refuse("%s has no option '%.*s'", command->name, length, argument);
    }
    if (strcmp(name, "--check") == 0 || strcmp(name, "--dry-run") == 0) {
        set_boolean(L, name + 2, true);
        return argument[length] == '\0' || refuse("%s takes no value", name);
    }
    const char *value = argument[length] == '=' ? argument + length + 1 : argv[++*index];
    if (value == NULL || value[0] == '\0') {
        return refuse("%s needs a value", name);
    }
    if (strcmp(name, "--format") == 0 && strcmp(value, "text") != 0 &&
        strcmp(value, "markdown") != 0 && strcmp(value, "json") != 0) {
        return refuse("--format is text, markdown or json, not '%s'", value);
    }
    set_string(L, name + 2, value);
    return true;
}

static bool read_command(lua_State *L, const Command *command, int argc, char **argv)
{
    lua_newtable(L);
    set_string(L, "command", command->name);
    set_string(L, "spec", "spec");
    set_string(L, "out", "out");
    set_string(L, "format", "text");
    bool options_ended = false;
    for (int i = 2; i < argc; i++) {
        if (options_ended || argv[i][0] != '-') {
            if (argv[i][0] == '\0') {
                return refuse("%s takes no empty argument", command->name);
            }
            lua_pushstring(L, argv[i]);
            append_to_list(L);
        } else if (strcmp(argv[i], "--") == 0) {
            options_ended = true;
        } else if (!read_option(L, command, argv, &i)) {
            return false;
        }
    }
    return (int)lua_rawlen(L, -1) == command->operand_count ||
           refuse("%s takes %s", command->name, command->operands);
}

bool options_push(lua_State *L, int argc, char **argv, int *exit_code)
{
    *exit_code = 0;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(usage, stdout);
            return false;
        }
        if (strcmp(argv[i], "--version") == 0) {
            puts("handlegen " HANDLEGEN_VERSION);
            return false;
        }
    }
    *exit_code = EXIT_BAD_INPUT;
    if (argc < 2) {
        return refuse("name a command: generate, update, diff, explain or init");
    }
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return read_command(L, &commands[i], argc, argv);
        }
    }
    return refuse("'%s' is not one of generate, update, diff, explain and init", argv[1]);
}
