#include "cores.h"

#include <stddef.h>

/* A core may run this far ahead of the earliest, which saves most switches. It is well below the
 * time that anything takes to reach another core. */
static const picoseconds LEAD = NS(4);

/* Some programs take a time of 0 to mean none. */
#define BOOT_TIME US(1000000)

static struct core cores[MAX_CORES] = {{.time = BOOT_TIME, .idle = BOOT_TIME}};
static unsigned core_count = 1;

struct core *running = cores;
picoseconds turn_ends = NEVER;

/* Every started core but the running one, earliest first. */
static struct core *heap[MAX_CORES];

static unsigned heap_size(void)
{
    return core_count - 1;
}

static void put(struct core *core, unsigned place)
{
    heap[place] = core;
    core->place = place;
}

static void sift_up(struct core *core, unsigned place)
{
    for (; place > 0 && core->time < heap[(place - 1) / 2]->time; place = (place - 1) / 2)
        put(heap[(place - 1) / 2], place);
    put(core, place);
    turn_ends = heap[0]->time + LEAD;
}

static void sift_down(struct core *core, unsigned place)
{
    for (unsigned child = 2 * place + 1; child < heap_size(); child = 2 * place + 1) {
        child += child + 1 < heap_size() && heap[child + 1]->time < heap[child]->time;
        if (core->time <= heap[child]->time)
            break;
        put(heap[child], place);
        place = child;
    }
    put(core, place);
    turn_ends = heap[0]->time + LEAD;
}

void run_earliest(void)
{
    struct core *previous = running;
    running = heap[0];
    sift_down(previous, 0);
    context_switch(&previous->context, &running->context);
}

struct core *core_unused(void)
{
    return core_count < MAX_CORES ? &cores[core_count] : NULL;
}

void core_start(picoseconds time)
{
    struct core *core = &cores[core_count];
    core->number = core_count++;
    core->time = core->idle = time;
    sift_up(core, heap_size() - 1);
}

void core_sleep(picoseconds until)
{
    if (until >= NEVER && turn_ends >= NEVER)
        host_fail("deadlock: every thread is asleep, with no timeout");
    running->asleep = true;
    running->fell_asleep = running->time;
    running->time = until < NEVER ? until : NEVER;
    await_turn();
    running->asleep = false;
    running->idle += running->time - running->fell_asleep;
}

void core_wake(struct core *core, picoseconds time)
{
    if (time < core->time) {
        core->time = time;
        sift_up(core, core->place);
    }
}

void interrupt_others(void)
{
    await_turn();
    picoseconds sending = 0;
    /* From the leaves up, so that what lies below each core is a heap already. */
    for (unsigned place = heap_size(); place-- > 0;) {
        struct core *core = heap[place];
        if (!core->asleep) {
            core->time += COST.interrupt;
            sending += COST.interrupt_sent;
            sift_down(core, place);
        }
    }
    /* One interrupt's time for them to arrive, and one for them to be handled. */
    spend(sending + 2 * COST.interrupt);
}

picoseconds core_cpu_time(const struct core *core)
{
    return (core->asleep ? core->fell_asleep : core->time) - core->idle;
}

picoseconds total_cpu_time(void)
{
    picoseconds total = 0;
    for (unsigned i = 0; i < core_count; i++)
        total += core_cpu_time(&cores[i]);
    return total;
}

void machine_compute(picoseconds duration)
{
    spend(duration);
}

picoseconds machine_time(void)
{
    return running->time;
}
