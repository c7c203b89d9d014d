/* Sleeping in a race, and hearing of a cancellation meanwhile. */
#include "race.h"

#include <sched.h>

typedef struct {
    race *round;
    unsigned begun, finished;
} alarm_calls;

static void hear_of_cancel(void *arg)
{
    alarm_calls *calls = arg;
    calls->begun++;
    sched_yield();
    BUMP(calls->round->cancels_being_heard);
    act_in_hook(calls->round, IN_CALLBACK, false);
    atomic_fetch_sub_explicit(&calls->round->cancels_being_heard, 1, memory_order_relaxed);
    calls->finished++;
}

void doze(actor *self)
{
    alarm_calls calls = {.round = self->round};
    bool listens = self->where == IN_TASK && one_in(&self->random, 2);
    if (listens)
        bobbin_on_cancel(hear_of_cancel, &calls);
    if (bobbin_sleep(draw_duration(self->round, &self->random)) == BOBBIN_CANCELLED)
        EXPECT(bobbin_cancelled());
    if (listens)
        bobbin_on_cancel(NULL, NULL);
    EXPECT_EQ(calls.finished, calls.begun);
    EXPECT(calls.begun <= bobbin_cancelled());
}
