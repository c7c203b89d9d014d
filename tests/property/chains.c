/* Chains of calls that nest although the program has no recursion, in a pool of their own. Each
 * would overflow that pool's small stacks. */
#include "race.h"

enum {
    SMALL_STACK = 32 << 10,
    LONGEST_CHAIN = 200
};

typedef struct {
    const race *round;
    bobbin_pool *pool;
    unsigned length, reached;
    bobbin_future *futures[LONGEST_CHAIN];
} chain;

static int await_next(void *arg)
{
    chain *links = arg;
    if (++links->reached < links->length)
        round_grants(links->round, bobbin_invoke(links->pool, await_next, links, NULL));
    return 0;
}

static void cancel_next(void *arg, bobbin_status status, int result)
{
    chain *links = arg;
    EXPECT(status == BOBBIN_CANCELLED && result == 0);
    if (links->reached < links->length)
        EXPECT_OK(bobbin_future_cancel(links->futures[links->reached++]));
}

static void release_next(void *arg)
{
    chain *links = arg;
    if (links->reached < links->length)
        bobbin_future_release(links->futures[links->reached++]);
}

/* It runs on the pool's only worker, so they stay queued. */
static void submit_links(chain *links, bobbin_task link)
{
    unsigned count = 0;
    while (count < links->length &&
           round_grants(links->round, bobbin_submit(links->pool, &link, &links->futures[count])))
        count++;
    links->length = count;
}

static int cancel_in_a_chain(void *arg)
{
    chain *links = arg;
    submit_links(links, (bobbin_task){task_nothing, links, .done = cancel_next});
    cancel_next(links, BOBBIN_CANCELLED, 0);
    for (unsigned i = 0; i < links->length; i++)
        bobbin_future_release(links->futures[i]);
    return 0;
}

static int release_in_a_chain(void *arg)
{
    chain *links = arg;
    submit_links(links, (bobbin_task){task_nothing, links, .release = release_next});
    for (unsigned i = 0; i < links->length; i++)
        EXPECT_OK(bobbin_future_wait(links->futures[i], BOBBIN_FOREVER, NULL));
    release_next(links);
    return 0;
}

void run_a_chain(actor *self)
{
    static bobbin_fn *const kinds[] = {await_next, cancel_in_a_chain, release_in_a_chain};
    chain links = {.round = self->round, .length = 1 + rng_below(&self->random, LONGEST_CHAIN)};
    bobbin_config config = bobbin_config_single();
    config.order = self->round->config.order;
    config.stack_size = SMALL_STACK;
    if (!round_grants(self->round, bobbin_create(&links.pool, &config)))
        return;
    bobbin_fn *first = kinds[rng_below(&self->random, COUNT_OF(kinds))];
    round_grants(self->round, bobbin_invoke(links.pool, first, &links, NULL));
    bobbin_destroy(links.pool);
    EXPECT(links.reached == links.length || round_is_short(self->round));
}
