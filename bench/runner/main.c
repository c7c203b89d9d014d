/* A runner: one contender's pool, kept alive between workloads.
 *
 * A request is `WORKLOAD TASKS [STEPS]`, and its answer one line of `metric=value` pairs. Requests
 * come a line at a time on standard input, or as the arguments. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_THREADS = 2,
    DEFAULT_STEPS = 500,
    MAX_WORDS = 3,
    MAX_LINE = 256
};

static const char USAGE[] =
    "usage: [-t THREADS] [-v VARIANT] [-r REPEATS] [WORKLOAD TASKS [STEPS]]";

static const struct {
    const char *name;
    workload_fn *run;
} WORKLOADS[] = {
    {"submit", run_submit},
    {"submit4", run_submit4},
    {"submit32", run_submit32},
    {"work", run_work},
    {"spawn", run_spawn},
    {"wave", run_wave},
    {"chain", run_chain},
    {"blocking", run_blocking},
    {"roundtrip", run_roundtrip},
    {"busy", run_busy},
    {"trickle", run_trickle},
    {"lifecycle", run_lifecycle},
    {"cancel", run_cancel},
    {"overload", run_overload},
    {"timers", run_timers},
    {"lateness", run_lateness},
    {"group", run_group},
    {"serial-group", run_serial_group},
    {"cache-line", run_cache_line},
    {"fib", run_fib},
    {"fib-cutoff", run_fib_cutoff},
    {"treesum", run_treesum},
    {"treesum-cutoff", run_treesum_cutoff},
    {"queens", run_queens},
    {"unbalanced", run_unbalanced},
    {"mergesort", run_mergesort},
    {"loop", run_loop},
    {"loop64k", run_loop64k},
    {"skewed", run_skewed},
    {"matmul", run_matmul},
    {"few-long", run_few_long},
    {"mixed", run_mixed},
    {"nested", run_nested},
    {"reduce", run_reduce},
    {"pipeline", run_pipeline},
    {"fft32", run_fft32},
    {"fft128", run_fft128},
    {"fft512", run_fft512},
};

static workload_fn *find_workload(const char *name)
{
    for (size_t i = 0; i < sizeof WORKLOADS / sizeof *WORKLOADS; i++)
        if (strcmp(WORKLOADS[i].name, name) == 0)
            return WORKLOADS[i].run;
    fail("no such workload");
}

void report(const char *metric, double value)
{
    printf("%s=%.3f ", metric, value);
}

static void answer(char *const *words, int count, unsigned threads)
{
    require(count >= 2 && count <= MAX_WORDS, USAGE);
    const struct request request = {
        .tasks = parse_count(words[1]),
        .steps = count == MAX_WORDS ? parse_count(words[2]) : DEFAULT_STEPS,
        .threads = threads,
    };
    find_workload(words[0])(&request);
    require(putchar('\n') != EOF && fflush(stdout) == 0, "cannot write the answer");
}

static void serve(unsigned threads)
{
    char line[MAX_LINE];
    while (fgets(line, sizeof line, stdin)) {
        char *words[MAX_WORDS + 1];
        int count = 0;
        for (char *rest = line; rest && count <= MAX_WORDS; count++)
            words[count] = strsep(&rest, " \n");
        answer(words, count - (*words[count - 1] == '\0'), threads);
    }
}

struct options {
    unsigned threads, repeats;
    const char *variant;
};

static struct options parse_options(int argc, char **argv)
{
    struct options options = {.threads = DEFAULT_THREADS, .repeats = 1};
    for (;;) {
        switch (getopt(argc, argv, "t:v:r:")) {
        case 't':
            options.threads = parse_count(optarg);
            break;
        case 'v':
            options.variant = optarg;
            break;
        case 'r':
            options.repeats = parse_count(optarg);
            break;
        case -1:
            return options;
        default:
            fail(USAGE);
        }
    }
}

int main(int argc, char **argv)
{
    const struct options options = parse_options(argc, argv);
    choose_contender_variant(options.variant);
    if (contender.start)
        contender.start(options.threads);
    if (optind == argc)
        serve(options.threads);
    else
        for (unsigned i = 0; i < options.repeats; i++)
            answer(argv + optind, argc - optind, options.threads);
    if (contender.stop)
        contender.stop();
    return EXIT_SUCCESS;
}
