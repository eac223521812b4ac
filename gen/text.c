/* Lua's way in to the scanners, the template compiler and the line breaker. */
#include "header_scan.h"
#include "host.h"
#include "template.h"
#include "wrap.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Memory {
    FILE *stream;
    char *text;
    size_t size;
} Memory;

static FILE *open_memory(lua_State *L, Memory *memory)
{
    memory->stream = open_memstream(&memory->text, &memory->size);
    if (memory->stream == NULL) {
        luaL_error(L, "out of memory");
    }
    return memory->stream;
}

static int push_memory(lua_State *L, Memory *memory)
{
    bool complete = !ferror(memory->stream);
    complete = fclose(memory->stream) == 0 && complete;
    lua_pushlstring(L, memory->text, complete ? memory->size : 0);
    free(memory->text);
    return complete ? 1 : luaL_error(L, "out of memory");
}

static int compile_template(lua_State *L)
{
    size_t size = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    Memory lua = {0};
    TemplateError error;
    bool compiled = template_compile(text, size, open_memory(L, &lua), &error);
    push_memory(L, &lua);
    return compiled ? 1 : fail_at_line(L, error.line, error.message);
}

static int wrap(lua_State *L)
{
    size_t size = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    Memory wrapped = {0};
    wrap_c(text, size, open_memory(L, &wrapped));
    return push_memory(L, &wrapped);
}

/* Only those of the headers whose names start with argument 2. */
static void add_declaration(const Declaration *declaration, void *data)
{
    lua_State *L = data;
    const char *prefix = lua_tostring(L, 2);
    const char *slash = strrchr(declaration->file, '/');
    if (strncmp(slash != NULL ? slash + 1 : declaration->file, prefix, strlen(prefix)) == 0) {
        lua_createtable(L, 0, 4);
        set_string(L, "file", declaration->file);
        set_integer(L, "line", declaration->line);
        set_string(L, "text", declaration->text);
        set_boolean(L, "deprecated", declaration->is_deprecated);
        if (declaration->body != NULL) {
            lua_pushlstring(L, declaration->body, declaration->body_size);
            lua_setfield(L, -2, "braces");
            set_integer(L, "braces_line", declaration->body_line);
        }
        append_to_list(L);
    }
}

static int scan_declarations(lua_State *L)
{
    size_t size = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    luaL_checkstring(L, 2);
    lua_newtable(L);
    header_scan(text, size, add_declaration, L);
    return 1;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static int scan_names(lua_State *L)
{
    const char *text = luaL_checkstring(L, 1);
    size_t length = 0;
    const char *prefix = luaL_checklstring(L, 2, &length);
    luaL_argcheck(L, length > 0, 2, "empty");
    lua_newtable(L);
    for (const char *at = strstr(text, prefix); at != NULL; at = strstr(at + length, prefix)) {
        const char *end = at + length;
        while (is_in_name(*end)) {
            end++;
        }
        if (at == text || !is_in_name(at[-1])) {
            lua_pushlstring(L, at + length, (size_t)(end - at) - length);
            append_to_list(L);
        }
    }
    return 1;
}

/* A definition starts its line, and its name stands before the line's first bracket. */
static int scan_definitions(lua_State *L)
{
    const char *line = luaL_checkstring(L, 1);
    lua_newtable(L);
    for (; *line != '\0'; line = strchrnul(line, '\n'), line += *line == '\n') {
        const char *end = line + (isalpha((unsigned char)*line) ? strcspn(line, "(\n") : 0);
        const char *name = end;
        while (name > line && is_in_name(name[-1])) {
            name--;
        }
        if (*end == '(' && name < end && strncmp(line, "static ", strlen("static ")) != 0) {
            lua_pushlstring(L, name, (size_t)(end - name));
            append_to_list(L);
        }
    }
    return 1;
}

const luaL_Reg host_text[] = {
    {"scan_definitions", scan_definitions},   {"scan_names", scan_names},
    {"compile_template", compile_template},   {"wrap_c", wrap},
    {"scan_declarations", scan_declarations}, {NULL, NULL},
};
