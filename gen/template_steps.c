/* The functions that a compiled template calls, and the text that they write to. Each error blames
 * its caller, which is the template's own line. */
#include "host.h"

#include <stdbool.h>
#include <string.h>

#define TEXT_TYPE "template text"
#define FILTERS lua_upvalueindex(1)

/* The bytes are a user value, so that they count towards the spec's memory limit. */
typedef struct Text {
    char *bytes;
    size_t size;
    size_t capacity;
} Text;

/* The arguments of `value` and `lines`. Every step that writes takes the text first. */
enum {
    TEXT = 1,
    GIVEN,
    PATH,
    FILTER,
    INDENT
};

static void write_bytes(lua_State *L, const char *bytes, size_t size)
{
    Text *text = lua_touserdata(L, TEXT);
    if (text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + BUFSIZ;
        text->bytes = memcpy(lua_newuserdatauv(L, text->capacity, 0), text->bytes, text->size);
        lua_setiuservalue(L, TEXT, 1);
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
}

static void write_string(lua_State *L, int index)
{
    size_t size = 0;
    const char *bytes = lua_tolstring(L, index, &size);
    write_bytes(L, bytes, size);
}

static int put(lua_State *L)
{
    write_string(L, GIVEN);
    return 0;
}

static int refuse_given(lua_State *L, int given, int path, const char *otherwise)
{
    return luaL_error(L, "'%s' is %s", lua_tostring(L, path),
                      lua_isnil(L, given) ? "missing" : otherwise);
}

/* Writes the value on top of the stack and pops it. Its later lines are indented as its first. */
static void write_value(lua_State *L)
{
    if (lua_type(L, -1) != LUA_TSTRING && !lua_isinteger(L, -1)) {
        refuse_given(L, -1, PATH, "not text");
    }
    lua_tostring(L, -1);
    if (!lua_isnil(L, FILTER)) {
        if (lua_getfield(L, FILTERS, lua_tostring(L, FILTER)) == LUA_TNIL) {
            luaL_error(L, "unknown filter '%s'", lua_tostring(L, FILTER));
        }
        lua_insert(L, -2);
        lua_call(L, 1, 1);
    }
    size_t size = 0;
    const char *at = lua_tolstring(L, -1, &size);
    const char *end = at + size;
    for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1) {
        write_bytes(L, at, (size_t)(newline + 1 - at));
        write_string(L, INDENT);
    }
    write_bytes(L, at, (size_t)(end - at));
    lua_pop(L, 1);
}

static int value(lua_State *L)
{
    lua_pushvalue(L, GIVEN);
    write_value(L);
    return 0;
}

static void write_line(lua_State *L)
{
    write_string(L, INDENT);
    write_value(L);
    write_bytes(L, "\n", 1);
}

/* A placeholder on a line of its own takes a list too, and leaves no blank for an empty one. */
static int lines(lua_State *L)
{
    if (lua_istable(L, GIVEN)) {
        for (lua_Integer i = 1; lua_rawgeti(L, GIVEN, i) != LUA_TNIL; i++) {
            write_line(L);
        }
    } else {
        lua_pushvalue(L, GIVEN);
        write_line(L);
    }
    return 0;
}

/* Takes a value and its path. False, an empty text and an empty table do not hold. */
static int holds(lua_State *L)
{
    bool result = lua_toboolean(L, 1);
    if (lua_isnil(L, 1)) {
        return refuse_given(L, 1, 2, "");
    } else if (lua_type(L, 1) == LUA_TSTRING) {
        result = lua_rawlen(L, 1) > 0;
    } else if (lua_istable(L, 1)) {
        lua_pushnil(L);
        result = lua_next(L, 1);
    }
    lua_pushboolean(L, result);
    return 1;
}

/* Takes a list and its path, and starts a loop over the list. */
static int each(lua_State *L)
{
    if (!lua_istable(L, 1)) {
        return refuse_given(L, 1, 2, "not a list");
    }
    lua_getglobal(L, "ipairs");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 3);
    return 3;
}

/* Moves all that was written after the first so many bytes four columns to the right. */
static int indent(lua_State *L)
{
    Text *text = lua_touserdata(L, TEXT);
    size_t first = (size_t)lua_tointeger(L, GIVEN);
    size_t size = text->size - first;
    const char *written = lua_pushlstring(L, text->bytes + first, size);
    text->size = first;
    for (size_t at = 0, length = 0; at < size; at += length) {
        const char *newline = memchr(written + at, '\n', size - at);
        length = newline != NULL ? (size_t)(newline + 1 - (written + at)) : size - at;
        write_bytes(L, "    ", written[at] == '\n' ? 0 : strlen("    "));
        write_bytes(L, written + at, length);
    }
    return 0;
}

/* Takes the filters and `include`, and gives the steps in the order that template.c names them. */
static int template_steps(lua_State *L)
{
    const lua_CFunction steps[] = {put, value, lines, holds, each, indent};
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        lua_pushvalue(L, 1);
        lua_pushcclosure(L, steps[i], 1);
    }
    lua_pushvalue(L, 2);
    return lua_gettop(L) - 2;
}

static int text_length(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)((Text *)lua_touserdata(L, TEXT))->size);
    return 1;
}

static int text_to_string(lua_State *L)
{
    const Text *text = lua_touserdata(L, TEXT);
    lua_pushlstring(L, text->bytes, text->size);
    return 1;
}

static int new_text(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"__len", text_length}, {"__tostring", text_to_string}, {NULL, NULL}};
    *(Text *)lua_newuserdatauv(L, sizeof(Text), 1) = (Text){.bytes = ""};
    if (luaL_newmetatable(L, TEXT_TYPE)) {
        luaL_setfuncs(L, methods, 0);
    }
    lua_setmetatable(L, -2);
    return 1;
}

const luaL_Reg host_template_steps[] = {
    {"template_steps", template_steps}, {"new_text", new_text}, {NULL, NULL}};
