/* Fitting a thread's name to what the system keeps of it. */
#ifndef BOBBIN_OS_THREAD_NAME_H
#define BOBBIN_OS_THREAD_NAME_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static inline bool continues_utf8_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Writes "name-suffix", with as many whole characters of `name` as there is room for. */
static inline bool thread_name_join(char *full, size_t size, const char *name, const char *suffix)
{
    size_t length = strnlen(name, size - sizeof "-" - strlen(suffix));
    while (length > 0 && continues_utf8_character(name[length]))
        length--;
    return snprintf(full, size, "%.*s-%s", (int)length, name, suffix) > 0;
}

#endif
