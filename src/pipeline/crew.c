#include "pipeline/crew.h"

#include "engine/end.h"
#include "engine/settle.h"
#include "parallel/branch.h"
#include "parallel/steal.h"

void crew_begin(struct crew *crew, struct ring *ring, bobbin_pool *pool, unsigned most_helpers,
                bobbin_fn *help, void *arg)
{
    *crew = (struct crew){.ring = ring, .pool = pool};
    /* The ring has more cells than this, and they are larger, so it cannot overflow. */
    size_t size = ((size_t)most_helpers + 1) * sizeof *crew->invitations;
    crew->invitations = most_helpers != 0 ? os_allocate(size) : NULL;
    if (!crew->invitations)
        return;
    crew->most_helpers = most_helpers;
    store_relaxed(&crew->needs_call, true);
    for (size_t index = 0; index <= most_helpers; index++)
        crew->invitations[index] = (bobbin_subtask){.run_ = help, .arg_ = arg};

    branch_begin_here(&crew->host, pool);
    unsigned stripe = crew->host.effects.caller.stripe;
    deque_init(&crew->host.deque, &sharing_own_stripe(&pool->sharing, stripe)->forks,
               crew->host.within);
}

static struct latch *invitation_latch(struct crew *crew, size_t index)
{
    return &shared_fork_of(&crew->invitations[index])->latch;
}

void crew_end(struct crew *crew)
{
    if (!crew->invitations)
        return;
    for (size_t index = 0; index <= crew->most_helpers; index++) {
        if (!latch_is_empty(invitation_latch(crew, index)))
            join_latch(crew->pool, invitation_latch(crew, index));
    }
    branch_end(&crew->host);
    os_free(crew->invitations);
}

/* A helper that has left keeps its invitation for a moment, in which it needs no lock of ours. */
static bobbin_subtask *crew_unused_invitation(struct crew *crew)
{
    for (unsigned turns = 0;; spin_or_nap(&turns)) {
        for (size_t index = 0; index <= crew->most_helpers; index++) {
            if (latch_is_empty(invitation_latch(crew, index)))
                return &crew->invitations[index];
        }
    }
}

static void crew_count_looking(struct crew *crew, int change)
{
    assert(lock_is_held(&crew->lock));
    bump_owned(&crew->looking, (unsigned)change);
    bool needs_call = load_relaxed(&crew->looking) == 0 &&
                      (crew->leader_sleeps || crew->helpers < crew->most_helpers);
    if (needs_call != load_relaxed(&crew->needs_call))
        store_seq_cst(&crew->needs_call, needs_call);
}

static void crew_wake_leader(struct crew *crew)
{
    crew->leader_sleeps = false;
    crew_count_looking(crew, 1);
    event_signal(&crew->leader_wake);
}

static bool crew_is_short(struct crew *crew)
{
    assert(lock_is_held(&crew->lock));
    return load_relaxed(&crew->needs_call) && ring_has_ready(crew->ring);
}

static void crew_invite_and_unlock(struct crew *crew)
{
    crew->helpers++;
    crew_count_looking(crew, 1);
    crew->last_invitation = crew_unused_invitation(crew);
    deque_offer(&crew->host.deque, crew->last_invitation);
    lock_release(&crew->lock);
    sharing_wake_joiners(&crew->pool->sharing, crew->host.within);
    pool_recruit(crew->pool, 1, 1);
}

static void crew_call_and_unlock(struct crew *crew)
{
    bool is_short = crew_is_short(crew);
    if (is_short && !crew->leader_sleeps) {
        crew_invite_and_unlock(crew);
        return;
    }
    if (crew->leader_sleeps && (is_short || crew->helpers == 0))
        crew_wake_leader(crew);
    lock_release(&crew->lock);
}

static OUT_OF_LINE void crew_call(struct crew *crew)
{
    if (!ring_has_ready(crew->ring))
        return;
    lock_acquire(&crew->lock);
    crew_call_and_unlock(crew);
}

ALWAYS_INLINE void crew_call_if_needed(struct crew *crew)
{
    if (UNLIKELY(load_seq_cst(&crew->needs_call)))
        crew_call(crew);
}

void crew_start_looking(struct crew *crew)
{
    lock_acquire(&crew->lock);
    crew_count_looking(crew, 1);
    lock_release(&crew->lock);
}

void crew_stop_looking(struct crew *crew)
{
    lock_acquire(&crew->lock);
    crew_count_looking(crew, -1);
    crew_call_and_unlock(crew);
}

void crew_leave(struct crew *crew)
{
    lock_acquire(&crew->lock);
    crew->helpers--;
    crew_count_looking(crew, -1);
    crew_call_and_unlock(crew);
}

static void crew_withdraw_invitation(struct crew *crew)
{
    if (crew->last_invitation && deque_withdraw(&crew->host.deque, crew->last_invitation)) {
        crew->helpers--;
        crew_count_looking(crew, -1);
    }
    crew->last_invitation = NULL;
}

bool crew_await_call(struct crew *crew)
{
    orphan_dropped_tasks();
    lock_acquire(&crew->lock);
    crew_withdraw_invitation(crew);
    crew->leader_sleeps = true;
    crew_count_looking(crew, -1);
    if (crew_is_short(crew))
        crew_wake_leader(crew);
    while (crew->leader_sleeps && crew->helpers != 0)
        event_wait_unlocking(&crew->leader_wake, &crew->lock, BOBBIN_FOREVER,
                             pool_spin(crew->pool, &this_thread()->join_spin));
    bool was_called = !crew->leader_sleeps;
    lock_release(&crew->lock);
    assert(was_called || ring_is_ending(crew->ring));
    return was_called;
}
