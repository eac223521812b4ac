/* The machinery that C lends to the Lua stages, as the module "host". lua/host.lua describes it. */
#ifndef HOST_H
#define HOST_H

#include <lauxlib.h>
#include <lua.h>

enum {
    EXIT_FINDING = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_SYSTEM = 3
};

extern const luaL_Reg host_budget[];
extern const luaL_Reg host_files[];
extern const luaL_Reg host_output[];
extern const luaL_Reg host_process[];
extern const luaL_Reg host_program[];
extern const luaL_Reg host_sandbox[];
extern const luaL_Reg host_template_steps[];
extern const luaL_Reg host_text[];

/* Each sets a field of the table on top of the stack. */
static inline void set_string(lua_State *L, const char *key, const char *value)
{
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

static inline void set_integer(lua_State *L, const char *key, lua_Integer value)
{
    lua_pushinteger(L, value);
    lua_setfield(L, -2, key);
}

static inline void set_boolean(lua_State *L, const char *key, int value)
{
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

/* Pops a value and appends it to the list below it. */
static inline void append_to_list(lua_State *L)
{
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* The results nil, line, message. */
static inline int fail_at_line(lua_State *L, int line, const char *message)
{
    lua_pushnil(L);
    lua_pushinteger(L, line);
    lua_pushstring(L, message);
    return 3;
}

#endif
