/* The files that embed.sh puts inside the binary. */
#ifndef EMBEDDED_H
#define EMBEDDED_H

typedef struct EmbeddedFile {
    const char *name; /* its path in the repository */
    const char *start;
    const char *end;
} EmbeddedFile;

/* Up to a null name. */
extern const EmbeddedFile embedded_files[];

#endif
