#include "sharing/deque.h"

#include "os/cpu.h"

/* A heavy fence stops every running thread, so it is for a forker that really is stuck. */
#define ANSWER_TIMEOUT BOBBIN_US(20)
#define SLOW_ANSWER BOBBIN_US(2)

enum {
    /* Where asking takes long, this many are shared before anyone does. */
    SHARED_AHEAD = 4
};

_Static_assert(sizeof(struct shared_fork) <= sizeof(((bobbin_subtask *)0)->reserved_),
               "a subtask has room for what the library keeps in it");

struct shared_fork *shared_fork_of(bobbin_subtask *subtask)
{
    return (struct shared_fork *)(void *)subtask->reserved_;
}

void fork_stripe_init(struct fork_stripe *stripe)
{
    list_init(&stripe->deques);
    fork_stripe_set_waits_for(stripe, NO_STRIPE);
}

void deque_init(struct deque *deque, struct fork_stripe *stripe, struct latch *within)
{
    *deque =
        (struct deque){.stripe = stripe, .within = within, .depth = within ? within->depth : 0};
    list_init(&deque->shared);
}

/* Makes bobbin_should_fork count again. No subtask has this address. */
static void forks_recount(struct bobbin_fork_stack_ *forks)
{
    BOBBIN_STORE_(&forks->enough, (bobbin_subtask *)(void *)forks);
}

void forks_reset(struct bobbin_fork_stack_ *forks)
{
    BOBBIN_STORE_(&forks->newest, NULL);
    BOBBIN_STORE_(&forks->requested, FORKS_REQUESTED);
    forks_recount(forks);
}

/* parallel.h cannot declare it atomic, as C++ compiles that too. */
static ALWAYS_INLINE ATOMIC(unsigned) * forks_flag(struct bobbin_fork_stack_ *forks)
{
    return (ATOMIC(unsigned) *)&forks->requested;
}

/* The release pairs with the acquire in deque_request. A program's sanitizer need not hear of it,
 * as it saw each fork published. */
ALWAYS_INLINE bool forks_confirm(struct bobbin_fork_stack_ *forks)
{
    unsigned flag = BOBBIN_LOAD_(&forks->requested);
    return flag == FORKS_TO_CONFIRM &&
           CAS(forks_flag(forks), &flag, FORKS_TO_CONFIRM, memory_order_release);
}

ALWAYS_INLINE bool forks_confirm_pop(struct bobbin_fork_stack_ *forks, bobbin_subtask *subtask)
{
    if (BOBBIN_LOAD_(&forks->newest) != subtask)
        return false;
    BOBBIN_STORE_(&forks->newest, subtask->older_);
    if (forks_confirm(forks))
        return true;
    BOBBIN_STORE_(&forks->newest, subtask);
    return false;
}

/* The acquire pairs with the release in bobbin_fork. A pop needs none: it uncovers only a fork that
 * saw no request, and so came before the thief's fence or exchange. */
static void deque_import(struct deque *deque, struct bobbin_fork_stack_ *forks)
{
    assert(lock_is_held(&deque->stripe->lock));
    bobbin_subtask *newest = load_published(&forks->newest);
    struct link *successor = &deque->shared;
    for (bobbin_subtask *subtask = newest; subtask != deque->imported; subtask = subtask->older_) {
        struct shared_fork *fork = shared_fork_of(subtask);
        fork->fp_mode = deque->fp_mode;
        list_insert_before(successor, &fork->link);
        successor = &fork->link;
        bump_owned(&deque->shared_count, 1);
    }
    deque->imported = newest;
    deque->stack = NULL;
    deque->request = 0;
}

static void deque_remove_fork(struct deque *deque, struct shared_fork *fork)
{
    if (deque->shared.next == &fork->link)
        deque->depth++;
    list_remove(&fork->link);
    fork->link.next = NULL;
    store_relaxed(&deque->shared_count, load_relaxed(&deque->shared_count) - 1);
}

static void deque_set_listed(struct deque *deque, bool listed)
{
    if (listed && !deque->in_stripe.next) {
        list_append(&deque->stripe->deques, &deque->in_stripe);
    } else if (!listed && deque->in_stripe.next) {
        list_remove(&deque->in_stripe);
        deque->in_stripe.next = NULL;
    }
}

/* Sequentially consistent for workers/idle.h. */
static void show_if_changed(ATOMIC(bool) * shown, bool value)
{
    if (load_relaxed(shown) != value)
        store_seq_cst(shown, value);
}

