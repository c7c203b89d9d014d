#include "parallel/attach.h"

#include "core/deadline.h"
#include "engine/settle.h"
#include "parallel/ranges.h"

#define STAY_AFTER_LOOP BOBBIN_US(18)
#define LOOK_FOR_OTHER_WORK BOBBIN_US(2)
#define SHORTEST_PAUSE BOBBIN_US(1)
#define LONGEST_PAUSE BOBBIN_US(4)
#define PAUSE_WITHOUT_CPU BOBBIN_US(50)

enum {
    POLLS_FOR_NEXT_LOOP = 16,
    /* So that a wide loop ramps up in logarithmic time. */
    RECRUITS_PER_HELPER = 4
};

struct attachment {
    struct worker *worker;
    struct team *team;
    unsigned rank; /* how many were attached before it */
    unsigned slot; /* that it last had */
    bool joins_at_once;
    uint32_t seen, joined; /* states of the team */
    int64_t pause, stays_until, next_look_around;
};

static bool has_no_cpu(const struct attachment *self)
{
    bobbin_pool *pool = self->worker->pool;
    if (self->rank + 1 >= pool->cpus && team_attached(self->team) >= pool->cpus)
        return true;
    return !self->joins_at_once &&
           pool_workers_at_work(pool) + count_estimate(&pool->lifecycle.calls) > pool->cpus;
}

/* One more than there are CPUs for, to see whether the loop blocks; and if it does, all. */
static void recruit_helpers(const struct attachment *self, bool loop_is_slow)
{
    bobbin_pool *pool = self->worker->pool;
    unsigned slots = load_relaxed(&self->team->size) - 1;
    unsigned wanted = loop_is_slow || slots < pool->cpus ? slots : pool->cpus;
    unsigned attached = team_attached(self->team);
    if (attached >= wanted)
        return;
    team_want(self->team, wanted);
    pool_recruit(pool, wanted - attached, RECRUITS_PER_HELPER);
}

static void help_with_loop(struct attachment *self, uint32_t state, bool naps)
{
    self->joined = state;
    cpu_prefetch((char *)self->team + LINE_SIZE / 2);
    unsigned slot = team_join(self->team, state, self->slot);
    self->joins_at_once = false;
    if (slot == 0)
        return;
    self->slot = slot;
    recruit_helpers(self, naps);
    self->joins_at_once = loop_help(self->worker, true, self->team, state, slot);
    self->pause = SHORTEST_PAUSE;
    self->stays_until = os_stopwatch() + STAY_AFTER_LOOP;
}

static bool has_other_work(const struct attachment *self)
{
    bobbin_pool *pool = self->worker->pool;
    return !pool_takes_shared_work(pool) || queue_has_work(&pool->queue) ||
           sharing_has_work(&pool->sharing, self->team);
}

static bool should_leave(struct attachment *self, bool loops_are_coming)
{
    int64_t now = os_stopwatch();
    if (loops_are_coming && team_attached(self->team) == 1)
        self->stays_until = now + STAY_AFTER_LOOP;
    if (now < self->next_look_around)
        return false;
    self->next_look_around = now + LOOK_FOR_OTHER_WORK;
    return now >= self->stays_until || has_other_work(self);
}

static void pause_for_next_loop(struct attachment *self, bool naps)
{
    if (naps) {
        pool_nap(self->worker->pool, PAUSE_WITHOUT_CPU);
    } else if (self->joins_at_once) {
        for (unsigned polls = 0; polls < POLLS_FOR_NEXT_LOOP; polls++) {
            uint32_t state = team_state(self->team);
            if (phase_of(state) == PHASE_OPEN && state != self->joined)
                return;
            cpu_relax();
        }
    } else {
        spin_quietly(self->pause);
        self->pause = time_earlier(2 * self->pause, LONGEST_PAUSE);
    }
}

/* A loop that opened just now may have counted on this worker. */
static void detach(const struct attachment *self)
{
    unsigned attached = team_detach(self->team);
    uint32_t state = team_state(self->team);
    if (phase_of(state) == PHASE_OPEN && state != self->joined)
        team_want(self->team, attached);
}

void serve_team(struct worker *worker, struct team *team)
{
    unsigned rank = team_attach(team);
    struct attachment self = {.worker = worker,
                              .team = team,
                              .rank = rank,
                              .slot = rank + 1,
                              .joins_at_once = true,
                              .pause = SHORTEST_PAUSE,
                              .stays_until = os_stopwatch() + STAY_AFTER_LOOP};
    idle_become_free(&worker->pool->idle, worker);
    pool_ensure_searcher(worker->pool);
    for (bool has_paused = false;; has_paused = true) {
        uint32_t state = team_state(team);
        bool naps = has_no_cpu(&self);
        if (phase_of(state) == PHASE_OPEN && state != self.joined &&
            (state == self.seen || (self.joins_at_once && !naps)))
            help_with_loop(&self, state, naps);
        bool loops_are_coming = epoch_of(state) != epoch_of(self.seen);
        self.seen = state;
        /* Leaving a loop untried for another, it could go back and forth and help with neither. */
        if ((has_paused || self.joined == state) && should_leave(&self, loops_are_coming))
            break;
        pause_for_next_loop(&self, naps);
    }
    detach(&self);
}
