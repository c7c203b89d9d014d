#include "parallel/steal.h"

#include "core/random.h"
#include "engine/end.h"
#include "engine/settle.h"
#include "engine/stall.h"
#include "parallel/attach.h"
#include "parallel/branch.h"
#include "parallel/ranges.h"

#define LOOK_FURTHER_AFTER BOBBIN_US(2)

enum {
    /* So that a wide recursion ramps up in logarithmic time. */
    RECRUITS_PER_THIEF = 2,
    MOST_HOPS = 8,
    CANDIDATES = 16
};

static void run_stolen_fork(struct worker *worker, bool is_idle, struct stolen_fork stolen)
{
    bobbin_pool *pool = worker->pool;
    /* The forker's frame lasts until it has joined this fork. */
    const struct frame *forker = CONTAINER_OF(stolen.from, struct frame, deque);
    struct shared_fork *fork = shared_fork_of(stolen.subtask);
    struct theft theft;
    worker->last_shared = SHARED_FORK;
    latch_set_helper(&fork->latch, worker->caller.stripe);
    theft_begin(&theft, worker, is_idle, forker->root, &fork->latch, fork->fp_mode);
    /* Only for speed: theft_begin has seen to one more searcher. */
    if (stolen.leaves_more && is_idle && idle_parked(&pool->idle) != 0 && pool_has_idle_cpu(pool))
        pool_recruit(pool, RECRUITS_PER_THIEF, RECRUITS_PER_THIEF);
    fork->result = stolen.subtask->run_(stolen.subtask->arg_);
    theft_end(&theft, worker);
    latch_leave(&fork->latch);
}

static struct stolen_fork steal_fork(bobbin_pool *pool, struct fork_stripe *stripe,
                                     const struct latch *ancestor, bool thorough)
{
    if (!fork_stripe_has_work(stripe))
        return (struct stolen_fork){0};
    if (thorough && pool_may_spin(pool))
        fork_stripe_await_answer(stripe);
    return fork_stripe_steal(stripe, ancestor, thorough);
}

static bool steal_from_stripe(struct worker *worker, struct sharing_stripe *stripe, bool thorough)
{
    for (struct team *team = teams_first(&stripe->teams); team; team = team->next) {
        if (team_has_work(team)) {
            serve_team(worker, team);
            worker->last_shared = SHARED_LOOP;
            return true;
        }
    }
    struct stolen_fork stolen = steal_fork(worker->pool, &stripe->forks, NULL, thorough);
    if (stolen.subtask)
        run_stolen_fork(worker, true, stolen);
    return stolen.subtask != NULL;
}

static unsigned stripe_after(const struct sharing *sharing, unsigned index)
{
    return index + 1 < sharing->stripe_count ? index + 1 : 0;
}

/* Of a few stripes from `first` on, the one with the largest fork. Each steal ends in a join that
 * may have to wait, so a few large ones cost less than many small ones. */
static unsigned choose_victim(struct sharing *sharing, unsigned first)
{
    unsigned count = sharing->stripe_count < CANDIDATES ? sharing->stripe_count : CANDIDATES;
    for (unsigned seen = 0, index = first; seen < count; seen++) {
        cpu_prefetch(&sharing->stripes[index]);
        index = stripe_after(sharing, index);
    }
    unsigned victim = first;
    for (unsigned seen = 0, index = first, least = UINT_MAX; seen < count; seen++) {
        unsigned depth = fork_stripe_depth(&sharing->stripes[index].forks);
        if (depth < least) {
            least = depth;
            victim = index;
        }
        index = stripe_after(sharing, index);
    }
    return victim;
}

bool steal_when_idle(struct worker *worker, bool thorough)
{
    struct sharing *sharing = &worker->pool->sharing;
    unsigned count = sharing_stripes(sharing);
    if (count == 0 || !pool_takes_shared_work(worker->pool))
        return false;
    unsigned index = choose_victim(sharing, random_below(&worker->taker.random, count));
    for (unsigned tried = 0; tried < count; tried++, index = stripe_after(sharing, index)) {
        if (steal_from_stripe(worker, &sharing->stripes[index], thorough))
            return true;
    }
    return false;
}

