/* Virtual time: finding what happens next, and making it happen. */
#include "model/sim/submitter.h"
#include "model/sim/workers.h"

typedef struct {
    int64_t at;
    void (*happen)(sim *pool);
} step;

/* Only if it is strictly earlier, so that the order of the calls breaks ties. */
static void consider(step *next, int64_t at, void (*happen)(sim *pool))
{
    if (at < next->at)
        *next = (step){at, happen};
}

static step next_step(const sim *pool)
{
    step next = {BOBBIN_FOREVER, NULL};
    if (pool->failure)
        return next;
    const sim_thread *idle = roster_longest_idle(&pool->threads);
    if (pool->running.cpus > 0)
        consider(&next, running_phase_due(&pool->running, pool->now), workers_change_phase);
    consider(&next, running_finish_due(&pool->running), workers_finish);
    consider(&next, pool->submitter.main.until, submitter_finish);
    if (idle)
        consider(&next, workers_deadline(pool, idle), workers_time_out);
    consider(&next, submitter_due(pool), submitter_submit);
    return next;
}

static void move_to(sim *pool, int64_t time)
{
    meter_sample sample = {.threads = pool->threads.count,
                           .active = running_count(&pool->running),
                           .queued = pool->queue.tasks,
                           .spare_cpus = running_spare_cpus(&pool->running)};
    sample.has_work = sample.active > 0 || pool->submitter.main.doing != DOING_NOTHING ||
                      pool->submitter.upcoming.at != BOBBIN_FOREVER;
    meter_add_span(&pool->meter, pool->now, time, &sample);
    running_pass_time(&pool->running, time - pool->now);
    pool->now = time;
    state_check_horizon(pool, time);
}

int64_t sim_now(const sim *pool)
{
    return pool->now;
}

int64_t sim_next_time(const sim *pool)
{
    return next_step(pool).at;
}

bool sim_play(sim *pool, int64_t time, uint64_t steps)
{
    for (step next = next_step(pool); next.happen && next.at <= time; next = next_step(pool)) {
        if (steps-- == 0)
            return true;
        move_to(pool, next.at);
        next.happen(pool);
    }
    return false;
}

void sim_advance(sim *pool, int64_t time)
{
    sim_play(pool, time, UINT64_MAX);
    if (time > pool->now && !pool->failure)
        move_to(pool, time);
}

void sim_run_until_idle(sim *pool)
{
    sim_play(pool, BOBBIN_FOREVER, UINT64_MAX);
}
