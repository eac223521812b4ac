#include "template.h"

#include <ctype.h>
#include <string.h>

#define MAX_BLOCKS 16
#define MAX_PATH_STEPS 16

typedef struct Span {
    const char *at;
    const char *end;
} Span;

typedef struct Block {
    enum {
        FOR,
        IF,
        ELSE,
        INDENT
    } kind;
    int line;
    Span variable;
} Block;

typedef struct Compiler {
    FILE *lua;
    int line;
    Block blocks[MAX_BLOCKS];
    int depth;
    const char *problem;
} Compiler;

static bool fail(Compiler *compiler, const char *problem)
{
    compiler->problem = problem;
    return false;
}

static int length_of(Span span)
{
    return (int)(span.end - span.at);
}

static bool equals(Span span, const char *text)
{
    return (size_t)length_of(span) == strlen(text) && memcmp(span.at, text, strlen(text)) == 0;
}

static void skip_spaces(Span *span)
{
    while (span->at < span->end && (*span->at == ' ' || *span->at == '\t')) {
        span->at++;
    }
}

static bool accept(Span *span, const char *text)
{
    size_t length = strlen(text);
    if ((size_t)length_of(*span) < length || memcmp(span->at, text, length) != 0) {
        return false;
    }
    span->at += length;
    return true;
}

/* Letters, digits, underscores and any of `extra`. */
static Span take_word(Span *span, const char *extra)
{
    skip_spaces(span);
    Span word = {span->at, span->at};
    while (word.end < span->end && *word.end != '\0' &&
           (isalnum((unsigned char)*word.end) || *word.end == '_' || strchr(extra, *word.end))) {
        word.end++;
    }
    span->at = word.end;
    return word;
}

static void emit_string(Compiler *compiler, Span text, bool newline)
{
    fputc('"', compiler->lua);
    const char *run = text.at;
    for (const char *c = text.at; c < text.end; c++) {
        if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ') {
            fprintf(compiler->lua, "%.*s\\%03d", (int)(c - run), run, (unsigned char)*c);
            run = c + 1;
        }
    }
    fwrite(run, 1, (size_t)(text.end - run), compiler->lua);
    fputs(newline ? "\\n\"" : "\"", compiler->lua);
}

static void emit_text(Compiler *compiler, Span text, bool newline)
{
    if (newline || text.at < text.end) {
        fputs("put(o,", compiler->lua);
        emit_string(compiler, text, newline);
        fputs(") ", compiler->lua);
    }
}

static int block_declaring(const Compiler *compiler, Span name)
{
    for (int i = compiler->depth - 1; i >= 0; i--) {
        Span variable = compiler->blocks[i].variable;
        if (compiler->blocks[i].kind == FOR && length_of(variable) == length_of(name) &&
            memcmp(variable.at, name.at, (size_t)length_of(name)) == 0) {
            return i;
        }
    }
    return -1;
}

static bool emit_lookup(Compiler *compiler, Span path)
{
    Span rest = path;
    int steps = 0;
    do {
        Span name = take_word(&rest, "");
        if (name.at == name.end || ++steps > MAX_PATH_STEPS) {
            return fail(compiler, "expected a name, such as 'function.name'");
        }
        int block = steps == 1 ? block_declaring(compiler, name) : -1;
        if (block >= 0) {
            fprintf(compiler->lua, "v%d", block);
        } else {
            fprintf(compiler->lua, "%s[\"%.*s\"]", steps == 1 ? "scope" : "", length_of(name),
                    name.at);
        }
    } while (accept(&rest, "."));
    return true;
}

/* Emits two arguments: the value, and the path's own text for messages. */
static bool emit_path(Compiler *compiler, Span *span)
{
    Span path = take_word(span, ".");
    bool compiled = emit_lookup(compiler, path);
    fputc(',', compiler->lua);
    emit_string(compiler, path, false);
    return compiled;
}

/* What stands between the braces: a path and at most one filter. Emits three arguments. */
static bool emit_value(Compiler *compiler, Span *span)
{
    if (!emit_path(compiler, span)) {
        return false;
    }
    skip_spaces(span);
    if (accept(span, "|")) {
        fputc(',', compiler->lua);
        emit_string(compiler, take_word(span, ""), false);
        skip_spaces(span);
    } else {
        fputs(",nil", compiler->lua);
    }
    return accept(span, "}}") || fail(compiler, "expected '}}'");
}

static const char *find_placeholder(Span span)
{
    for (Span rest = span; rest.at < rest.end; rest.at++) {
        if (*rest.at == '{' && length_of(rest) >= 3 && memcmp(rest.at, "{{ ", 3) == 0) {
            return rest.at;
        }
    }
    return NULL;
}

static bool compile_text(Compiler *compiler, Span line)
{
    Span body = line;
    skip_spaces(&body);
    Span indent = {line.at, body.at};
    for (const char *open = find_placeholder(line); open != NULL; open = find_placeholder(line)) {
        Span inside = {open + 3, line.end};
        const char *close = memchr(inside.at, '}', (size_t)length_of(inside));
        bool alone = open == body.at && close != NULL && line.end - close == 2;
        if (!alone) {
            emit_text(compiler, (Span){line.at, open}, false);
        }
        fputs(alone ? "lines(o," : "value(o,", compiler->lua);
        if (!emit_value(compiler, &inside)) {
            return false;
        }
        fputc(',', compiler->lua);
        emit_string(compiler, indent, false);
        fputs(") ", compiler->lua);
        if (alone) {
            return true;
        }
        line.at = inside.at;
    }
    emit_text(compiler, line, true);
    return true;
}