/* Work that a waiter has taken, and has yet to do. */
struct job {
    struct stolen_fork fork;
    struct team *team;
    uint32_t state;
    unsigned slot;
};

static bool find_job_in(bobbin_pool *pool, unsigned index, const struct latch *latch, bool thorough,
                        struct job *job)
{
    struct sharing_stripe *stripe = &pool->sharing.stripes[index];
    job->fork = steal_fork(pool, &stripe->forks, latch, thorough);
    if (job->fork.subtask)
        return true;
    for (job->team = teams_first(&stripe->teams); job->team; job->team = job->team->next) {
        job->state = team_state(job->team);
        job->slot =
            phase_of(job->state) == PHASE_OPEN ? team_join_below(job->team, job->state, latch) : 0;
        if (job->slot != 0)
            return true;
    }
    return false;
}

/* What is below a latch is most likely with the thread that it waits for, or if that one is waiting
 * too, with the next. */
static bool find_job_with_helpers(bobbin_pool *pool, struct latch *latch, struct job *job)
{
    struct sharing *sharing = &pool->sharing;
    unsigned index = latch_helper(latch);
    for (unsigned hops = 0; hops < MOST_HOPS && index < sharing->stripe_count; hops++) {
        if (find_job_in(pool, index, latch, false, job))
            return true;
        index = fork_stripe_waits_for(&sharing->stripes[index].forks);
    }
    return false;
}

static bool spin_for_job(struct worker *worker, struct latch *latch, struct job *job)
{
    struct sharing *sharing = &worker->pool->sharing;
    struct spin_state *spin = pool_spin(worker->pool, &this_thread()->join_spin);
    if (!spin_is_worthwhile(spin))
        return false;
    struct fork_stripe *own = &sharing->stripes[worker->caller.stripe].forks;
    unsigned other = random_below(&worker->taker.random, sharing->stripe_count);
    bool found = false;
    int64_t start = os_stopwatch();
    int64_t elapsed = 0;
    fork_stripe_set_waits_for(own, latch_helper(latch));
    while (elapsed < SPIN_LIMIT && !latch_is_empty(latch)) {
        other = stripe_after(sharing, other);
        found =
            find_job_with_helpers(worker->pool, latch, job) ||
            (elapsed >= LOOK_FURTHER_AFTER && find_job_in(worker->pool, other, latch, false, job));
        if (found)
            break;
        cpu_relax();
        elapsed = os_stopwatch() - start;
    }
    fork_stripe_set_waits_for(own, NO_STRIPE);
    spin_learn(spin, elapsed < SPIN_LIMIT);
    return found;
}

static bool sleep_unless_job(struct worker *worker, struct latch *latch, struct job *job)
{
    struct sharing *sharing = &worker->pool->sharing;
    bool found = false;
    orphan_dropped_tasks();
    sharing_count_sleeper(sharing, true);
    latch_clear_news(latch);
    for (unsigned index = 0; index < sharing->stripe_count && !found; index++)
        found = find_job_in(worker->pool, index, latch, true, job);
    if (!found)
        stall_on_latch(worker->pool, latch);
    sharing_count_sleeper(sharing, false);
    return found;
}

static void help_until_empty(struct worker *worker, struct latch *latch)
{
    while (!latch_is_empty(latch)) {
        struct job job;
        if (!spin_for_job(worker, latch, &job) &&
            (latch_is_empty(latch) || !sleep_unless_job(worker, latch, &job)))
            continue;
        if (job.fork.subtask)
            run_stolen_fork(worker, false, job.fork);
        else
            loop_help(worker, false, job.team, job.state, job.slot);
    }
}

static bool latch_has_emptied(void *latch)
{
    return latch_is_empty(latch);
}

void join_latch(bobbin_pool *pool, struct latch *latch)
{
    struct worker *worker = own_worker(pool);
    if (worker) {
        help_until_empty(worker, latch);
        return;
    }
    if (spin_until(pool_spin(pool, &this_thread()->join_spin), latch_has_emptied, latch))
        return;
    orphan_dropped_tasks();
    while (!latch_is_empty(latch)) {
        latch_clear_news(latch);
        stall_on_latch(pool, latch);
    }
}
