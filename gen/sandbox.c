/* Runs one spec file in a Lua state of its own that has no library, and copies out plain data. */
#include "budget.h"
#include "host.h"

#include <stdbool.h>
#include <stdlib.h>

#define MEMORY_LIMIT ((size_t)64 << 20)
/* Following every line is slow, and only needed to say where the memory ran out. */
#define MEMORY_WORTH_WATCHING ((size_t)1 << 20)
#define INSTRUCTION_LIMIT 10000000
#define INSTRUCTIONS_PER_CHECK 1000
#define NESTING_LIMIT 10
#define STRING_LIMIT 1000
#define VALUE_LIMIT 100000

typedef struct Sandbox {
    lua_State *outside;
    lua_State *inside; /* while it runs and its lines are not yet followed */
    size_t memory_used;
    long instructions;
    long values;
    int line;
    const char *exceeded;
} Sandbox;

static Sandbox *sandbox_of(lua_State *S)
{
    void *sandbox = NULL;
    lua_getallocf(S, &sandbox);
    return sandbox;
}

static void watch(lua_State *S, lua_Debug *event);

static void *allocate(void *data, void *block, size_t old_size, size_t new_size)
{
    Sandbox *sandbox = data;
    size_t used = sandbox->memory_used + new_size - (block != NULL ? old_size : 0);
    if (used > MEMORY_LIMIT) {
        return NULL;
    }
    sandbox->memory_used = used;
    if (used > MEMORY_WORTH_WATCHING && sandbox->inside != NULL) {
        lua_sethook(sandbox->inside, watch, LUA_MASKCOUNT | LUA_MASKLINE, INSTRUCTIONS_PER_CHECK);
        sandbox->inside = NULL;
    }
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

/* The spec's line at `level` of the stack. */
static int note_line(lua_State *S, int level)
{
    lua_Debug frame;
    if (lua_getstack(S, level, &frame) && lua_getinfo(S, "l", &frame) && frame.currentline > 0) {
        sandbox_of(S)->line = frame.currentline;
        budget_note_line(frame.currentline);
    }
    return sandbox_of(S)->line;
}

static void watch(lua_State *S, lua_Debug *event)
{
    Sandbox *sandbox = sandbox_of(S);
    note_line(S, 0);
    if (event->event == LUA_HOOKCOUNT) {
        sandbox->instructions += INSTRUCTIONS_PER_CHECK;
    }
    if (sandbox->instructions > INSTRUCTION_LIMIT) {
        sandbox->exceeded = "the file exceeds the instruction limit of 10 million";
        lua_pushnil(S);
        lua_error(S);
    }
}

/* Pushes a new declaration, already listed. */
static void declare(lua_State *S, int word)
{
    lua_getfield(S, LUA_REGISTRYINDEX, "declarations");
    lua_createtable(S, 0, 4);
    lua_pushvalue(S, word);
    lua_setfield(S, -2, "word");
    set_integer(S, "line", note_line(S, 1));
    lua_pushvalue(S, -1);
    lua_rawseti(S, -3, (lua_Integer)lua_rawlen(S, -3) + 1);
    lua_remove(S, -2);
}

static int take_settings(lua_State *S)
{
    lua_settop(S, 1);
    lua_setfield(S, lua_upvalueindex(1), "settings");
    return 0;
}

/* word "name" { settings }, word "name" or word { settings } */
static int call_word(lua_State *S)
{
    lua_settop(S, 1);
    declare(S, lua_upvalueindex(1));
    lua_pushvalue(S, 1);
    lua_setfield(S, -2, lua_istable(S, 1) ? "settings" : "name");
    lua_pushcclosure(S, take_settings, 1);
    return lua_istable(S, 1) ? 0 : 1;
}

static int swallow_call(lua_State *S)
{
    lua_pushcfunction(S, swallow_call);
    return 1;
}

/* Recorded, not raised, so that the rest of the file is still checked. */
static int read_unknown_word(lua_State *S)
{
    declare(S, 2);
    return swallow_call(S);
}

static int refuse_global(lua_State *S)
{
    return luaL_error(S, "a spec has no global variables: write 'local %s'",
                      lua_type(S, 2) == LUA_TSTRING ? lua_tostring(S, 2) : "name");
}

/* Reads the text and the vocabulary from the outside state, without changing it. */
static int run_file(lua_State *S)
{
    lua_State *L = sandbox_of(S)->outside;
    lua_newtable(S);
    lua_pushvalue(S, -1);
    lua_setfield(S, LUA_REGISTRYINDEX, "declarations");

    lua_pushglobaltable(S);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, 2); i++) {
        lua_rawgeti(L, 2, i);
        const char *word = lua_tostring(L, -1);
        lua_pop(L, 1);
        lua_pushstring(S, word);
        lua_pushcclosure(S, call_word, 1);
        lua_setfield(S, -2, word);
    }
    const luaL_Reg traps[] = {
        {"__index", read_unknown_word}, {"__newindex", refuse_global}, {NULL, NULL}};
    lua_newtable(S);
    luaL_setfuncs(S, traps, 0);
    lua_setmetatable(S, -2);

    size_t size = 0;
    const char *text = lua_tolstring(L, 1, &size);
    int status = luaL_loadbufferx(S, text, size, "=", "t");
    if (status != LUA_OK) {
        return lua_error(S);
    }
    lua_sethook(S, watch, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
    sandbox_of(S)->inside = S;
    lua_call(S, 0, 0);
    return 0;
}

