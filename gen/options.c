#include "options.h"

#include "host.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The first operand ends the options, since the rest are the program's own. */
#define A_PROGRAM (-1)

typedef struct Command {
    const char *name;
    const char *options; /* the letters of those that it takes */
    int operand_count;
    const char *operands;
    const char *formats; /* as a sentence lists them */
} Command;

/* The letters only tell the options apart. The command line has no short options. */
static const struct option options[] = {
    {"spec", required_argument, NULL, 's'},
    {"out", required_argument, NULL, 'o'},
    {"templates", required_argument, NULL, 't'},
    {"check", no_argument, NULL, 'c'},
    {"depfile", required_argument, NULL, 'd'},
    {"cuda-home", required_argument, NULL, 'H'},
    {"driver", required_argument, NULL, 'D'},
    {"dry-run", no_argument, NULL, 'n'},
    {"format", required_argument, NULL, 'f'},
    {"only", required_argument, NULL, 'O'},
    {"workflows", required_argument, NULL, 'W'},
    {"drafts", no_argument, NULL, 'r'},
    {"lean", no_argument, NULL, 'l'},
    {"allow-downgrade", no_argument, NULL, 'a'},
    {"devices", required_argument, NULL, 'v'},
    {"memory", required_argument, NULL, 'm'},
    {"fail", required_argument, NULL, 'F'},
    {"leaks", no_argument, NULL, 'L'},
    {"sweep", no_argument, NULL, 'S'},
    {NULL, 0, NULL, 0},
};

static const Command commands[] = {
    {"generate", "sotcdaf", 0, "no arguments", "text or github"},
    {"update", "sotHDnfar", 0, "no arguments", "text, markdown, json or github"},
    {"diff", "sotf", 2, "OLD and NEW", "text, markdown, json or github"},
    {"explain", "st", 1, "one NAME", ""},
    {"init", "OWl", 1, "one DIR", ""},
    {"add", "st", 1, "one NAME", ""},
    {"fake", "vmFLSf", A_PROGRAM, "a PROGRAM to run", "text or json"},
};

static const char usage[] =
    "Usage:\n"
    "  handlegen generate [--spec DIR] [--out DIR] [--templates DIR] [--check] [--depfile FILE]\n"
    "                     [--format text|github] [--allow-downgrade]\n"
    "  handlegen update   [--spec DIR] [--out DIR] [--templates DIR] [--cuda-home DIR]\n"
    "                     [--driver FILE] [--dry-run] [--drafts] [--allow-downgrade]\n"
    "                     [--format text|markdown|json|github]\n"
    "  handlegen diff     OLD NEW [--spec DIR] [--out DIR] [--templates DIR]\n"
    "                     [--format text|markdown|json|github]\n"
    "  handlegen explain  NAME [--spec DIR] [--templates DIR]\n"
    "  handlegen init     DIR [--lean] [--only NAME,...] [--workflows OWNER/NAME@REVISION]\n"
    "  handlegen add      NAME [--spec DIR] [--templates DIR]\n"
    "  handlegen fake     [--devices N] [--memory SIZE] [--fail FUNCTION[:N][=CODE]]... [--leaks]\n"
    "                     [--sweep] [--format text|json] -- PROGRAM [ARGUMENT...]\n"
    "\n"
    "Generates a reference-counted handle layer over the CUDA driver from a spec.\n"
    "\n"
    "Commands:\n"
    "  generate  Write the layer, its Cython declarations and its tests.\n"
    "  update    Compare a CUDA Toolkit with the lock, then rewrite the lock and regenerate.\n"
    "  diff      Say what changed between two spec folders or git revisions.\n"
    "  explain   Describe a function, a handle type, or an error by name or number.\n"
    "  init      Start a project, by writing a spec to DIR/spec.\n"
    "  add       Copy a family, such as graph or cublas, or take a function that a copy lacks.\n"
    "  fake      Run a program on a fake driver, with no GPU, and find its mistakes of order.\n"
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
    "  --drafts         Print declarations for the create/destroy pairs that the spec lacks.\n"
    "  --format FORMAT  text (default), markdown, json, or github for annotations.\n"
    "  --lean           Generate one header and one source file, and copy no family.\n"
    "  --only NAMES     Take only these families and functions, and what they need.\n"
    "  --workflows FROM Also write GitHub workflows, which use handlegen's action from there.\n"
    "  --allow-downgrade\n"
    "                   Replace the output of a newer handlegen.\n"
    "  --devices N      How many devices the fake has (default: 1).\n"
    "  --memory SIZE    The memory of each, such as 1M (default: an H100's).\n"
    "  --fail CALL      Fail the Nth call of FUNCTION (default: the first, with out of memory).\n"
    "  --leaks          Make a finding of what is alive at exit.\n"
    "  --sweep          Run once for each call that makes or queues something, and fail it.\n"
    "  --help           Show this text.\n"
    "  --version        Show the version.\n"
    "\n"
    "Exit status:\n"
    "  0  Done, or nothing to object to.\n"
    "  1  A finding needs a person. Nothing was written.\n"
    "  2  Bad usage or input. Nothing was written.\n"
    "  3  The system failed. No file is half written.\n"
    "  66 fake has a finding. Without one, it exits as its program did.\n";

