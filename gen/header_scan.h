/* Splits preprocessed C into its top-level declarations. */
#ifndef HEADER_SCAN_H
#define HEADER_SCAN_H

#include <stdbool.h>
#include <stddef.h>

/* Tokens are parted by one space, a body reads "{}", and attributes are left out. */
typedef struct Declaration {
    char file[4096];
    int line;
    bool is_deprecated;
    const char *body; /* from after its first opening brace through the closing one, or null */
    size_t body_size;
    int body_line;
    char text[4096]; /* a #define comes as its own line; anything longer is cut short */
} Declaration;

typedef void (*DeclarationVisitor)(const Declaration *declaration, void *data);

/* It understands nothing but brackets, so unknown syntax costs only its own declaration. */
void header_scan(const char *text, size_t size, DeclarationVisitor visit, void *data);

#endif
