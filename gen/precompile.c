/* A build tool: compiles a stage, or a template, to Lua bytecode on standard output. */
#include "template.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

static int write_chunk(lua_State *L, const void *bytes, size_t size, void *stream)
{
    (void)L;
    return fwrite(bytes, 1, size, stream) != size;
}

/* `name` is what engine.lua calls the template, which is how its errors are traced to it. */
static int load_template(lua_State *L, const char *path, const char *name)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        lua_pushfstring(L, "cannot read %s", path);
        return LUA_ERRFILE;
    }
    char *text = NULL;
    char *source = NULL;
    size_t capacity = 0;
    size_t size = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    FILE *stream = open_memstream(&source, &size);
    TemplateError error;
    bool compiled = template_compile(text, length > 0 ? (size_t)length : 0, stream, &error);
    fclose(stream);
    fclose(file);
    int status = LUA_ERRSYNTAX;
    if (compiled) {
        status = luaL_loadbuffer(L, source, size, lua_pushfstring(L, "=%s", name));
    } else {
        lua_pushfstring(L, "%s:%d: error: %s", path, error.line, error.message);
    }
    free(text);
    free(source);
    return status;
}

int main(int argc, char **argv)
{
    static const char folder[] = "templates/";
    if (argc != 2) {
        return EXIT_FAILURE;
    }
    lua_State *L = luaL_newstate();
    bool is_template = strncmp(argv[1], folder, strlen(folder)) == 0;
    int status = is_template ? load_template(L, argv[1], argv[1] + strlen(folder))
                             : luaL_loadfile(L, argv[1]);
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    } else {
        status = lua_dump(L, write_chunk, stdout, false);
    }
    lua_close(L);
    return status == LUA_OK && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
