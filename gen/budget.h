/*
 * A backstop on the time and memory that a spec may cost, from reading it until its output is
 * rendered. It lies far above what any spec within the counted limits needs.
 */
#ifndef BUDGET_H
#define BUDGET_H

#include <stddef.h>

/* The generator's own Lua allocator. */
void *budget_allocate(void *unused, void *block, size_t old_size, size_t new_size);

/* The line that is blamed if the budget runs out. */
void budget_note_line(int line);

#endif
