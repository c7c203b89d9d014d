/* What the programs call in libc and tests/support/, moved onto the machine by the linker's --wrap.
 */
#include "machine/machine.h"

#include "os/os.h"
#include "support/sync.h"

#include <poll.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

void __wrap_pthread_exit(void *result)
{
    (void)result;
    os_thread_exit();
}

int __wrap_sched_yield(void)
{
    scheduler_step(STEP_YIELD);
    return 0;
}

int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout)
{
    EXPECT(count == 1 && timeout == 0);
    watched->revents = notifier_is_readable(watched->fd) ? POLLIN : 0;
    return watched->revents != 0;
}

int64_t __wrap_monotonic_now(void)
{
    return os_now();
}

/* Now and then a task's work blocks for long, so that what else should run meanwhile shows. */
void __wrap_spin_for(int64_t duration)
{
    scheduler_sleep(NULL, os_now() + (scheduler_choose(8) == 0 ? 10 * REST_HORIZON : duration));
}

void __wrap_latch_raise(latch *counter)
{
    counter->count++;
    os_wake_all(&counter->count);
}

void __wrap_latch_await(latch *counter, unsigned count)
{
    while (counter->count < count)
        scheduler_sleep(&counter->count, BOBBIN_FOREVER);
}

void __wrap_gate_open(gate *door)
{
    __wrap_latch_raise(&door->opened);
}

void __wrap_gate_pass(gate *door)
{
    __wrap_latch_await(&door->opened, 1);
}

static void *outsider_main(void *arg)
{
    outsider *other = arg;
    other->result = other->run(other->arg);
    return NULL;
}

void __wrap_outsider_start(outsider *other, bobbin_fn *run, void *arg)
{
    *other = (outsider){.run = run, .arg = arg};
    other->thread = (pthread_t)thread_start(OUTSIDER_STACK_SIZE, outsider_main, other);
}

int __wrap_outsider_join(outsider *other)
{
    thread_join((simulated_thread *)other->thread);
    return other->result;
}
