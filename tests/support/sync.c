#include "support/sync.h"

#include "support/process.h"
#include "support/test.h"

#include <sched.h>
#include <time.h>

void latch_raise(latch *counter)
{
    atomic_fetch_add(&counter->count, 1);
    word_wake_all(&counter->count);
}

void latch_await(latch *counter, unsigned count)
{
    for (unsigned seen = latch_count(counter); seen < count; seen = latch_count(counter))
        word_wait(&counter->count, seen);
}

unsigned latch_count(latch *counter)
{
    return atomic_load(&counter->count);
}

void gate_open(gate *door)
{
    latch_raise(&door->opened);
}

void gate_pass(gate *door)
{
    latch_await(&door->opened, 1);
}

bool gate_is_open(gate *door)
{
    return latch_count(&door->opened) > 0;
}

int64_t monotonic_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return BOBBIN_SEC(now.tv_sec) + now.tv_nsec;
}

void spin_for(int64_t duration)
{
    int64_t until = monotonic_now() + duration;
    while (monotonic_now() < until)
        continue;
}

void await_again(source_site site, int64_t began)
{
    int64_t waited = monotonic_now() - began;
    if (waited > BOBBIN_SEC(TEST_DEADLINE_SECONDS) / 2)
        fail_at(site, " never came true");
    if (waited < BOBBIN_US(200))
        sched_yield();
    else
        thread_nap(BOBBIN_US(100));
}

static void *outsider_main(void *arg)
{
    outsider *other = arg;
    other->id = thread_id();
    other->result = other->run(other->arg);
    other->returned = true;
    return NULL;
}

void outsider_start(outsider *other, bobbin_fn *run, void *arg)
{
    *other = (outsider){.run = run, .arg = arg};
    EXPECT_EQ(pthread_create(&other->thread, NULL, outsider_main, other), 0);
}

void outsider_start_blocked(outsider *other, bobbin_fn *run, void *arg)
{
    outsider_start(other, run, arg);
    AWAIT(other->returned || (other->id != 0 && thread_is_asleep(other->id)));
    if (other->returned)
        FAIL("a call that should block returned %d", outsider_join(other));
}

int outsider_join(outsider *other)
{
    EXPECT_EQ(pthread_join(other->thread, NULL), 0);
    return other->result;
}
