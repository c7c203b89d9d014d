/* The ways to shut a pool down in the middle of a race. */
#include "race.h"

static void shut_down(actor *self)
{
    BUMP(self->round->shutdowns_begun);
    bobbin_shutdown(self->round->pool);
}

static void show_unstarted(void *count, const bobbin_task *unstarted)
{
    ticket *task = ticket_of(unstarted->arg);
    ticket_expect_waiting(task);
    task->shown_unstarted++;
    bool outer = this_situation()->is_shown_unstarted;
    this_situation()->is_shown_unstarted = true;
    act_in_callback(task, IN_CALLBACK, SALT_UNSTARTED);
    this_situation()->is_shown_unstarted = outer;
    ++*(size_t *)count;
}

static void stop(actor *self)
{
    BUMP(self->round->shutdowns_begun);
    BUMP(self->round->stops_begun);
    size_t shown = 0;
    size_t dropped = bobbin_shutdown_now(self->round->pool, show_unstarted, &shown);
    EXPECT_EQ(dropped, shown);
}

static void drain(actor *self)
{
    EXPECT_OK(bobbin_drain(self->round->pool, BOBBIN_FOREVER));
}

static void drain_impatiently(actor *self)
{
    BUMP(self->round->shutdowns_begun);
    BUMP(self->round->stops_begun);
    int64_t timeout = BOBBIN_US(20) * rng_below(&self->random, 3);
    bobbin_status status = bobbin_drain(self->round->pool, timeout);
    if (status != BOBBIN_TIMEOUT)
        EXPECT_OK(status);
}

void close_pool(actor *self)
{
    static void (*const ways[])(actor *) = {shut_down, stop, drain, drain_impatiently};
    BUMP(self->round->closes_begun);
    ways[rng_below(&self->random, COUNT_OF(ways))](self);
    self->round->closed = true;
}

static void drain_from_inside(actor *self)
{
    EXPECT_STATUS(bobbin_drain(self->round->pool, BOBBIN_FOREVER), BOBBIN_DEADLOCK);
}

void close_from_inside(actor *self)
{
    static void (*const ways[])(actor *) = {shut_down, stop, drain_from_inside};
    if (!self->round->closes_inside)
        return;
    BUMP(self->round->closes_begun);
    ways[rng_below(&self->random, COUNT_OF(ways))](self);
    self->round->closed = true;
}
