/* Writing a model: a small program that the checker runs under many schedules. Any data race, use
 * after free, leak, deadlock or false CHECK fails it. */
#ifndef WEAK_MEMORY_MODEL_H
#define WEAK_MEMORY_MODEL_H

#include "checker/checker.h"
#include "os/os.h"
#include "support/test.h"

#include <bobbin/group.h>
#include <bobbin/task.h>

#define CHECK(condition) ((condition) ? (void)0 : checker_fail(#condition, THIS_SITE))

/* For the operating system's own state, which is no business of the race detector. */
#define UNCHECKED __attribute__((no_sanitize("thread"), noinline))

/* `fault` is NULL, or Relacy's name for what the checker must find. */
void model_run(const char *name, void (*body)(void), unsigned schedules, const char *fault);

#define FAULTY_MODEL(name, schedules, fault)              \
    static void model_##name(void);                       \
    TEST(name)                                            \
    {                                                     \
        model_run(#name, model_##name, schedules, fault); \
    }                                                     \
    static void model_##name(void)

#define MODEL(name, schedules) FAULTY_MODEL(name, schedules, NULL)

/* There can be four threads in all, a pool's included. */
os_thread model_start(void *(*entry)(void *), void *arg);

/* Runs the library's destructor, as exit() would. */
void model_exit(void);

/* These hold for the rest of the run. The first sets BOBBIN_TRACE. */
void model_ask_for_traces(void);
void model_forbid_heavy_fence(void);
void model_become_forked_child(void);

static inline bool either(void)
{
    return checker_choose(2) != 0;
}

/* A gate orders nothing, so it cannot hide a missing ordering. Start from zero. */
static inline void gate_open(os_word *gate)
{
    store_relaxed(gate, 1);
    os_wake_all(gate);
}

static inline void gate_pass(os_word *gate)
{
    while (!load_relaxed(gate))
        os_wait(gate, 0, BOBBIN_FOREVER);
}

/* Lets other threads get a random way ahead. */
static inline void dawdle(void)
{
    for (unsigned turns = (1U << checker_choose(7)) - 1; turns != 0; turns--)
        checker_yield();
}

/* The handshake of workers/idle.h. One thread makes work visible and then reads a count of parked
 * workers, while another counts itself and then looks for the work. One must see the other. */
void check_parker_is_seen_or_sees(void (*make_work)(void), bool (*finds_work)(void));

static inline bobbin_pool *pool_from(bobbin_config config)
{
    bobbin_pool *pool;
    CHECK(bobbin_create(&pool, &config) == BOBBIN_OK);
    return pool;
}

static inline bobbin_future *submitted(bobbin_pool *pool, bobbin_task task)
{
    bobbin_future *future;
    CHECK(bobbin_submit(pool, &task, &future) == BOBBIN_OK);
    return future;
}

/* Waits for the future, and releases it. */
static inline bobbin_status outcome_of(bobbin_future *future)
{
    bobbin_status status = bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
    bobbin_future_release(future);
    return status;
}

/* A task whose argument is a plain int. */
static inline int increment(void *counter)
{
    ++*(int *)counter;
    return 0;
}

/* Tasks whose argument is a gate. */
static inline int pass_gate(void *gate)
{
    gate_pass(gate);
    return 0;
}

static inline int open_gate(void *gate)
{
    gate_open(gate);
    return 0;
}

static inline bobbin_config in_any_of_the_orders(bobbin_config config)
{
    const bobbin_order orders[] = {BOBBIN_FIFO,      BOBBIN_ANY_ORDER, BOBBIN_FIFO,
                                   BOBBIN_ANY_ORDER, BOBBIN_LIFO,      BOBBIN_PRIORITY};
    config.order = orders[checker_choose(COUNT_OF(orders))];
    return config;
}

/* Its workers are anywhere between starting, spinning and sleeping. */
static inline bobbin_pool *warm_pool(bobbin_config config)
{
    bobbin_pool *pool = pool_from(config);
    CHECK(bobbin_prestart(pool, config.core_threads) == BOBBIN_OK);
    for (unsigned rounds = checker_choose(3); rounds != 0; rounds--)
        CHECK(bobbin_invoke(pool, increment, &(int){0}, NULL) == BOBBIN_OK);
    dawdle();
    return pool;
}

#endif
