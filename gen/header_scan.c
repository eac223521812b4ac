#include "header_scan.h"

#include <ctype.h>
#include <string.h>

#define MAX_LINE 100000000

typedef struct Scanner {
    const char *at;
    const char *end;
    char file[sizeof((Declaration *)0)->file];
    int line;
    Declaration current;
    size_t length;
    DeclarationVisitor visit;
    void *data;
} Scanner;

typedef struct Token {
    const char *at;
    size_t length; /* zero at the end of the text */
} Token;

static bool is(Token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.at, text, token.length) == 0;
}

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static void copy_text(char *into, size_t size, const char *text, size_t length)
{
    length = length < size ? length : size - 1;
    memcpy(into, text, length);
    into[length] = '\0';
}

/* # LINE "FILE" */
static void read_line_marker(Scanner *scanner, const char *at, const char *end)
{
    int line = 0;
    for (; at < end && isdigit((unsigned char)*at); at++) {
        line = line < MAX_LINE ? line * 10 + (*at - '0') : line;
    }
    scanner->line = line - 1;
    if (end - at < 2 || at[1] != '"') {
        return;
    }
    size_t length = 0;
    for (at += 2; at < end && *at != '"' && length + 1 < sizeof scanner->file; at++) {
        at += *at == '\\' && at + 1 < end;
        scanner->file[length++] = *at;
    }
    scanner->file[length] = '\0';
}

static void read_directive(Scanner *scanner)
{
    const char *start = scanner->at;
    const char *end = memchr(start, '\n', (size_t)(scanner->end - start));
    scanner->at = end = end != NULL ? end : scanner->end;
    if (end - start > 2 && start[1] == ' ' && isdigit((unsigned char)start[2])) {
        read_line_marker(scanner, start + 2, end);
    } else if (end - start > 8 && memcmp(start, "#define ", 8) == 0) {
        Declaration macro;
        macro.line = scanner->line;
        macro.is_deprecated = false;
        macro.body = NULL;
        copy_text(macro.file, sizeof macro.file, scanner->file, strlen(scanner->file));
        copy_text(macro.text, sizeof macro.text, start, (size_t)(end - start));
        scanner->visit(&macro, scanner->data);
    }
}

static void skip_literal(Scanner *scanner, char quote)
{
    while (scanner->at < scanner->end && *scanner->at != '\n') {
        char c = *scanner->at++;
        if (c == quote) {
            return;
        }
        scanner->at += c == '\\' && scanner->at < scanner->end;
    }
}

static Token next_token(Scanner *scanner)
{
    while (scanner->at < scanner->end) {
        const char *start = scanner->at;
        if (*start == '#') {
            read_directive(scanner);
            continue;
        }
        scanner->at++;
        if (isspace((unsigned char)*start) || *start == '\0') {
            scanner->line += *start == '\n' && scanner->line < MAX_LINE;
            continue;
        }
        if (*start == '"' || *start == '\'') {
            skip_literal(scanner, *start);
        }
        while (is_word(*start) && scanner->at < scanner->end && is_word(*scanner->at)) {
            scanner->at++;
        }
        return (Token){start, (size_t)(scanner->at - start)};
    }
    return (Token){scanner->at, 0};
}

static void append(Scanner *scanner, Token token)
{
    Declaration *current = &scanner->current;
    if (scanner->length == 0) {
        current->line = scanner->line;
        copy_text(current->file, sizeof current->file, scanner->file, strlen(scanner->file));
    }
    if (scanner->length + token.length + 2 <= sizeof current->text) {
        if (scanner->length > 0) {
            current->text[scanner->length++] = ' ';
        }
        memcpy(current->text + scanner->length, token.at, token.length);
        scanner->length += token.length;
    }
}

static void finish(Scanner *scanner)
{
    if (scanner->length > 0) {
        scanner->current.text[scanner->length] = '\0';
        scanner->visit(&scanner->current, scanner->data);
    }
    scanner->length = 0;
    scanner->current.is_deprecated = false;
    scanner->current.body = NULL;
}

static void skip_body(Scanner *scanner)
{
    const char *start = scanner->at;
    int line = scanner->line;
    for (size_t depth = 1; depth > 0;) {
        Token token = next_token(scanner);
        depth = token.length == 0 ? 0 : depth + is(token, "{") - is(token, "}");
    }
    if (scanner->current.body == NULL) {
        scanner->current.body = start;
        scanner->current.body_size = (size_t)(scanner->at - start);
        scanner->current.body_line = line;
    }
}

static void skip_attribute(Scanner *scanner)
{
    long depth = 0;
    do {
        Token token = next_token(scanner);
        depth = token.length == 0 ? 0 : depth + is(token, "(") - is(token, ")");
        if (is(token, "deprecated") || is(token, "__deprecated__")) {
            scanner->current.is_deprecated = true;
        }
    } while (depth > 0);
}

void header_scan(const char *text, size_t size, DeclarationVisitor visit, void *data)
{
    Scanner scanner = {.at = text, .end = text + size, .line = 1, .visit = visit, .data = data};
    for (Token token = next_token(&scanner); token.length > 0; token = next_token(&scanner)) {
        if (is(token, ";")) {
            finish(&scanner);
        } else if (is(token, "{")) {
            bool is_function =
                scanner.length > 0 && scanner.current.text[scanner.length - 1] == ')';
            append(&scanner, (Token){"{}", 2});
            skip_body(&scanner);
            if (is_function) {
                finish(&scanner);
            }
        } else if (is(token, "__attribute__") || is(token, "__asm__")) {
            skip_attribute(&scanner);
        } else if (!is(token, "__extension__") && !is(token, "extern")) {
            append(&scanner, token);
        }
    }
    finish(&scanner);
}
