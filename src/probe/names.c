#include "probe/names.h"

#include <string.h>

struct name {
    uint32_t offset; /* of `text` */
    uint32_t next;   /* the same, for the next in its bucket, or 0 */
    uint32_t row;
    char text[];
};

static const struct name *name_of_copy(const char *copy)
{
    return (const struct name *)((uintptr_t)copy - offsetof(struct name, text));
}

uint32_t name_offset(const char *copy)
{
    return copy ? name_of_copy(copy)->offset : 0;
}

unsigned name_row(const char *copy)
{
    return copy ? name_of_copy(copy)->row : ROW_OF_UNNAMED;
}

/* The acquires of this file pair with the releases in names_add. */

uint32_t names_size(struct names *names)
{
    return load_acquire(&names->used);
}

const char *names_of_row(struct names *names, unsigned row)
{
    return load_acquire(&names->of_row[row]);
}

/* FNV-1a. */
static ATOMIC(uint32_t) * names_bucket(struct names *names, const char *text)
{
    uint32_t hash = 2166136261U;
    for (; *text != '\0'; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return &names->buckets[hash % NAME_BUCKETS];
}

static const char *names_find(struct names *names, const char *text)
{
    for (uint32_t offset = load_acquire(names_bucket(names, text)); offset != 0;) {
        const char *copy = names->block + offset;
        if (strcmp(copy, text) == 0)
            return copy;
        offset = name_of_copy(copy)->next;
    }
    return NULL;
}

static size_t name_size(const char *text)
{
    const size_t unit = _Alignof(struct name);
    return sizeof(struct name) + (strlen(text) + unit) / unit * unit;
}

static bool names_have_room(struct names *names, const char *text)
{
    return name_size(text) <= NAME_BYTES - names_size(names);
}

/* With the lock. NULL if there is no room. */
static const char *names_add(struct names *names, const char *text)
{
    if (!names_have_room(names, text))
        return NULL;
    ATOMIC(uint32_t) *bucket = names_bucket(names, text);
    uint32_t used = names_size(names);
    /* Two rows must not be shown under one name. */
    uint32_t row =
        strcmp(text, UNNAMED_TASK) == 0 ? ROW_OF_UNNAMED : ROW_OF_OTHERS + names->count++;
    struct name *name = memset(names->block + used, 0, name_size(text));
    name->offset = used + (uint32_t)offsetof(struct name, text);
    name->next = load_relaxed(bucket);
    name->row = row < NAME_ROWS ? row : ROW_OF_OTHERS;
    memcpy(name->text, text, strlen(text) + 1);
    if (row < NAME_ROWS)
        store_release(&names->of_row[row], name->text);
    store_release(&names->used, used + (uint32_t)name_size(text));
    store_release(bucket, name->offset);
    return name->text;
}

static const char *names_find_or_add(struct names *names, const char *text)
{
    lock_acquire(&names->lock);
    if (!names->block) {
        names->block = os_allocate(NAME_BYTES);
        if (names->block)
            names_add(names, "other");
    }
    const char *copy = names_find(names, text);
    if (!copy && names->block)
        copy = names_add(names, text);
    lock_release(&names->lock);
    return copy;
}

const char *names_intern(struct names *names, const char *text)
{
    const char *copy = names_find(names, text);
    if (!copy && (names_have_room(names, text) || names_size(names) == 0))
        copy = names_find_or_add(names, text);
    return copy ? copy : names_of_row(names, ROW_OF_OTHERS);
}

void names_free(struct names *names)
{
    os_free(names->block);
}
