/* The template compiler. docs/spec/templates.md has the syntax. */
#ifndef TEMPLATE_H
#define TEMPLATE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct TemplateError {
    int line;
    const char *message;
} TemplateError;

/* Writes Lua with the template's own line numbers. lua/output/engine.lua supplies what it calls. */
bool template_compile(const char *text, size_t size, FILE *lua, TemplateError *error);

#endif