static const struct deque *first_with_shared_forks(struct fork_stripe *stripe)
{
    LIST_FOR_EACH (link, &stripe->deques) {
        assert(link);
        const struct deque *deque = CONTAINER_OF(link, struct deque, in_stripe);
        if (!list_is_empty(&deque->shared))
            return deque;
    }
    return NULL;
}

static void fork_stripe_unlock(struct fork_stripe *stripe)
{
    const struct deque *first = first_with_shared_forks(stripe);
    if (first && load_relaxed(&stripe->depth) != first->depth)
        store_relaxed(&stripe->depth, first->depth);
    show_if_changed(&stripe->has_shared, first != NULL);
    show_if_changed(&stripe->has_deques, !list_is_empty(&stripe->deques));
    lock_release(&stripe->lock);
}

static void deque_take_stack(struct deque *deque, struct bobbin_fork_stack_ *forks)
{
    deque_import(deque, forks);
    deque->imported = NULL;
    forks_reset(forks);
}

bool deque_share(struct deque *deque, struct bobbin_fork_stack_ *forks, bobbin_subtask *subtask,
                 bool *stolen, bool thieves_sleep)
{
    lock_acquire(&deque->stripe->lock);
    bool had_none = list_is_empty(&deque->shared);
    struct fork_stripe *stripe = deque->stripe;
    if (deque->request != 0)
        stripe->answers_slowly =
            os_stopwatch() - load_relaxed(&stripe->requested_at) >= SLOW_ANSWER;
    deque->fp_mode = os_fp_get();
    deque_take_stack(deque, forks);
    if (subtask) {
        *stolen = !shared_fork_of(subtask)->link.next;
        if (!*stolen)
            deque_remove_fork(deque, shared_fork_of(subtask));
    }
    size_t shared = load_relaxed(&deque->shared_count);
    if (shared >= (thieves_sleep || stripe->answers_slowly ? SHARED_AHEAD : 1)) {
        deque->stack = forks;
        BOBBIN_STORE_(&forks->requested, os_heavy_fence_works() ? FORKS_PRIVATE : FORKS_TO_CONFIRM);
    }
    deque_set_listed(deque, shared != 0);
    fork_stripe_unlock(deque->stripe);
    return had_none && shared != 0;
}

void deque_suspend(struct deque *deque, struct bobbin_fork_stack_ *forks)
{
    lock_acquire(&deque->stripe->lock);
    deque_take_stack(deque, forks);
    deque_set_listed(deque, !list_is_empty(&deque->shared));
    fork_stripe_unlock(deque->stripe);
}

void deque_offer(struct deque *deque, bobbin_subtask *subtask)
{
    subtask->older_ = NULL;
    deque->fp_mode = os_fp_get();
    deque_suspend(deque, &(struct bobbin_fork_stack_){.newest = subtask});
}

bool deque_withdraw(struct deque *deque, bobbin_subtask *subtask)
{
    lock_acquire(&deque->stripe->lock);
    bool is_unstolen = shared_fork_of(subtask)->link.next != NULL;
    if (is_unstolen)
        deque_remove_fork(deque, shared_fork_of(subtask));
    deque_set_listed(deque, !list_is_empty(&deque->shared));
    fork_stripe_unlock(deque->stripe);
    return is_unstolen;
}

bool deque_has_fewer_than(struct deque *deque, struct bobbin_fork_stack_ *forks, size_t enough)
{
    size_t waiting = deque ? load_relaxed(&deque->shared_count) : 0;
    bobbin_subtask *newest = BOBBIN_LOAD_(&forks->newest);
    for (const bobbin_subtask *fork = newest; fork && waiting < enough; fork = fork->older_)
        waiting++;
    if (waiting < enough)
        return true;
    /* Thieves undo this, but they cannot reach a forker that keeps nothing private. */
    BOBBIN_STORE_(&forks->enough, newest);
    BOBBIN_LIGHT_FENCE_();
    if (BOBBIN_LOAD_(&forks->requested) != FORKS_PRIVATE && !forks_confirm(forks))
        forks_recount(forks);
    return false;
}

ALWAYS_INLINE bool fork_stripe_has_work(struct fork_stripe *stripe)
{
    return load_seq_cst(&stripe->has_deques);
}

