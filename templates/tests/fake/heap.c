/* Memory and text, for code that has nobody to tell of a failure. */
#include "system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *fake_resize(void *block, size_t count, size_t size)
{
    block = realloc(block, count * size > 0 ? count * size : 1);
    if (block == NULL) {
        fputs("the fake driver has run out of memory\n", stderr);
        abort();
    }
    return block;
}

void *fake_zeroed(size_t count, size_t size)
{
    return memset(fake_resize(NULL, count, size), 0, count * size);
}

void *fake_copy(const void *bytes, size_t size)
{
    void *copy = fake_resize(NULL, 1, size);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

void *fake_with_room(void *items, size_t count, size_t size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? fake_resize(items, count > 0 ? count * 2 : 1, size) : items;
}

void fake_append_list(FakeText *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    text->text = fake_resize(text->text, text->length + length + 1, 1);
    vsnprintf(text->text + text->length, length + 1, format, again);
    text->length += length;
    va_end(again);
}

void fake_append(FakeText *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fake_append_list(text, format, arguments);
    va_end(arguments);
}

bool fake_read_file(FakeText *contents, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return false;
    }
    for (size_t room = BUFSIZ; !feof(file) && !ferror(file); room *= 2) {
        contents->text = fake_resize(contents->text, contents->length + room + 1, 1);
        contents->length += fread(contents->text + contents->length, 1, room, file);
        contents->text[contents->length] = '\0';
    }
    bool is_read = !ferror(file);
    fclose(file);
    return is_read;
}
