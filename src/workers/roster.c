#include "workers/roster.h"

void roster_init(struct roster *roster)
{
    list_init(&roster->workers);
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
    struct worker *successor = roster_find_gap(roster, &worker->index);
    list_insert_before(successor ? &successor->in_roster : &roster->workers, &worker->in_roster);
    roster->listed++;
    bump_owned(&roster->threads, 1);
    if (roster_threads(roster) > roster->largest)
        roster->largest = roster_threads(roster);
}

void roster_retire(struct roster *roster, struct worker *worker)
{
    assert(!worker->is_retired);
    worker->is_retired = true;
    store_relaxed(&roster->threads, roster_threads(roster) - 1);
}

void roster_remove(struct roster *roster, struct worker *worker)
{
    assert(worker->is_retired);
    for (unsigned counter = 0; counter < COUNTERS; counter++)
        roster->departed[counter] += counters_read(&worker->counters, counter);
    list_remove(&worker->in_roster);
    roster->listed--;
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
