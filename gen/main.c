/* Starts Lua on the embedded stages. */
#include "budget.h"
#include "embedded.h"
#include "host.h"
#include "options.h"

#include <lualib.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define UNCOLLECTED_KIB (64 << 10)

static const EmbeddedFile *find_embedded(const char *name)
{
    for (const EmbeddedFile *file = embedded_files; file->name != NULL; file++) {
        if (strcmp(file->name, name) == 0) {
            return file;
        }
    }
    return NULL;
}

static int list_embedded(lua_State *L)
{
    size_t length = 0;
    const char *prefix = luaL_checklstring(L, 1, &length);
    lua_newtable(L);
    for (const EmbeddedFile *file = embedded_files; file->name != NULL; file++) {
        if (strncmp(file->name, prefix, length) == 0) {
            lua_pushlstring(L, file->start, (size_t)(file->end - file->start));
            lua_setfield(L, -2, file->name + length);
        }
    }
    return 1;
}

/* The only searcher, so that no file on the machine can stand in for a stage. */
static int search_embedded(lua_State *L)
{
    const char *path = luaL_gsub(L, luaL_checkstring(L, 1), ".", "/");
    const char *chunk_name = lua_pushfstring(L, "@gen/lua/%s.lua", path);
    const EmbeddedFile *file = find_embedded(chunk_name + strlen("@"));
    if (file == NULL) {
        return luaL_error(L, "no stage %s", path);
    }
    if (luaL_loadbuffer(L, file->start, (size_t)(file->end - file->start), chunk_name) != LUA_OK) {
        return lua_error(L);
    }
    return 1;
}

static int open_host(lua_State *L)
{
    const luaL_Reg *const parts[] = {host_budget,  host_files,   host_output,         host_process,
                                     host_program, host_sandbox, host_template_steps, host_text};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        luaL_setfuncs(L, parts[i], 0);
    }
    lua_pushcfunction(L, list_embedded);
    lua_setfield(L, -2, "embedded");
    set_string(L, "version", HANDLEGEN_VERSION);
    return 1;
}

static int run_command(lua_State *L)
{
    luaL_openlibs(L);
    luaL_requiref(L, "host", open_host, 0);
    lua_getglobal(L, "package");
    lua_newtable(L);
    lua_pushcfunction(L, search_embedded);
    append_to_list(L);
    lua_setfield(L, -2, "searchers");

    lua_getglobal(L, "require");
    lua_pushliteral(L, "main");
    lua_call(L, 1, 1);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

int main(int argc, char **argv)
{
    /* A size limit on files then fails the write, which is handled, instead of killing the run. */
    signal(SIGXFSZ, SIG_IGN);
    /* It is never closed, since the exit is much quicker. Being static, it shows as no leak. */
    static lua_State *L;
    L = lua_newstate(budget_allocate, NULL);
    if (L == NULL) {
        fputs("handlegen: error: out of memory\n", stderr);
        return EXIT_SYSTEM;
    }
    /* This mode leaves the least garbage. */
    lua_gc(L, LUA_GCGEN, 0, 0);
    /* A usual run ends before it has used this credit, and so spends no time on collecting. */
    lua_gc(L, LUA_GCSTEP, -UNCOLLECTED_KIB);
    int exit_code = 0;
    lua_pushcfunction(L, run_command);
    if (options_push(L, argc, argv, &exit_code)) {
        if (lua_pcall(L, 1, 1, 0) == LUA_OK) {
            exit_code = (int)lua_tointeger(L, -1);
        } else {
            fprintf(stderr, "handlegen: error: %s\n", lua_tostring(L, -1));
            exit_code = EXIT_SYSTEM;
        }
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("handlegen: error: cannot write to standard output");
        return EXIT_SYSTEM;
    }
    return exit_code;
}
