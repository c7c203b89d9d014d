/* Paths and names are any bytes, and what the command prints is UTF-8. */
#ifndef CLI_UTF8_H
#define CLI_UTF8_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    unsigned code; /* U+FFFD for a byte that is not UTF-8 */
    size_t length;
    bool is_plain; /* valid, and not a control character, which a terminal might obey */
} character;

/* The first of `length` bytes, which must be more than none. */
character first_character(const char *text, size_t length);

#endif