static bool exceed(Sandbox *sandbox, const char *limit)
{
    sandbox->exceeded = limit;
    return false;
}

/* Pushes onto `L` a copy of the value at `index` of `S`. A function becomes a bare marker. */
static bool copy_out(lua_State *L, lua_State *S, int index, int depth)
{
    Sandbox *sandbox = sandbox_of(S);
    if (++sandbox->values > VALUE_LIMIT) {
        return exceed(sandbox, "the file exceeds the limit of 100,000 values");
    }
    size_t size = 0;
    const char *text = NULL;
    switch (lua_type(S, index)) {
    case LUA_TSTRING:
        text = lua_tolstring(S, index, &size);
        lua_pushlstring(L, text, size > STRING_LIMIT ? 0 : size);
        return size <= STRING_LIMIT || exceed(sandbox, "a string exceeds the limit of 1000 bytes");
    case LUA_TBOOLEAN:
        lua_pushboolean(L, lua_toboolean(S, index));
        return true;
    case LUA_TTABLE:
        break;
    default:
        if (lua_isinteger(S, index)) {
            lua_pushinteger(L, lua_tointeger(S, index));
        } else {
            lua_pushlightuserdata(L, NULL);
        }
        return true;
    }
    if (depth > NESTING_LIMIT || !lua_checkstack(S, 3) || !lua_checkstack(L, 4)) {
        return exceed(sandbox, "tables exceed the nesting limit of 10");
    }
    index = lua_absindex(S, index);
    lua_Unsigned length = lua_rawlen(S, index);
    lua_createtable(L, length < 64 ? (int)length : 0, length == 0 ? 4 : 0);
    for (lua_pushnil(S); lua_next(S, index); lua_pop(S, 1)) {
        if (!copy_out(L, S, -2, depth + 1) || !copy_out(L, S, -1, depth + 1)) {
            return false;
        }
        lua_rawset(L, -3);
    }
    return true;
}

/* Pushes the declarations that were made, as far as the limits allow. */
static void copy_declarations(lua_State *L, lua_State *S)
{
    lua_newtable(L);
    int top = lua_gettop(L);
    if (lua_getfield(S, LUA_REGISTRYINDEX, "declarations") != LUA_TTABLE) {
        return;
    }
    int list = lua_gettop(S);
    for (lua_Integer i = 1; lua_rawgeti(S, list, i) == LUA_TTABLE; i++) {
        if (!copy_out(L, S, -1, 0)) {
            lua_settop(S, list + 1);
            lua_getfield(S, -1, "line");
            sandbox_of(S)->line = (int)lua_tointeger(S, -1);
            break;
        }
        append_to_list(L);
        lua_pop(S, 1);
    }
    lua_settop(L, top);
}

static int evaluate(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TSTRING);
    luaL_checktype(L, 2, LUA_TTABLE);
    Sandbox sandbox = {.outside = L, .line = 1};
    lua_State *S = lua_newstate(allocate, &sandbox);
    if (S == NULL) {
        return luaL_error(L, "out of memory");
    }
    lua_pushcfunction(S, run_file);
    int status = lua_pcall(S, 0, 0, 0);
    sandbox.inside = NULL;
    if (status == LUA_ERRMEM) {
        sandbox.exceeded = "the file exceeds the memory limit of 64 MiB";
    }
    if (sandbox.exceeded == NULL) {
        copy_declarations(L, S);
    } else {
        lua_newtable(L);
    }
    lua_pushinteger(L, sandbox.line);
    if (sandbox.exceeded != NULL) {
        lua_pushstring(L, sandbox.exceeded);
    } else {
        lua_pushstring(L, status != LUA_OK ? lua_tostring(S, 1) : NULL);
    }
    lua_pushinteger(L, sandbox.instructions);
    lua_pushinteger(L, sandbox.values);
    lua_close(S);
    return 5;
}

const luaL_Reg host_sandbox[] = {{"evaluate", evaluate}, {NULL, NULL}};
