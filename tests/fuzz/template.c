/* Whatever the template compiler accepts must be valid Lua, and line breaking must lose nothing. */
#include "../../gen/template.h"
#include "../../gen/wrap.h"

#include <lauxlib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static size_t count_visible(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        count += text[i] != ' ' && text[i] != '\n' && text[i] != '*';
    }
    return count;
}

static void check_wrapping(const char *text, size_t size)
{
    char *wrapped = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&wrapped, &length);
    wrap_c(text, size, stream);
    fclose(stream);
    if (count_visible(wrapped, length) != count_visible(text, size)) {
        abort();
    }
    free(wrapped);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *source = NULL;
    size_t length = 0;
    TemplateError error;
    FILE *stream = open_memstream(&source, &length);
    bool compiled = template_compile((const char *)data, size, stream, &error);
    fclose(stream);
    lua_State *L = luaL_newstate();
    if (compiled ? luaL_loadbufferx(L, source, length, "", "t") != LUA_OK : error.line < 1) {
        abort();
    }
    lua_close(L);
    free(source);
    check_wrapping((const char *)data, size);
    return 0;
}
