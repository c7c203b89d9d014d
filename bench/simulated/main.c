/* A simulated runner: one workload, on a pool with a thread for each simulated core. Its answer is
 * one line, `metric=value`. */
#include "patterns.h"
#include "pieces.h"
#include "workload.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <unistd.h>

enum {
    TIMED_ROUNDS = 2,
    IDLE_WARM_UPS = 8,
    IDLE_PERIODS = 40,
    IDLE_PERIOD_NS = 2000000,
    MAX_GRAIN_NS = 1000000
};

static const char USAGE[] = "usage: [-v VARIANT] WORKLOAD CORES GRAIN_NS";

static size_t cores;

/* The share of all cores' time that goes into the pieces. */
static void measure_use(pattern_fn *pattern)
{
    const size_t count = PIECES_PER_CORE * cores;
    pattern(count, cores); /* starts the threads */
    pieces_await(count);
    const picoseconds start = pieces_clock();
    picoseconds useful = 0;
    for (int round = 0; round < TIMED_ROUNDS; round++) {
        pattern(count, cores);
        useful += pieces_await(count);
    }
    const picoseconds available = (pieces_clock() - start) * (picoseconds)cores;
    printf("percent=%.3f\n", 100 * (double)useful / (double)available);
}

/* Returns the CPU time beyond that of the pieces, with a rest after each burst of them. */
static picoseconds overhead_of_bursts(void (*burst)(void), size_t count, int periods)
{
    const int64_t before = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    picoseconds useful = 0;
    for (int period = 0; period < periods; period++) {
        burst();
        sleep_until(now() + IDLE_PERIOD_NS);
        useful += pieces_await(count);
    }
    return NS(read_clock(CLOCK_PROCESS_CPUTIME_ID) - before) - useful;
}

/* What a pool that is nearly idle burns for each burst, once all its threads have started. */
static void measure_idling(pattern_fn *warm_up, void (*burst)(void), size_t count)
{
    warm_up(PIECES_PER_CORE * cores, cores);
    pieces_await(PIECES_PER_CORE * cores);
    overhead_of_bursts(burst, count, IDLE_WARM_UPS);
    const picoseconds overhead = overhead_of_bursts(burst, count, IDLE_PERIODS);
    printf("cpu_us=%.3f\n", (double)overhead / IDLE_PERIODS / US(1));
}

static struct producer trickle;

static void one_task(void)
{
    contender.submit(&trickle, (void *)1);
}

static void one_loop(void)
{
    as_loop(SHORT_LOOP_PIECES_PER_CORE * cores, cores);
}

static void measure_idle_tasks(pattern_fn *warm_up)
{
    open_producer(&trickle, run_piece);
    measure_idling(warm_up, one_task, 1);
    close_producer(&trickle);
}

static void measure_idle_loops(pattern_fn *warm_up)
{
    measure_idling(warm_up, one_loop, SHORT_LOOP_PIECES_PER_CORE * cores);
}

static const struct workload {
    const char *name;
    void (*measure)(pattern_fn *pattern);
    pattern_fn *pattern;
} WORKLOADS[] = {
    {"flat", measure_use, as_flat},
    {"producers", measure_use, as_producers},
    {"spawn", measure_use, as_spawn},
    {"group", measure_use, as_group},
    {"requests", measure_use, as_requests},
    {"strands", measure_use, as_strands},
    {"graph", measure_use, as_graph},
    {"built-graph", measure_use, as_built_graph},
    {"fork", measure_use, as_fork},
    {"loop", measure_use, as_loop},
    {"loops", measure_use, as_loops},
    {"idle-tasks", measure_idle_tasks, as_flat},
    {"idle-loops", measure_idle_loops, as_loop},
};

static void *run_workload(void *name)
{
    for (size_t i = 0; i < sizeof WORKLOADS / sizeof *WORKLOADS; i++) {
        if (strcmp(WORKLOADS[i].name, name) == 0) {
            contender.start((unsigned)cores);
            WORKLOADS[i].measure(WORKLOADS[i].pattern);
            contender.stop();
            return NULL;
        }
    }
    fail("no such workload");
}

/* A pool may hash addresses, so a run repeats exactly only if they do. Where a sandbox refuses
 * this, such a pool's figures vary a little. */
static void restart_with_fixed_addresses(char **argv)
{
    const int previous = personality(ADDR_NO_RANDOMIZE);
    if (previous != -1 && !(previous & ADDR_NO_RANDOMIZE))
        require(execv("/proc/self/exe", argv) == 0, "cannot restart");
}

int main(int argc, char **argv)
{
    restart_with_fixed_addresses(argv);
    const char *variant = NULL;
    for (int option; (option = getopt(argc, argv, "v:")) != -1; variant = optarg)
        require(option == 'v', USAGE);
    require(argc - optind == 3, USAGE);
    char **words = argv + optind;
    cores = parse_count(words[1]);
    require(cores <= MACHINE_MAX_CPUS, "there can be at most 256 cores");
    const unsigned grain_ns = parse_count(words[2]);
    require(grain_ns <= MAX_GRAIN_NS, "a grain is at most 1000000 ns");
    machine_set_cpus((unsigned)cores);
    pieces_make(PIECES_PER_CORE * cores, NS(grain_ns));
    choose_contender_variant(variant);

    /* On a thread, as where this one's stack lies in its cache lines depends on the environment. */
    pthread_t thread;
    require(pthread_create(&thread, NULL, run_workload, words[0]) == 0, "cannot start a thread");
    pthread_join(thread, NULL);
    require(fflush(stdout) == 0, "cannot write the answer");
    return EXIT_SUCCESS;
}
