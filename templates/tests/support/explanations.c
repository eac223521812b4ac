#include "explanations.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    const char *at;
    const char *end;
    int line;
} Reader;

static bool sees(const Reader *reader, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(reader->end - reader->at) >= length && memcmp(reader->at, text, length) == 0;
}

static char take(Reader *reader)
{
    char c = *reader->at++;
    reader->line += c == '\n';
    return c;
}

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Stars and line breaks become single spaces, so that rewrapping changes nothing. */
static void append(Explanation *into, size_t *length, char c)
{
    if (isspace((unsigned char)c) || c == '*' || c == '\0') {
        c = ' ';
    }
    bool repeats_space = c == ' ' && (*length == 0 || into->text[*length - 1] == ' ');
    if (!repeats_space && *length + 1 < sizeof into->text) {
        into->text[(*length)++] = c;
        into->text[*length] = '\0';
    }
}

static void read_comment(Reader *reader, Explanation *into)
{
    bool is_block = sees(reader, "/*");
    reader->at += sees(reader, "///") ? 3 : 2;
    const char *end = is_block ? "*/" : "\n";
    size_t length = into != NULL ? strlen(into->text) : 0;
    while (reader->at < reader->end && (*reader->at != end[0] || !sees(reader, end))) {
        char c = take(reader);
        if (into != NULL) {
            append(into, &length, c);
        }
    }
    if (into != NULL) {
        append(into, &length, ' ');
    }
    if (is_block && reader->at < reader->end) {
        reader->at += 2;
    }
}

static bool at_comment(const Reader *reader)
{
    return *reader->at == '/' && (sees(reader, "/*") || sees(reader, "//"));
}

/* Comments go to `into`, if given. With `this_line_only` it stops at the line's end. */
static void skip_blank(Reader *reader, Explanation *into, bool this_line_only)
{
    while (reader->at < reader->end && !(this_line_only && *reader->at == '\n')) {
        if (at_comment(reader)) {
            read_comment(reader, into);
        } else if (*reader->at == '#') {
            while (reader->at < reader->end && *reader->at != '\n') {
                take(reader);
            }
        } else if (isspace((unsigned char)*reader->at)) {
            take(reader);
        } else {
            return;
        }
    }
}

/* False for no word, or one too long for `word`. */
static bool read_word(Reader *reader, char *word, size_t size)
{
    size_t length = 0;
    for (; reader->at < reader->end && is_word(*reader->at); reader->at++, length++) {
        if (length + 1 < size) {
            word[length] = *reader->at;
        }
    }
    word[length < size ? length : size - 1] = '\0';
    return length > 0 && length < size;
}

static bool accept(Reader *reader, const char *mark, Explanation *into)
{
    skip_blank(reader, into, false);
    if (!sees(reader, mark)) {
        return false;
    }
    reader->at += strlen(mark);
    return true;
}

/* Leaves the reader just inside the brace. */
static bool find_enum(Reader *reader, const char *first)
{
    for (skip_blank(reader, NULL, false); reader->at < reader->end;
         skip_blank(reader, NULL, false)) {
        if (take(reader) == '{') {
            char word[128];
            Reader inside = *reader;
            skip_blank(reader, NULL, false);
            if (read_word(reader, word, sizeof word) && strcmp(word, first) == 0) {
                *reader = inside;
                return true;
            }
        }
    }
    return false;
}

static bool read_number(Reader *reader, int *number)
{
    char digits[32];
    char *rest = NULL;
    skip_blank(reader, NULL, false);
    if (!read_word(reader, digits, sizeof digits)) {
        return false;
    }
    long value = strtol(digits, &rest, 0);
    *number = (int)(value < INT_MAX ? value : 0);
    return rest != digits && rest[strspn(rest, "uUlL")] == '\0' && value < INT_MAX;
}

static const char *read_member(Reader *reader, Explanation *member)
{
    member->line = reader->line;
    if (!read_word(reader, member->name, sizeof member->name)) {
        return "expected the name of an error code";
    }
    if (!accept(reader, "=", member) || !read_number(reader, &member->number)) {
        return "expected '=' and a plain number after the name of an error code";
    }
    if (accept(reader, ",", member)) {
        /* Only a comment marked as trailing belongs to the member before it. */
        Reader before = *reader;
        while (sees(reader, " ") || sees(reader, "\t")) {
            take(reader);
        }
        if (sees(reader, "/**<") || sees(reader, "///<")) {
            skip_blank(reader, member, true);
        } else {
            *reader = before;
        }
    } else if (!sees(reader, "}")) {
        return "expected ',' or '}' after the number of an error code";
    }
    return NULL;
}

bool explanations_read(const char *header, size_t size, const char *first, ExplanationVisitor visit,
                       void *data, ExplanationError *error)
{
    Reader reader = {header, header + size, 1};
    if (!find_enum(&reader, first)) {
        *error = (ExplanationError){1, "the enum of error codes is not in this header"};
        return false;
    }
    for (;;) {
        Explanation member;
        member.text[0] = '\0';
        if (accept(&reader, "}", &member)) {
            return true;
        }
        const char *problem = read_member(&reader, &member);
        if (problem != NULL) {
            *error = (ExplanationError){member.line, problem};
            return false;
        }
        visit(&member, data);
    }
}
