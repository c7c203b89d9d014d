#include "group/plain.h"

/* A model checker asks for fewer. */
#ifndef PINS_BETWEEN_PRUNINGS
#define PINS_BETWEEN_PRUNINGS 8
#endif

enum {
    ENDS_BETWEEN_PRUNINGS = 4096
};

struct pin {
    struct pin *next;
    struct block *block;
    unsigned searched; /* no queued member is before this entry */
};

static bool plain_pin(bobbin_group *group, struct entry *entry, unsigned stripe)
{
    struct pin *pin = heap_allocate(heap_of(group), stripe, sizeof *pin);
    if (!pin)
        return false;
    struct block *block = block_of(entry);
    *pin = (struct pin){load_relaxed(&group->new_pins), block, (unsigned)(entry - block->entries)};
    block_pin(block);
    add_relaxed(&group->pins, 1);
    store_relaxed(&group->has_pinned, true);
    while (!cas_seq_cst(&group->new_pins, &pin->next, pin))
        continue;
    store_seq_cst(&group->pinned_entry, entry);
    return true;
}

ALWAYS_INLINE bool plain_join(bobbin_group *group, struct entry *entry, unsigned stripe)
{
    add_seq_cst(&group->unended, 1);
    /* Another submitter may have pinned the block from a later entry. */
    const struct entry *pinned = load_seq_cst(&group->pinned_entry);
    bool is_pinned = block_of(pinned) == block_of(entry) && pinned < entry;
    return (LIKELY(is_pinned) || plain_pin(group, entry, stripe)) &&
           load_seq_cst(&group->flags) == 0;
}

/* Whether that many ends bring the count to one at which pins are let go: 0, or a round number. */
static bool reaches_pruning(size_t unended, size_t count)
{
    return unended == count ||
           (unended - 1) / ENDS_BETWEEN_PRUNINGS != (unended - count - 1) / ENDS_BETWEEN_PRUNINGS;
}

/* The release pairs with the acquire in group_unended. */
bool plain_try_to_leave(bobbin_group *group, size_t count)
{
    cpu_prefetch_for_write(&group->unended);
    size_t unended = load_relaxed(&group->unended);
    while (!reaches_pruning(unended, count)) {
        if (cas_release(&group->unended, &unended, unended - count))
            return true;
    }
    return false;
}

/* Moves the new pins to the end of the list, oldest first. */
static void plain_gather_pins(bobbin_group *group)
{
    assert(lock_is_held(&group->lock));
    if (!load_seq_cst(&group->new_pins))
        return;
    /* Pairs with the swap in plain_pin. */
    struct pin *newest = exchange_acquire(&group->new_pins, NULL);
    struct pin *oldest = NULL;
    for (struct pin *pin = newest, *older; pin; pin = older) {
        older = pin->next;
        pin->next = oldest;
        oldest = pin;
    }
    *(group->first_pin ? &group->last_pin->next : &group->first_pin) = oldest;
    group->last_pin = newest;
}

/* `previous` is the pin before it, if any. */
static void plain_unpin(bobbin_group *group, struct pin *previous, struct pin *pin)
{
    *(previous ? &previous->next : &group->first_pin) = pin->next;
    if (group->last_pin == pin)
        group->last_pin = previous;
    struct entry *pinned = load_relaxed(&group->pinned_entry);
    if (block_of(pinned) == pin->block)
        cas_relaxed(&group->pinned_entry, &pinned, NULL);
    lane_let_go(pin->block, BLOCK_ONE_PIN);
    heap_free(pin, sizeof *pin);
}

static OUT_OF_LINE void plain_prune(bobbin_group *group)
{
    store_relaxed(&group->pins, 0);
    plain_gather_pins(group);
    /* Lanes are read in order, so a few tries at the front keep up with them. */
    struct pin *previous = NULL;
    struct pin *pin = group->first_pin;
    for (unsigned kept = 0; pin && kept < 2 * PINS_BETWEEN_PRUNINGS;) {
        struct pin *next = pin->next;
        if (block_has_been_read(pin->block)) {
            plain_unpin(group, previous, pin);
        } else {
            previous = pin;
            kept++;
        }
        pin = next;
    }
    /* Those that were kept go to the back, so that they hide no others. */
    if (pin && previous) {
        group->last_pin->next = group->first_pin;
        group->first_pin = pin;
        group->last_pin = previous;
        previous->next = NULL;
    }
}

ALWAYS_INLINE void plain_prepare(bobbin_group *group)
{
    if (LIKELY(load_relaxed(&group->pins) < PINS_BETWEEN_PRUNINGS))
        return;
    group_lock(group);
    plain_prune(group);
    group_unlock(group);
}

bool plain_has_members(bobbin_group *group)
{
    return load_relaxed(&group->has_pinned);
}

/* A submitter counts its member and then looks for a pin; this forgets the pin and then counts. */
static void plain_unpin_all(bobbin_group *group)
{
    store_seq_cst(&group->pinned_entry, NULL);
    plain_gather_pins(group);
    if (group_unended(group) != 0)
        return;
    while (group->first_pin)
        plain_unpin(group, NULL, group->first_pin);
}

void plain_leave(bobbin_group *group, size_t count)
{
    assert(lock_is_held(&group->lock));
    size_t unended = group_count_unended(group, -(ptrdiff_t)count);
    if (!reaches_pruning(unended, count) || !plain_has_members(group))
        return;
    if (unended == count)
        plain_unpin_all(group);
    else
        plain_prune(group);
}

/* The next entry of the block that is a queued member, or NULL. */
static struct entry *pin_search(struct pin *pin, const bobbin_group *group)
{
    struct block *block = pin->block;
    for (unsigned reserved = block_reserved(block); pin->searched < reserved; pin->searched++) {
        struct entry *entry = &block->entries[pin->searched];
        if (!(entry_await(entry, block->lap) & ENTRY_CLAIMED) && entry->kind == ENTRY_MEMBER &&
            entry->group == group)
            return entry;
    }
    return NULL;
}

bool plain_claim(bobbin_group *group, bool to_run, struct entry *task)
{
    struct queue *queue = group->groups->dispatcher.queue;
    if (group_has_flag(group, GROUP_IS_NOT_PLAIN))
        return false;
    plain_gather_pins(group);
    for (struct pin *previous = NULL, *pin = group->first_pin; pin;) {
        struct entry *entry = pin_search(pin, group);
        if (entry && queue_claim_member(queue, entry, to_run)) {
            *task = (struct entry){.priority = 0};
            entry_store(task, entry);
            return true;
        }
        if (entry && !queue_allows_claim(queue, to_run))
            return false;
        if (entry)
            continue;
        /* A submitter may be relying on a pin whose block has room. */
        struct pin *next = pin->next;
        if (pin->searched == BLOCK_ENTRIES)
            plain_unpin(group, previous, pin);
        else
            previous = pin;
        pin = next;
    }
    return false;
}
