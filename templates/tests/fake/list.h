/* Doubly linked lists whose links lie inside their items. Not every C library has such macros. */
#ifndef FAKE_LIST_H
#define FAKE_LIST_H

#include <stddef.h>

/* `to_self` is the pointer that leads to the item: a list's head, or the `next` before it. */
#define LINKS(type)                                                                                \
    struct {                                                                                       \
        struct type *next;                                                                         \
        struct type **to_self;                                                                     \
    }

#define LIST_ADD(head, item, links)                                                                \
    do {                                                                                           \
        (item)->links.next = *(head);                                                              \
        (item)->links.to_self = (head);                                                            \
        if (*(head) != NULL) {                                                                     \
            (*(head))->links.to_self = &(item)->links.next;                                        \
        }                                                                                          \
        *(head) = (item);                                                                          \
    } while (0)

#define LIST_TAKE_OUT(item, links)                                                                 \
    do {                                                                                           \
        *(item)->links.to_self = (item)->links.next;                                               \
        if ((item)->links.next != NULL) {                                                          \
            (item)->links.next->links.to_self = (item)->links.to_self;                             \
        }                                                                                          \
    } while (0)

#define LIST_FOREACH(item, head, links)                                                            \
    for ((item) = *(head); (item) != NULL; (item) = (item)->links.next)

#endif