__attribute__((format(printf, 1, 2))) static bool usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("handlegen: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs(" (see 'handlegen --help')\n", stderr);
    va_end(arguments);
    return false;
}

/* An abbreviation is refused, because a later option could change what it means. */
static const struct option *find_option(const Command *command, const char *written, int letter)
{
    for (const struct option *option = options; option->name != NULL; option++) {
        if (option->val == letter && strchr(command->options, letter) != NULL &&
            strcspn(written, "=") == strlen("--") + strlen(option->name)) {
            return option;
        }
    }
    return NULL;
}

static bool is_listed(const char *word, const char *sentence)
{
    for (size_t length = 0; *sentence != '\0';
         sentence += length + strspn(sentence + length, ", ")) {
        length = strcspn(sentence, ", ");
        if (length == strlen(word) && strncmp(sentence, word, length) == 0) {
            return strcmp(word, "or") != 0;
        }
    }
    return false;
}

/* `result` is getopt_long's for the argument `written`. */
static bool take_option(lua_State *L, const Command *command, const char *written, int result)
{
    bool is_malformed = result == '?' || result == ':';
    const struct option *option = find_option(command, written, is_malformed ? optopt : result);
    if (option == NULL) {
        return usage_error("%s has no option '%.*s'", command->name, (int)strcspn(written, "="),
                           written);
    }
    if (option->has_arg == no_argument) {
        set_boolean(L, option->name, true);
        return !is_malformed || usage_error("--%s takes no value", option->name);
    }
    if (is_malformed || optarg[0] == '\0') {
        return usage_error("--%s needs a value", option->name);
    }
    if (result == 'f' && !is_listed(optarg, command->formats)) {
        return usage_error("--format is %s, not '%s'", command->formats, optarg);
    }
    if (result == 'F') {
        luaL_getsubtable(L, -1, option->name);
        lua_pushstring(L, optarg);
        append_to_list(L);
        lua_pop(L, 1);
    } else {
        set_string(L, option->name, optarg);
    }
    return true;
}

static bool take_operand(lua_State *L, const Command *command, const char *operand)
{
    lua_pushstring(L, operand);
    append_to_list(L);
    return operand[0] != '\0' || command->operand_count == A_PROGRAM ||
           usage_error("%s takes no empty argument", command->name);
}

/* `argv` starts at the command's name. */
static bool read_command(lua_State *L, const Command *command, int argc, char **argv)
{
    lua_newtable(L);
    set_string(L, "command", command->name);
    set_string(L, "spec", "spec");
    set_string(L, "out", "out");
    set_string(L, "format", "text");
    for (;;) {
        const char *written = argv[optind];
        /* With '-' each operand comes in its turn, as result 1. With ':' nothing is printed. */
        int result = getopt_long(argc, argv,
                                 command->operand_count == A_PROGRAM ? "+:" : "-:", options, NULL);
        if (result == -1) {
            break;
        }
        if (result == 1 ? !take_operand(L, command, optarg)
                        : !take_option(L, command, written, result)) {
            return false;
        }
    }
    for (int i = optind; i < argc; i++) {
        if (!take_operand(L, command, argv[i])) {
            return false;
        }
    }
    int count = (int)lua_rawlen(L, -1);
    return (command->operand_count == A_PROGRAM ? count > 0 : count == command->operand_count) ||
           usage_error("%s takes %s", command->name, command->operands);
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
        return usage_error("name a command: generate, update, diff, explain, init, add or fake");
    }
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return read_command(L, &commands[i], argc - 1, argv + 1);
        }
    }
    return usage_error("'%s' is not one of generate, update, diff, explain, init, add and fake",
                       argv[1]);
}