/* For a thief that knows the forker will see the request before it relies on another pop. */
static void deque_seize_stack(struct deque *deque)
{
    /* The forker may have overwritten an earlier recount just before the request showed. */
    forks_recount(deque->stack);
    deque_import(deque, deque->stack);
}

ALWAYS_INLINE unsigned fork_stripe_depth(struct fork_stripe *stripe)
{
    return load_relaxed(&stripe->has_shared) ? load_relaxed(&stripe->depth) : UINT_MAX;
}

static void deque_request(struct deque *deque)
{
    if (exchange_acquire(forks_flag(deque->stack), FORKS_REQUESTED) == FORKS_TO_CONFIRM) {
        deque_seize_stack(deque);
        return;
    }
    deque->request = ++deque->stripe->requests;
    store_relaxed(&deque->stripe->requested_at, os_stopwatch());
}

static struct stolen_fork deque_steal(struct deque *deque)
{
    bobbin_subtask *subtask = CONTAINER_OF(deque->shared.next, bobbin_subtask, reserved_);
    struct shared_fork *fork = shared_fork_of(subtask);
    deque_remove_fork(deque, fork);
    fork->latch = (struct latch){.depth = deque->depth, .parent = deque->within};
    latch_enter(&fork->latch);
    if (list_is_empty(&deque->shared) && deque->stack)
        deque_request(deque);
    if (deque->stack)
        forks_recount(deque->stack);
    else if (list_is_empty(&deque->shared))
        deque_set_listed(deque, false);
    return (struct stolen_fork){subtask, deque, !list_is_empty(&deque->shared)};
}

struct steal {
    const struct latch *ancestor;
    uint64_t fenced;     /* the last request that came before the thief's fence */
    uint64_t unanswered; /* the last that it has come across since */
};

static struct stolen_fork steal_and_unlock(struct fork_stripe *stripe, struct steal *steal)
{
    struct stolen_fork stolen = {0};
    steal->unanswered = 0;
    for (struct link *link = stripe->deques.next; link != &stripe->deques && !stolen.subtask;) {
        struct deque *deque = CONTAINER_OF(link, struct deque, in_stripe);
        link = link->next;
        assert(list_is_empty(&deque->shared) == (deque->request != 0));
        if (!latch_is_below(deque->within, steal->ancestor))
            continue;
        if (deque->request > steal->fenced) {
            steal->unanswered = stripe->requests;
            continue;
        }
        /* If the fence has just been forbidden, the request alone makes the forker share, later. */
        if (deque->request != 0 && os_heavy_fence_works())
            deque_seize_stack(deque);
        if (list_is_empty(&deque->shared))
            deque_set_listed(deque, false);
        else
            stolen = deque_steal(deque);
    }
    fork_stripe_unlock(stripe);
    return stolen;
}

/* Of those who find the request overdue, only one acts on it. */
static bool request_is_overdue(struct fork_stripe *stripe)
{
    int64_t requested_at = load_relaxed(&stripe->requested_at);
    int64_t now = os_stopwatch();
    return now - requested_at >= ANSWER_TIMEOUT &&
           cas_relaxed(&stripe->requested_at, &requested_at, now);
}

void fork_stripe_await_answer(struct fork_stripe *stripe)
{
    int64_t limit = load_relaxed(&stripe->requested_at) + ANSWER_TIMEOUT;
    while (load_relaxed(&stripe->has_deques) && !load_relaxed(&stripe->has_shared) &&
           os_stopwatch() < limit)
        cpu_relax();
}

struct stolen_fork fork_stripe_steal(struct fork_stripe *stripe, const struct latch *ancestor,
                                     bool thorough)
{
    struct steal steal = {.ancestor = ancestor};
    bool fences = thorough;
    if (!thorough && !load_relaxed(&stripe->has_shared)) {
        fences = request_is_overdue(stripe);
        if (!fences)
            return (struct stolen_fork){0};
    }
    if (fences)
        lock_acquire(&stripe->lock);
    else if (lock_seems_held(&stripe->lock) || !lock_try(&stripe->lock))
        return (struct stolen_fork){0};

    for (;; fences = thorough) {
        struct stolen_fork stolen = steal_and_unlock(stripe, &steal);
        if (stolen.subtask || steal.unanswered == 0 || !fences)
            return stolen;
        os_heavy_fence();
        steal.fenced = steal.unanswered;
        lock_acquire(&stripe->lock);
    }
}
