/* Acting from inside tasks, callbacks and hooks, and on a neighbouring pool.
 *
 * A race must not deadlock by its own fault. So tasks of the last generation, and their callbacks,
 * wait for nothing, and anyone may wait for them. The rest of what may be waited for depends on
 * what is further down the thread's stack. */
#include "race.h"

enum {
    /* What a hook does may call more hooks. */
    MOST_HOOK_ACTS = 6,
    GUESTS_ARE_BARRED = 1 << 16
};

static _Thread_local situation current;

situation *this_situation(void)
{
    return &current;
}

bool may_wait_for_tasks(const race *round)
{
    return !current.must_not_wait && (round->is_downstream || !current.is_downstream);
}

bool is_on_timer_thread(void)
{
    return !current.is_outsider && bobbin_worker_index() < 0;
}

bool wait_may_be_refused(void)
{
    return is_on_timer_thread() || current.is_shown_unstarted;
}

void act_inside(actor *self)
{
    if (!one_in(&self->random, self->round->plan.acting_odds))
        return;
    situation outer = current;
    current.being_submitted = NULL;
    current.host = NULL;
    current.depth++;
    current.is_downstream |= self->round->is_downstream;
    act(self);
    current = outer;
}

void act_in_callback(const ticket *task, place where, unsigned salt)
{
    if (task->generation != LAST_GENERATION)
        act_inside(&(actor){task->round, {task->seed + salt}, where, LAST_GENERATION});
}

void act_in_hook(race *round, place where, bool may_wait)
{
    unsigned earlier = round->hooks_act ? BUMP(round->hook_acts) : MOST_HOOK_ACTS;
    if (earlier >= MOST_HOOK_ACTS)
        return;
    bool outer = current.must_not_wait;
    current.must_not_wait |= !may_wait;
    act_inside(&(actor){round, {round->seed + earlier}, where, LAST_GENERATION});
    current.must_not_wait = outer;
}

static bool let_guest_in(race *host)
{
    unsigned guests = PEEK(host->guests);
    while (guests < GUESTS_ARE_BARRED) {
        if (atomic_compare_exchange_weak_explicit(&host->guests, &guests, guests + 1,
                                                  memory_order_relaxed, memory_order_relaxed))
            return true;
    }
    return false;
}

void visit_neighbour(actor *self)
{
    race *host = self->round->neighbour;
    if (!let_guest_in(host))
        return;
    place where = self->where == IN_OUTSIDER ? IN_OUTSIDER : IN_GUEST;
    current.host = host;
    act(&(actor){host, {rng_next(&self->random)}, where, self->generation});
    current.host = NULL;
    latch_raise(&host->guests_gone);
}

void bar_guests(race *round)
{
    unsigned guests = atomic_fetch_or(&round->guests, GUESTS_ARE_BARRED) % GUESTS_ARE_BARRED;
    latch_await(&round->guests_gone, guests);
}
