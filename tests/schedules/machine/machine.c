/* What differs from one run's machine to the next, and the parts of src/os/ that only describe it.
 */
#include "machine/machine.h"

#include "os/os.h"

static struct machine {
    void (*program)(void *);
    unsigned cpus;
    bool wakes_spuriously;
    uint64_t fence_calls_left; /* before a sandbox forbids them */
    bool fence_refused;
    shortage lack;
    bool has_refused;
} machine;

static void boot(void *arg)
{
    const uint64_t fence_calls[] = {FOR_GOOD, FOR_GOOD, 0, scheduler_choose(8)};
    machine.fence_calls_left = fence_calls[scheduler_choose(4)];
    /* With one, the library never spins. */
    machine.cpus = 1 + scheduler_choose(3);
    machine.wakes_spuriously = scheduler_choose(2) == 0;
    thread_become(machine.program, arg);
}

uint64_t machine_run(uint64_t seed, shortage lack, void (*program)(void *), void *arg)
{
    machine = (struct machine){.program = program, .lack = lack};
    uint64_t digest = scheduler_run(seed, boot, arg);
    threads_expect_joined();
    descriptors_expect_closed();
    memory_expect_freed();
    statics_restore();
    return digest;
}

void machine_set_shortage(shortage lack)
{
    machine.lack = lack;
}

void machine_keep_fence_mode(void)
{
    if (machine.fence_calls_left > 0)
        machine.fence_calls_left = FOR_GOOD;
}

bool machine_has_refused(void)
{
    return machine.has_refused;
}

bool machine_refuses(resource kind)
{
    scheduler_step(STEP_ACT);
    if (kind != machine.lack.kind || machine.lack.refusals == 0)
        return false;
    if (machine.lack.grants > 0) {
        machine.lack.grants--;
        return false;
    }
    machine.lack.refusals--;
    return machine.has_refused = true;
}

bool machine_wakes_spuriously(void)
{
    return machine.wakes_spuriously && scheduler_choose(4) == 0;
}

int64_t os_now(void)
{
    scheduler_step(STEP_READ);
    return scheduler_now();
}

int64_t os_stopwatch(void)
{
    return os_now();
}

bool os_heavy_fence(void)
{
    scheduler_step(STEP_ACT);
    if (machine.fence_calls_left == 0)
        machine.fence_refused = true;
    else
        machine.fence_calls_left--;
    return !machine.fence_refused;
}

bool os_heavy_fence_works(void)
{
    scheduler_step(STEP_READ);
    return !machine.fence_refused;
}

void os_heavy_fence_check(void)
{
    os_heavy_fence();
}

unsigned bobbin_cpu_count(void)
{
    return machine.cpus;
}

bool os_cpu_exists(int cpu)
{
    return (unsigned)cpu < machine.cpus;
}

struct os_attributes {
    size_t stack_size;
};

struct os_attributes *os_attributes_capture(const bobbin_config *config)
{
    struct os_attributes *attributes = os_allocate(sizeof *attributes);
    if (attributes)
        attributes->stack_size = config->stack_size ? config->stack_size : OS_DEFAULT_STACK_SIZE;
    return attributes;
}

void os_attributes_free(struct os_attributes *attributes)
{
    os_free(attributes);
}

unsigned os_attributes_cpus(const struct os_attributes *attributes)
{
    memory_check(attributes, sizeof *attributes);
    return machine.cpus;
}

size_t os_attributes_stack_size(const struct os_attributes *attributes)
{
    memory_check(attributes, sizeof *attributes);
    return attributes->stack_size;
}

void os_attributes_adopt(const struct os_attributes *attributes, bool timer_thread)
{
    (void)timer_thread;
    scheduler_step(STEP_ACT);
    memory_check(attributes, sizeof *attributes);
}

void os_name_thread(const char *name, const char *suffix)
{
    memory_check(name, 1);
    memory_check(suffix, 1);
}

const char *os_trusted_setting(const char *name)
{
    (void)name;
    return NULL;
}

/* Registering a handler takes memory. */
bool os_watch_forks(void)
{
    return !machine_refuses(MEMORY);
}

unsigned os_process_generation(void)
{
    return 0;
}

struct os_usage os_thread_usage(void)
{
    return (struct os_usage){.cpu_time = os_now()};
}
