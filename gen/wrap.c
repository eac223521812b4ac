#include "wrap.h"

#include <stdbool.h>
#include <string.h>

#define WIDTH 100
#define MAX_BRACKETS 16
#define DEEPEST_ALIGNMENT 60

typedef struct Line {
    const char *at;
    const char *end;
    int indent;                /* of the original line */
    int columns[MAX_BRACKETS]; /* where the text inside each open bracket starts */
    int depth;
} Line;

static const char *skip_string(const char *c, const char *end)
{
    for (c++; c < end - 1 && *c != '"'; c++) {
        c += *c == '\\' && c < end - 2;
    }
    return c < end ? c : end - 1;
}

static bool can_break_at(const char *space, const char *start)
{
    return *space == ' ' && space - start >= 2 &&
           (space[-1] == ',' || memcmp(space - 2, "||", 2) == 0 || memcmp(space - 2, "&&", 2) == 0);
}

/* Moves `line` to its last shallowest break that fits, or the first, or else past an '='. */
static bool advance_to_break(Line *line, int column)
{
    Line best = {0};
    Line assignment = {0};
    Line state = *line;
    for (const char *c = line->at; c < line->end; c++) {
        int here = column + (int)(c - line->at);
        if (here > WIDTH && best.at != NULL) {
            break;
        }
        if (*c == '"') {
            c = skip_string(c, line->end);
        } else if ((*c == '(' || *c == '{') && state.depth < MAX_BRACKETS) {
            state.columns[state.depth++] = here + 1;
        } else if ((*c == ')' || *c == '}') && state.depth > 0) {
            state.depth--;
        } else if (can_break_at(c, line->at) && (best.at == NULL || state.depth <= best.depth)) {
            best = state;
            best.at = c;
        } else if (*c == ' ' && c > line->at && c[-1] == '=' && state.depth == 0) {
            assignment = state;
            assignment.at = c;
        }
    }
    best = best.at != NULL ? best : assignment;
    if (best.at != NULL) {
        *line = best;
    }
    return best.at != NULL;
}

/* Not printf, which would stop at a null byte. */
static void copy(const char *start, const char *end, FILE *out)
{
    fwrite(start, 1, (size_t)(end - start), out);
}

static void wrap_code(Line line, FILE *out)
{
    int column = 0;
    const char *start = line.at;
    while (column + (line.end - start) > WIDTH && advance_to_break(&line, column)) {
        column = line.depth > 0 ? line.columns[line.depth - 1] : line.indent + 4;
        column = column > DEEPEST_ALIGNMENT ? line.indent + 8 : column;
        copy(start, line.at, out);
        fprintf(out, "\n%*s", column, "");
        start = ++line.at;
    }
    copy(start, line.end, out);
}

static void wrap_comment(Line line, FILE *out)
{
    int indent = line.indent + (line.at[line.indent] == '/');
    int column = 0;
    while (column + (line.end - line.at) > WIDTH) {
        const char *space = line.at + (WIDTH - column);
        const char *first = line.at + (column == 0 ? indent + 3 : 0);
        /* A backslash must not end a line, and the closing mark must not stand alone. */
        while (space > first && (*space != ' ' || space[-1] == '\\' || line.end - space <= 3)) {
            space--;
        }
        if (space <= first) {
            break;
        }
        copy(line.at, space, out);
        fprintf(out, "\n%*s* ", indent, "");
        column = indent + 2;
        line.at = space + 1;
    }
    copy(line.at, line.end, out);
}

void wrap_c(const char *text, size_t size, FILE *out)
{
    const char *end = text + size;
    const char *written = text;
    for (const char *at = text; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        Line line = {.at = at, .end = newline != NULL ? newline : end};
        at = line.end + (newline != NULL);
        bool ends_a_macro = line.at - text >= 2 && line.at[-2] == '\\';
        if (line.end - line.at <= WIDTH || line.at[0] == '#' || line.end[-1] == '\\' ||
            ends_a_macro) {
            continue;
        }
        while (line.indent < DEEPEST_ALIGNMENT && line.at[line.indent] == ' ') {
            line.indent++;
        }
        copy(written, line.at, out);
        written = line.end;
        const char *first = line.at + line.indent;
        if (memcmp(first, "/*", 2) == 0 || memcmp(first, "* ", 2) == 0) {
            wrap_comment(line, out);
        } else {
            wrap_code(line, out);
        }
    }
    copy(written, end, out);
}
