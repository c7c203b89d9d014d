/* What can be set, and what each parameter is now. */
#include "model/parameters.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* Each is in the order of its enum. */
static const char *const presets[] = {"fixed", "cached", "single", "stealing", NULL};
static const char *const switches[] = {"off", "on", NULL};
static const char *const policies[] = {"block",   "abort",          "caller-runs",
                                       "discard", "discard-oldest", NULL};
static const char *const orders[] = {"fifo", "lifo", "priority", "any", NULL};
static const char *const growths[] = {"queue-first", "threads-first", NULL};
static const char *const wakes[] = {"longest-idle", "most-recent", NULL};
static const char *const distributions[] = {"fixed", "exponential", "uniform", "lognormal", NULL};

static const parameter parameters[PARAMETER_COUNT] = {
    [PARAMETER_PRESET] = {"preset", "NAME", "start from one of the library's presets", SCOPE_POOL,
                          presets},
    [PARAMETER_CORE] = {"core", "N", "below this many threads, each task starts one",
                        SCOPE_LIVE_POOL, NULL},
    [PARAMETER_MAX] = {"max", "N", "the most threads, or unbounded", SCOPE_LIVE_POOL, NULL},
    [PARAMETER_QUEUE] = {"queue", "N", "places in the queue, or unbounded; 0 is a hand-off",
                         SCOPE_LIVE_POOL, NULL},
    [PARAMETER_KEEP_ALIVE] = {"keep-alive", "TIME",
                              "how long a thread above core may idle, or forever", SCOPE_LIVE_POOL,
                              NULL},
    [PARAMETER_CORE_TIMEOUT] = {"core-timeout", NULL, "core threads time out too", SCOPE_LIVE_POOL,
                                switches},
    [PARAMETER_POLICY] = {"policy", "NAME", "what a saturated pool does", SCOPE_LIVE_POOL,
                          policies},
    [PARAMETER_ORDER] = {"order", "NAME", "which queued task is next", SCOPE_POOL, orders},
    [PARAMETER_GROWTH] = {"growth", "NAME", "when threads above core start", SCOPE_LIVE_POOL,
                          growths},
    [PARAMETER_WAKE] = {"wake", "NAME", "which idle thread gets a task, as in Java or as in Bobbin",
                        SCOPE_LIVE_POOL, wakes},
    [PARAMETER_PRESTART] = {"prestart", NULL, "start the core threads before any task", SCOPE_POOL,
                            switches},
    [PARAMETER_BURST] = {"burst", "N", "tasks that arrive together", SCOPE_LOAD, NULL},
    [PARAMETER_EVERY] = {"every", "TIME",
                         "repeat the burst this often, until there have been enough tasks",
                         SCOPE_LOAD, NULL},
    [PARAMETER_RATE] = {"rate", "N", "in place of bursts, random (Poisson) arrivals a second",
                        SCOPE_LOAD, NULL},
    [PARAMETER_TASKS] = {"tasks", "N", "tasks in all; otherwise one burst, or 100,000 at a rate",
                         SCOPE_LOAD, NULL},
    [PARAMETER_DURATION] = {"duration", "TIME", "the length of every task", SCOPE_LOAD, NULL},
    [PARAMETER_SERVICE] = {"service", "TIME", "in place of a duration, the mean of random lengths",
                           SCOPE_LOAD, NULL},
    [PARAMETER_DISTRIBUTION] = {"distribution", "NAME",
                                "how lengths vary, by default exponentially for a service time",
                                SCOPE_LOAD, distributions},
    [PARAMETER_VARIATION] = {"variation", "X",
                             "for lognormal lengths, standard deviation over mean [1]", SCOPE_LOAD,
                             NULL},
    [PARAMETER_PRIORITIES] = {"priorities", "N",
                              "under priority order, each task draws one of this many [3]",
                              SCOPE_LOAD, NULL},
    [PARAMETER_SEED] = {"seed", "N", "the same seed gives the same run [1]", SCOPE_LOAD, NULL},
};

parameter_id parameter_id_of(const char *name)
{
    parameter_id id = 0;
    while (id < PARAMETER_COUNT && strcmp(name, parameters[id].name) != 0)
        id++;
    return id;
}

const parameter *parameter_at(size_t index)
{
    return index < PARAMETER_COUNT ? &parameters[index] : NULL;
}

const parameter *parameter_named(const char *name)
{
    return parameter_at(parameter_id_of(name));
}

static word count_text(uint64_t count)
{
    return word_of("%" PRIu64, count);
}

static word limit_text(uint64_t limit, uint64_t unbounded)
{
    return limit == unbounded ? word_of("unbounded") : count_text(limit);
}

static word choice_text(parameter_id id, unsigned index)
{
    return word_of("%s", parameters[id].choices[index]);
}

static word text_if(bool applies, word text)
{
    return applies ? text : (word){""};
}

word settings_get(const settings *all, const char *name)
{
    const bobbin_config *pool = &all->pool;
    const workload *load = &all->load;
    parameter_id id = parameter_id_of(name);
    switch (id) {
    case PARAMETER_CORE:
        return count_text(pool->core_threads);
    case PARAMETER_MAX:
        return limit_text(pool->max_threads, UINT_MAX);
    case PARAMETER_QUEUE:
        return limit_text(pool->queue_capacity, BOBBIN_UNBOUNDED);
    case PARAMETER_KEEP_ALIVE:
        return pool->keep_alive == BOBBIN_FOREVER ? word_of("forever")
                                                  : format_exact_time(pool->keep_alive, all->style);
    case PARAMETER_CORE_TIMEOUT:
        return choice_text(id, pool->core_timeout);
    case PARAMETER_POLICY:
        return choice_text(id, pool->policy);
    case PARAMETER_ORDER:
        return choice_text(id, pool->order);
    case PARAMETER_GROWTH:
        return choice_text(id, pool->growth);
    case PARAMETER_WAKE:
        return choice_text(id, all->wake);
    case PARAMETER_PRESTART:
        return choice_text(id, all->prestart);
    case PARAMETER_BURST:
        return text_if(load->rate == 0, count_text(load->burst));
    case PARAMETER_EVERY:
        return text_if(load->rate == 0, format_exact_time(load->every, all->style));
    case PARAMETER_RATE:
        return text_if(load->rate > 0, word_of("%.15g", load->rate));
    case PARAMETER_TASKS:
        return text_if(load->tasks > 0, count_text(load->tasks));
    case PARAMETER_SERVICE:
        return format_exact_time(load->service, all->style);
    case PARAMETER_DISTRIBUTION:
        return choice_text(id, load->distribution);
    case PARAMETER_VARIATION:
        return word_of("%.15g", load->variation);
    case PARAMETER_PRIORITIES:
        return count_text(load->priorities);
    case PARAMETER_SEED:
        return count_text(load->seed);
    case PARAMETER_PRESET:
    case PARAMETER_DURATION:
    case PARAMETER_COUNT:
        break;
    }
    return (word){""};
}
