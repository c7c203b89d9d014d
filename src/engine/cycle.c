#include "engine/cycle.h"

struct search {
    struct link *stalls;
    uint64_t number;
    struct stall *start, *last;
    bool closes;
};

static struct search search_begin(struct link *stalls, uint64_t number, struct stall *start)
{
    start->search = number;
    start->next_reached = NULL;
    return (struct search){stalls, number, start, start, false};
}

static void search_reach(struct search *search, struct stall *stall)
{
    search->closes |= stall == search->start;
    if (stall->search == search->number)
        return;
    stall->search = search->number;
    stall->next_reached = NULL;
    search->last = search->last->next_reached = stall;
}

/* Reaches the stalls that belong to the pool, unless it has been there already. */
static void search_pool(struct search *search, bobbin_pool *pool,
                        bool (*belongs)(const struct stall *, const bobbin_pool *))
{
    if (pool->stalls.search == search->number)
        return;
    pool->stalls.search = search->number;
    LIST_FOR_EACH (link, search->stalls) {
        struct stall *stall = CONTAINER_OF(link, struct stall, link);
        if (belongs(stall, pool))
            search_reach(search, stall);
    }
}

static bobbin_pool *leads_to(const struct stall *stall)
{
    return stall->far_pool ? stall->far_pool : stall->pool;
}

/* A join waits only for work that has started, and that speaks for itself. */
static bool leads_out_of(const struct stall *stall, const bobbin_pool *pool)
{
    const struct frame *root = stall->frame->root ? stall->frame->root : stall->frame;
    return !stall->latch && leads_to(stall) != pool &&
           (stall->worker_of == pool || root->pool == pool);
}

bool find_cycle_of_pools(struct link *stalls, uint64_t search, struct stall *start)
{
    struct search state = search_begin(stalls, search, start);
    for (struct stall *stall = start; stall; stall = stall->next_reached)
        search_pool(&state, leads_to(stall), leads_out_of);
    return state.closes;
}

static bool frame_holds_up(const struct frame *frame, const struct stall *waiter)
{
    if (waiter->latch)
        return frame->within == waiter->latch;
    /* A worker has run all that it can of what its task comes after. Any may hold up the rest. */
    if (waiter->task && waiter->worker_of == waiter->pool && header_is_waiting(waiter->task))
        return frame->pool == waiter->pool;
    if (waiter->task && header_place(waiter->task) != PLACE_HELD)
        return frame->root && frame->root->task == waiter->task;
    if (waiter->group)
        return frame->root && frame->root->group == waiter->group;
    return frame->pool == waiter->pool;
}

/* For a group it may say yes because of another's timer. */
static bool keeps_time_for(const struct stall *holder, const struct stall *waiter)
{
    const struct frame *root = holder->frame->root;
    if (!root || root->keeps_time_for != waiter->pool)
        return false;
    return waiter->task ? header_place(waiter->task) == PLACE_SCHEDULED
                        : waiter->group && timers_scheduled(&waiter->pool->timers) != 0;
}

/* A submitter on a cycle does not stay blocked, so nothing holds it up. */
bool stall_holds_up(const struct stall *holder, const struct stall *waiter)
{
    if (holder == waiter || waiter->room)
        return false;
    if (keeps_time_for(holder, waiter))
        return true;
    const struct frame *frame = holder->frame;
    while (frame && !frame_holds_up(frame, waiter))
        frame = frame->outer;
    return frame != NULL;
}

/* False if there are none. */
static bool search_holders(struct search *search, const struct stall *waiter)
{
    bool found = false;
    if (waiter->task && header_place(waiter->task) == PLACE_QUEUED)
        return false;
    LIST_FOR_EACH (link, search->stalls) {
        struct stall *holder = CONTAINER_OF(link, struct stall, link);
        if (stall_holds_up(holder, waiter)) {
            search_reach(search, holder);
            found = true;
        }
    }
    return found;
}

/* A paused pool is waiting for its user. */
static bool lacks_a_worker(const struct stall *stall)
{
    if (!stall_relies_on_workers(stall) || !all_workers_are_stalled(stall->pool) ||
        !queue_allows_claim(&stall->pool->queue, true))
        return false;
    return stall->task ? header_place(stall->task) <= PLACE_QUEUED
                       : group_unended(stall->group) != 0;
}

static bool is_worker_of(const struct stall *stall, const bobbin_pool *pool)
{
    return stall->worker_of == pool;
}

bool find_cycle_of_threads(struct link *stalls, uint64_t search, struct stall *start)
{
    struct search state = search_begin(stalls, search, start);
    for (struct stall *stall = start; stall; stall = stall->next_reached) {
        stall->is_starving = !search_holders(&state, stall);
        if (!stall->is_starving)
            continue;
        if (!lacks_a_worker(stall))
            return false;
        search_pool(&state, stall->pool, is_worker_of);
    }
    return state.closes;
}
