/* Memory for Lua. A run makes some 200,000 small blocks and frees few, which malloc serves badly.
 */
#ifndef ARENA_H
#define ARENA_H

#include <stddef.h>

/* As realloc, given the block's size too. A new size of zero frees it. */
void *arena_resize(void *block, size_t old_size, size_t new_size);

#endif
