#include "probe/names.h"

#include <string.h>

enum {
    MOST_NAME_BYTES = 1 << 20
};

struct name {
    struct name *next;
    char text[];
};

/* FNV-1a. */
static uint32_t name_hash(const char *text)
{
    uint32_t hash = 2166136261U;
    for (; *text != '\0'; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

const char *names_intern(struct names *names, const char *text)
{
    ATOMIC(struct name *) *bucket = &names->buckets[name_hash(text) % NAME_BUCKETS];
    /* Pairs with the release below. */
    struct name *first = load_acquire(bucket);
    for (const struct name *name = first; name; name = name->next) {
        if (strcmp(name->text, text) == 0)
            return name->text;
    }
    size_t size = sizeof *first + strlen(text) + 1;
    struct name *name =
        load_relaxed(&names->bytes) + size <= MOST_NAME_BYTES ? os_allocate(size) : NULL;
    if (!name)
        return "other";
    add_relaxed(&names->bytes, size);
    memcpy(name->text, text, size - sizeof *name);
    do
        name->next = first;
    while (!cas_release(bucket, &first, name));
    return name->text;
}

void names_free(struct names *names)
{
    for (size_t index = 0; index < NAME_BUCKETS; index++) {
        for (struct name *name = load_relaxed(&names->buckets[index]), *next; name; name = next) {
            next = name->next;
            os_free(name);
        }
    }
}
