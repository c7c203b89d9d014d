#include "workers/roster.h"

void roster_init(struct roster *roster)
{
    list_init(&roster->workers);
    list_init(&roster->spares);
}

static size_t roster_uncounted_of(const struct roster *roster, size_t blocked)
{
    return blocked < roster->most_uncounted ? blocked : roster->most_uncounted;
}

static void roster_set_threads(struct roster *roster, size_t threads)
{
    assert(roster->blocked <= threads);
    store_relaxed(&roster->threads, threads);
    store_relaxed(&roster->counted, threads - roster_uncounted_of(roster, roster->blocked));
}

void roster_begin_start(struct roster *roster, bool is_free)
{
    roster->starting++;
    roster->starting_free += is_free;
}

void roster_end_start(struct roster *roster, bool is_free)
{
    roster->starting--;
    roster->starting_free -= is_free;
}

/* The worker before which the first gap in the numbers lies, or NULL if there is none. */
static struct worker *roster_find_gap(struct roster *roster, unsigned *index)
{
    *index = (unsigned)roster->listed;
    if (roster->listed == 0 ||
        CONTAINER_OF(roster->workers.prev, struct worker, in_roster)->index + 1 == *index)
        return NULL;
    *index = 0;
    FOR_EACH_WORKER (worker, roster) {
        if (worker->index != *index)
            return worker;
        ++*index;
    }
    return NULL;
}

void roster_add(struct roster *roster, struct worker *worker)
{
    if (!worker->is_retired) {
        struct worker *successor = roster_find_gap(roster, &worker->index);
        list_insert_before(successor ? &successor->in_roster : &roster->workers,
                           &worker->in_roster);
        roster->listed++;
    }
    worker->is_retired = false;
    roster_set_threads(roster, roster_threads(roster) + 1);
    if (roster_threads(roster) > roster->largest)
        roster->largest = roster_threads(roster);
}

void roster_retire(struct roster *roster, struct worker *worker)
{
    assert(!worker->is_retired);
    worker->is_retired = true;
    roster_set_threads(roster, roster_threads(roster) - 1);
}

void roster_remove(struct roster *roster, struct worker *worker)
{
    assert(worker->is_retired);
    for (unsigned counter = 0; counter < COUNTERS; counter++)
        roster->departed[counter] += counters_read(&worker->counters, counter);
    list_remove(&worker->in_roster);
    roster->listed--;
}

void roster_count_blocked(struct roster *roster, bool is_blocked)
{
    roster->blocked = is_blocked ? roster->blocked + 1 : roster->blocked - 1;
    if (roster->blocked > roster->most_blocked)
        roster->most_blocked = roster->blocked;
    roster_set_threads(roster, roster_threads(roster));
}

void roster_set_most_uncounted(struct roster *roster, size_t most)
{
    roster->most_uncounted = most;
    roster_set_threads(roster, roster_threads(roster));
}

size_t roster_most_spares(const struct roster *roster)
{
    return roster_uncounted_of(roster, roster->most_blocked);
}

void roster_add_spare(struct roster *roster, struct worker *worker)
{
    assert(worker->is_retired);
    list_append(&roster->spares, &worker->in_spares);
    roster->spare_count++;
}

void roster_remove_spare(struct roster *roster, struct worker *worker)
{
    list_remove(&worker->in_spares);
    roster->spare_count--;
}

struct worker *roster_take_spare(struct roster *roster)
{
    if (roster->spare_count == 0)
        return NULL;
    struct worker *worker = CONTAINER_OF(roster->spares.prev, struct worker, in_spares);
    roster_remove_spare(roster, worker);
    return worker;
}

void roster_wake_spares(struct roster *roster)
{
    LIST_FOR_EACH (link, &roster->spares)
        event_signal(&CONTAINER_OF(link, struct worker, in_spares)->wake);
}

uint64_t roster_count(struct roster *roster, unsigned counter)
{
    uint64_t count = roster->departed[counter];
    FOR_EACH_WORKER (worker, roster)
        count += counters_read(&worker->counters, counter);
    return count;
}

bool roster_leave_unjoined(struct roster *roster, os_thread *predecessor)
{
    bool has_predecessor = roster->has_unjoined;
    *predecessor = roster->unjoined;
    roster->has_unjoined = true;
    roster->unjoined = os_thread_self();
    return has_predecessor;
}
