/* A task as it travels from a submitter to a worker: 32 bytes, passed by value. A task that has no
 * future, callback, name or timer is nothing more than this, if it has at most a small copied
 * argument or a plain group. */
#ifndef BOBBIN_TASK_ENTRY_H
#define BOBBIN_TASK_ENTRY_H

#include "os/cpu.h"
#include "task/header.h"

#include <string.h>

enum entry_kind {
    ENTRY_PLAIN,
    ENTRY_COPY,
    /* These two can be claimed out of turn. */
    ENTRY_MEMBER,
    ENTRY_HEADER
};

enum {
    ENTRY_COPY_SIZE = 16
};

struct entry {
    union {
        struct {
            union {
                void *arg;             /* ENTRY_PLAIN and ENTRY_MEMBER */
                bobbin_future *header; /* ENTRY_HEADER */
                struct entry *next;    /* once it has been removed from the queue */
            };
            union {
                int64_t ready_at;    /* ENTRY_PLAIN: as in a header's details */
                bobbin_group *group; /* ENTRY_MEMBER */
            };
        };
        _Alignas(max_align_t) unsigned char copy[ENTRY_COPY_SIZE];
        uint64_t words[2]; /* any of those, for moving */
    };
    bobbin_fn *run;
    int priority;
    uint8_t copy_size;
    uint8_t kind;
    ATOMIC(uint8_t) state; /* belongs to the queue, and does not travel */
};

static ALWAYS_INLINE struct entry entry_for_header(bobbin_future *header)
{
    return (struct entry){
        .header = header, .run = header->run, .priority = header->priority, .kind = ENTRY_HEADER};
}

/* Field by field: a wide load of fields that were just stored one by one stalls the processor for
 * longer than the rest of a submit takes. It leaves `priority` to the one queue that has any. */
static ALWAYS_INLINE void entry_store(struct entry *to, const struct entry *from)
{
    to->words[0] = from->words[0];
    to->words[1] = cpu_keep_narrow(from->words[1]);
    to->run = from->run;
    to->copy_size = from->copy_size;
    to->kind = from->kind;
}

/* By whole words where it can, for the same reason, and to save a call. */
static ALWAYS_INLINE void entry_copy_argument(struct entry *entry, const void *arg, size_t size)
{
    const size_t word = sizeof *entry->words;
    uint64_t words[2] = {0, 0};
    if (size % word != 0) {
        uint64_t padded[2] = {0, 0};
        memcpy(padded, arg, size);
        words[0] = padded[0];
        words[1] = padded[1];
    } else {
        memcpy(&words[0], arg, word);
        if (size > word)
            memcpy(&words[1], (const char *)arg + word, word);
    }
    entry->words[0] = words[0];
    entry->words[1] = words[1];
    entry->kind = ENTRY_COPY;
    entry->copy_size = (uint8_t)size;
}

/* These two are NULL if it has none. */
static inline bobbin_future *entry_header(const struct entry *entry)
{
    assert(entry->kind != ENTRY_HEADER || entry->header);
    return entry->kind == ENTRY_HEADER ? entry->header : NULL;
}

static inline bobbin_group *entry_group(const struct entry *entry)
{
    if (entry->kind == ENTRY_HEADER)
        return header_group(entry->header);
    return entry->kind == ENTRY_MEMBER ? entry->group : NULL;
}

static inline void *entry_arg(struct entry *entry)
{
    if (entry->kind == ENTRY_HEADER)
        return entry->header->arg;
    return entry->kind == ENTRY_COPY ? entry->copy : entry->arg;
}

/* The task as callbacks see it. */
static inline bobbin_task entry_task(struct entry *entry)
{
    if (entry->kind == ENTRY_HEADER)
        return header_task(entry->header);
    return (bobbin_task){.run = entry->run,
                         .arg = entry_arg(entry),
                         .arg_size = entry->copy_size,
                         .group = entry_group(entry),
                         .priority = entry->priority};
}

/* Shown each queued task in turn; returns true to remove it. `in_block` is where it lies, if that
 * is in a lane. */
typedef bool entry_filter(void *context, struct entry *entry, struct entry *in_block);

#endif
