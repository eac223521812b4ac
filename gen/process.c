/* Running the compiler and git, without a shell. */
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ARGUMENTS 64

/* Output goes to files in memory: two pipes would need polling to avoid a deadlock. */
typedef struct Process {
    pid_t id;
    int output;
    int errors;
} Process;

static int spawn(Process *process, char **arguments, const char *input)
{
    int given = memfd_create("input", MFD_CLOEXEC);
    if (given < 0 || pwrite(given, input, strlen(input), 0) != (ssize_t)strlen(input)) {
        return errno;
    }
    process->output = memfd_create("output", MFD_CLOEXEC);
    process->errors = memfd_create("errors", MFD_CLOEXEC);
    if (process->output < 0 || process->errors < 0) {
        return errno;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, given, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process->errors, STDERR_FILENO);
    int error = posix_spawnp(&process->id, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(given);
    return error;
}

static int start(lua_State *L)
{
    char *arguments[MAX_ARGUMENTS + 1] = {NULL};
    lua_Integer count = luaL_len(L, 1);
    if (count < 1 || count > MAX_ARGUMENTS) {
        return luaL_argerror(L, 1, "no arguments, or too many");
    }
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, 1, i + 1);
        arguments[i] = (char *)luaL_checkstring(L, -1);
        lua_pop(L, 1);
    }
    const char *input = luaL_optstring(L, 2, "");
    int error = spawn(lua_newuserdatauv(L, sizeof(Process), 0), arguments, input);
    if (error != 0) {
        errno = error;
        return luaL_fileresult(L, 0, arguments[0]);
    }
    return 1;
}

static void push_contents(lua_State *L, int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    size = size > 0 ? size : 0;
    luaL_Buffer buffer;
    ssize_t got = pread(file, luaL_buffinitsize(L, &buffer, (size_t)size), (size_t)size, 0);
    luaL_pushresultsize(&buffer, got > 0 ? (size_t)got : 0);
    close(file);
}

static int finish(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TUSERDATA);
    const Process *process = lua_touserdata(L, 1);
    int status = 0;
    bool waited = TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0)) == process->id;
    lua_pushboolean(L, waited && WIFEXITED(status) && WEXITSTATUS(status) == 0);
    push_contents(L, process->output);
    push_contents(L, process->errors);
    return 3;
}

const luaL_Reg host_process[] = {{"start", start}, {"finish", finish}, {NULL, NULL}};
