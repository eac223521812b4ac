/* Running a user's program, which gets the terminal and the signals that are meant for it. */
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct Run {
    pid_t id;
    double limit; /* in seconds. With one, the program is in a process group of its own */
    int status;
    bool is_late;
    int interruption;
} Run;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void redirect(posix_spawn_file_actions_t *actions, const char *output)
{
    if (strcmp(output, "stderr") == 0) {
        posix_spawn_file_actions_adddup2(actions, STDERR_FILENO, STDOUT_FILENO);
    }
    for (int file = 0; strcmp(output, "nowhere") == 0 && file <= STDERR_FILENO; file++) {
        posix_spawn_file_actions_addopen(actions, file, "/dev/null", O_RDWR, 0);
    }
}

static int start_program(Run *run, char **arguments, const char *output, const sigset_t *mask)
{
    sigset_t ignored_by_us;
    sigemptyset(&ignored_by_us);
    sigaddset(&ignored_by_us, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
    posix_spawnattr_setflags(&attributes, (short)(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                  (run->limit > 0 ? POSIX_SPAWN_SETPGROUP : 0)));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, output);
    int error = posix_spawnp(&run->id, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* The terminal sends its signals to the program too, unless that has a group of its own. */
static void await_program(Run *run, const sigset_t *watched)
{
    const struct timespec tick = {.tv_nsec = 100000000};
    double deadline = seconds_now() + run->limit;
    while (waitpid(run->id, &run->status, WNOHANG) == 0) {
        siginfo_t about;
        int number = sigtimedwait(watched, &about, &tick);
        bool interrupts = number > 0 && number != SIGCHLD;
        run->interruption = interrupts ? number : run->interruption;
        run->is_late = run->limit > 0 && seconds_now() > deadline;
        if (run->limit > 0 && (interrupts || run->is_late)) {
            kill(-run->id, SIGKILL);
        } else if (interrupts && about.si_code != SI_KERNEL) {
            kill(run->id, number);
        }
    }
    if (run->limit > 0) {
        kill(-run->id, SIGKILL);
    }
}

static char **read_arguments(lua_State *L)
{
    size_t count = (size_t)luaL_len(L, 1);
    char **arguments = lua_newuserdatauv(L, (count + 1) * sizeof *arguments, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        arguments[i] = (char *)luaL_checkstring(L, -1);
        lua_pop(L, 1);
    }
    arguments[count] = NULL;
    return arguments;
}

static int run_program(lua_State *L)
{
    const char *output = luaL_checkstring(L, 2);
    Run run = {.limit = luaL_optnumber(L, 3, 0)};
    char **arguments = read_arguments(L);
    const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t watched;
    sigset_t earlier;
    sigemptyset(&watched);
    for (size_t i = 0; i < sizeof signals / sizeof signals[0]; i++) {
        sigaddset(&watched, signals[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &watched, &earlier);
    double start = seconds_now();
    int error = start_program(&run, arguments, output, &earlier);
    if (error == 0) {
        await_program(&run, &watched);
    }
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    if (error != 0) {
        errno = error;
        return luaL_fileresult(L, 0, arguments[0]);
    }
    lua_newtable(L);
    set_integer(L, "code",
                WIFSIGNALED(run.status) ? 128 + WTERMSIG(run.status) : WEXITSTATUS(run.status));
    if (WIFSIGNALED(run.status)) {
        set_string(L, "signal", strsignal(WTERMSIG(run.status)));
    }
    set_integer(L, "interruption", run.interruption);
    set_boolean(L, "is_late", run.is_late);
    lua_pushnumber(L, seconds_now() - start);
    lua_setfield(L, -2, "seconds");
    return 1;
}

static int set_variable(lua_State *L)
{
    const char *name = luaL_checkstring(L, 1);
    const char *value = luaL_optstring(L, 2, NULL);
    return luaL_fileresult(L, (value != NULL ? setenv(name, value, 1) : unsetenv(name)) == 0, name);
}

static int make_temporary_folder(lua_State *L)
{
    char *path = strdup(luaL_checkstring(L, 1));
    bool is_made = path != NULL && mkdtemp(path) != NULL;
    int error = errno;
    lua_pushstring(L, path);
    free(path);
    errno = error;
    return is_made ? 1 : luaL_fileresult(L, 0, lua_tostring(L, 1));
}

static int make_link(lua_State *L)
{
    const char *path = luaL_checkstring(L, 2);
    return luaL_fileresult(L, symlink(luaL_checkstring(L, 1), path) == 0, path);
}

const luaL_Reg host_program[] = {{"run_program", run_program},
                                 {"make_link", make_link},
                                 {"set_variable", set_variable},
                                 {"make_temporary_folder", make_temporary_folder},
                                 {NULL, NULL}};
