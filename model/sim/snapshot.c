/* Looking at a pool. */
#include "model/sim/workers.h"

const char *sim_failure(const sim *pool)
{
    return pool->failure;
}

sim_thread sim_main(const sim *pool)
{
    return pool->submitter.main;
}

size_t sim_main_backlog(const sim *pool)
{
    return pool->submitter.manual.tasks;
}

size_t sim_threads(const sim *pool, sim_thread *threads, size_t room)
{
    size_t listed = roster_list(&pool->threads, threads, room);
    for (sim_thread *thread = threads; thread < threads + listed; thread++) {
        if (thread->doing != DOING_TASK) {
            thread->until = workers_deadline(pool, thread);
            thread->doing = thread->until == BOBBIN_FOREVER ? DOING_TAKE : DOING_POLL;
        }
    }
    return listed;
}

size_t sim_queue(const sim *pool, sim_task *tasks, size_t room)
{
    return task_queue_list(&pool->queue, tasks, room);
}

figures sim_figures(const sim *pool)
{
    sim_counters counters = sim_get_counters(pool);
    return meter_figures(&pool->meter, &counters, pool->running.cpus);
}
