/* Round trips on a machine that has other work. A thread that gives up its CPU there, or spins it
 * away, may not get it back for a time slice. Those rare waits are the cost, so figures are means.
 */
#include "cpus.h"
#include "workload.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

static const int64_t PACED_GAP_NS = 200000;

/* Neither field carries other data, so relaxed order is enough. */
static struct {
    alignas(ISOLATED) atomic_bool wanted;
    atomic_size_t running;
} hogs;

static void *hog(void *unused)
{
    atomic_fetch_add_explicit(&hogs.running, 1, memory_order_relaxed);
    while (atomic_load_explicit(&hogs.wanted, memory_order_relaxed))
        continue;
    return unused;
}

/* Returns once all are running. */
static pthread_t *start_hogs(size_t count)
{
    pthread_t *threads = allocate(count, sizeof *threads);
    atomic_store(&hogs.running, 0);
    atomic_store(&hogs.wanted, true);
    for (size_t i = 0; i < count; i++)
        start_pinned(&threads[i], i, hog, NULL);
    while (atomic_load(&hogs.running) < count)
        sleep_until(now() + PACED_GAP_NS);
    return threads;
}

static void stop_hogs(pthread_t *threads, size_t count)
{
    atomic_store(&hogs.wanted, false);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

struct chain {
    alignas(ISOLATED) uint64_t value;
    size_t steps;
};

static int extend_chain(void *arg)
{
    struct chain *chain = arg;
    chain->value = churn(chain->value, chain->steps);
    return 0;
}

/* Sleeps for `gap` before each trip, and does not count that. */
static double mean_trip_us(const struct request *request, int64_t gap)
{
    struct chain chain = {.value = 1, .steps = request->steps};
    struct producer producer;
    open_producer(&producer, extend_chain);
    int64_t elapsed = 0;
    for (size_t trip = 0; trip < request->tasks; trip++) {
        if (gap > 0)
            sleep_until(now() + gap);
        const int64_t start = now();
        contender.call(&producer, &chain);
        elapsed += now() - start;
    }
    require(chain.value == churn(1, request->tasks * request->steps),
            "a wait returned before its task had run");
    close_producer(&producer);
    return (double)elapsed / (double)request->tasks / NS_PER_US;
}

void run_busy(const struct request *request)
{
    require(contender.call != NULL, "this contender cannot wait for one task");
    const size_t cpus = count_cpus();
    pthread_t *threads = start_hogs(cpus);
    report("us", mean_trip_us(request, 0));
    report("paced_us", mean_trip_us(request, PACED_GAP_NS));
    stop_hogs(threads, cpus);
}
