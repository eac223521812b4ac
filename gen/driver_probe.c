/* Asking a real libcuda what it knows. None of these calls needs a GPU or a CUDA header. */
#include "host.h"

#include <dlfcn.h>
#include <stdint.h>

#define CODES_TO_ASK 2000
#define LEGACY_STREAM_VARIANTS 1

typedef int (*GetVersion)(int *);
typedef int (*GetErrorText)(int, const char **);
typedef int (*GetProcAddress)(const char *, void **, int, uint64_t, int *);

static uintptr_t find(void *library, const char *name)
{
    return (uintptr_t)dlsym(library, name);
}

static void set_texts(lua_State *L, const char *key, GetErrorText get_text)
{
    lua_newtable(L);
    for (int code = 0; get_text != NULL && code < CODES_TO_ASK; code++) {
        const char *text = NULL;
        if (get_text(code, &text) == 0 && text != NULL) {
            lua_pushstring(L, text);
            lua_rawseti(L, -2, code);
        }
    }
    lua_setfield(L, -2, key);
}

/* Argument 2 maps the names of functions to their pinned versions. */
static void set_resolved(lua_State *L, GetProcAddress get_address)
{
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
        const char *name = lua_tostring(L, -2);
        void *address = NULL;
        int found = 0;
        int status =
            get_address(name, &address, (int)lua_tointeger(L, -1), LEGACY_STREAM_VARIANTS, &found);
        lua_pushboolean(L, status == 0 && address != NULL);
        lua_setfield(L, -4, name);
    }
    lua_setfield(L, -2, "resolved");
}

static int refuse(lua_State *L, const char *why)
{
    lua_pushnil(L);
    lua_pushstring(L, why);
    return 2;
}

static int probe_driver(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    void *library = dlopen(luaL_checkstring(L, 1), RTLD_LAZY | RTLD_LOCAL);
    if (library == NULL) {
        return refuse(L, dlerror());
    }
    GetVersion get_version = (GetVersion)find(library, "cuDriverGetVersion");
    GetProcAddress get_address = (GetProcAddress)find(library, "cuGetProcAddress_v2");
    int version = 0;
    if (get_version == NULL || get_address == NULL) {
        return refuse(L, "it is not a CUDA driver of 12.0 or later");
    }
    if (get_version(&version) != 0) {
        return refuse(L, "it does not answer, so it may be the toolkit's stub");
    }
    lua_newtable(L);
    set_integer(L, "version", version);
    set_texts(L, "names", (GetErrorText)find(library, "cuGetErrorName"));
    set_texts(L, "strings", (GetErrorText)find(library, "cuGetErrorString"));
    set_resolved(L, get_address);
    return 1;
}

const luaL_Reg host_driver_probe[] = {{"probe_driver", probe_driver}, {NULL, NULL}};