static bool emit_condition(Compiler *compiler, const char *keyword, Span *rest)
{
    skip_spaces(rest);
    fprintf(compiler->lua, "%s %s holds(", keyword, accept(rest, "not ") ? "not" : "");
    bool compiled = emit_path(compiler, rest);
    fputs(") then ", compiler->lua);
    return compiled;
}

static bool open_block(Compiler *compiler, Block block)
{
    if (compiler->depth == MAX_BLOCKS) {
        return fail(compiler, "blocks exceed the nesting limit of 16");
    }
    block.line = compiler->line;
    compiler->blocks[compiler->depth++] = block;
    return true;
}

static bool compile_for(Compiler *compiler, Span *rest)
{
    Span variable = take_word(rest, "");
    if (variable.at == variable.end || !equals(take_word(rest, ""), "in")) {
        return fail(compiler, "expected '% for NAME in LIST'");
    }
    fprintf(compiler->lua, "for _,v%d in each(", compiler->depth);
    bool compiled = emit_path(compiler, rest);
    fputs(") do ", compiler->lua);
    return compiled && open_block(compiler, (Block){.kind = FOR, .variable = variable});
}

static bool compile_branch(Compiler *compiler, bool is_last, Span *rest)
{
    if (compiler->depth == 0 || compiler->blocks[compiler->depth - 1].kind != IF) {
        return fail(compiler, "this branch has no '% if'");
    }
    if (!is_last) {
        return emit_condition(compiler, "elseif", rest);
    }
    compiler->blocks[compiler->depth - 1].kind = ELSE;
    fputs("else ", compiler->lua);
    return true;
}

static bool compile_include(Compiler *compiler, Span *rest)
{
    Span name = take_word(rest, "./-");
    if (name.at == name.end) {
        return fail(compiler, "expected '% include TEMPLATE [VALUE]'");
    }
    fprintf(compiler->lua, "include(o,\"%.*s\",", length_of(name), name.at);
    skip_spaces(rest);
    if (rest->at == rest->end) {
        fputs("scope,\"\"", compiler->lua);
    } else if (!emit_path(compiler, rest)) {
        return false;
    }
    fputs(") ", compiler->lua);
    return true;
}

static bool compile_directive(Compiler *compiler, Span *rest)
{
    Span word = take_word(rest, "");
    if (equals(word, "for")) {
        return compile_for(compiler, rest);
    }
    if (equals(word, "if")) {
        return emit_condition(compiler, "if", rest) && open_block(compiler, (Block){.kind = IF});
    }
    if (equals(word, "elif") || equals(word, "else")) {
        return compile_branch(compiler, equals(word, "else"), rest);
    }
    if (equals(word, "include")) {
        return compile_include(compiler, rest);
    }
    if (equals(word, "indent")) {
        fputs("do local first=#o ", compiler->lua);
        return open_block(compiler, (Block){.kind = INDENT});
    }
    if (!equals(word, "end")) {
        return fail(compiler, "expected for, if, elif, else, indent, end or include after '%'");
    }
    if (compiler->depth == 0) {
        return fail(compiler, "this '% end' closes nothing");
    }
    compiler->depth--;
    fputs(compiler->blocks[compiler->depth].kind == INDENT ? "indent(o,first) end " : "end ",
          compiler->lua);
    return true;
}

static bool compile_line(Compiler *compiler, Span line)
{
    if (!accept(&line, "%") || (line.at < line.end && *line.at == '%')) {
        return compile_text(compiler, line);
    }
    if (accept(&line, "#")) {
        return true;
    }
    if (!compile_directive(compiler, &line)) {
        return false;
    }
    skip_spaces(&line);
    return line.at == line.end || fail(compiler, "unexpected text at the end of a '%' line");
}

bool template_compile(const char *text, size_t size, FILE *lua, TemplateError *error)
{
    Compiler compiler = {.lua = lua};
    fputs("local put,value,lines,holds,each,indent,include=... return function(o,scope) ", lua);
    for (Span rest = {text, text + size}; rest.at < rest.end && compiler.problem == NULL;) {
        const char *newline = memchr(rest.at, '\n', (size_t)(rest.end - rest.at));
        compiler.line++;
        compile_line(&compiler, (Span){rest.at, newline != NULL ? newline : rest.end});
        fputc('\n', lua);
        rest.at = newline != NULL ? newline + 1 : rest.end;
    }
    if (compiler.problem == NULL && compiler.depth > 0) {
        compiler.line = compiler.blocks[compiler.depth - 1].line;
        compiler.problem = "this block has no '% end'";
    }
    fputs("end", lua);
    *error = (TemplateError){compiler.line, compiler.problem};
    return compiler.problem == NULL;
}
