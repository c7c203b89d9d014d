/* Measuring and tracing, switched and read in the middle of a race. */
#include "race.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void switch_timing(actor *self)
{
    bool on = self->round->observed && !one_in(&self->random, 3);
    round_grants(self->round, bobbin_measure(self->round->pool, on));
}

void switch_tracing(actor *self)
{
    bobbin_pool *pool = self->round->pool;
    if (!self->round->observed) {
        EXPECT_STATUS(bobbin_trace_stop(pool), BOBBIN_EMPTY);
    } else if (one_in(&self->random, 3)) {
        bobbin_status status = bobbin_trace_stop(pool);
        if (status != BOBBIN_EMPTY)
            round_grants(self->round, status);
    } else {
        bobbin_status status =
            bobbin_trace_start(pool, "/dev/null", 1 + rng_below(&self->random, 200));
        if (status == BOBBIN_SHUTDOWN)
            EXPECT(PEEK(self->round->closes_begun) > 0);
        else if (status == BOBBIN_INVALID)
            EXPECT(round_is_short(self->round) && errno == EMFILE);
        else if (status != BOBBIN_BUSY)
            round_grants(self->round, status);
    }
}

static void expect_no_fall(const bobbin_histogram *before, const bobbin_histogram *after)
{
    EXPECT(after->sum >= before->sum && after->longest >= before->longest);
    for (size_t bucket = 0; bucket < BOBBIN_HISTOGRAM_BUCKETS; bucket++)
        EXPECT(after->buckets[bucket] >= before->buckets[bucket]);
}

void read_metrics(actor *self)
{
    bobbin_metrics before;
    bobbin_metrics after;
    EXPECT_OK(bobbin_get_metrics(self->round->pool, &before));
    EXPECT_OK(bobbin_get_metrics(self->round->pool, &after));
    expect_no_fall(&before.wait, &after.wait);
    expect_no_fall(&before.run, &after.run);
    EXPECT(after.busy_seconds >= before.busy_seconds && before.busy_seconds >= 0);
    EXPECT(after.thread_seconds >= before.thread_seconds);
    EXPECT(after.utilization >= 0 && after.utilization <= 1);
    EXPECT(self->round->observed || after.run.count == 0);
}

void read_workers(actor *self)
{
    bobbin_worker_info workers[MOST_WORKERS];
    size_t count = bobbin_get_workers(self->round->pool, workers, COUNT_OF(workers));
    EXPECT(count <= MOST_WORKERS);
    for (size_t i = 0; i < count; i++) {
        EXPECT(i == 0 || workers[i].index > workers[i - 1].index);
        EXPECT(workers[i].busy_for >= 0);
        EXPECT(workers[i].busy || (workers[i].busy_for == 0 && !workers[i].run));
    }
}

void read_prometheus(actor *self)
{
    char *text = NULL;
    if (round_grants(self->round, bobbin_prometheus(&self->round->pool, 1, &text)))
        EXPECT(strstr(text, "\nbobbin_task_run_seconds_count{") != NULL);
    else
        EXPECT(text == NULL);
    free(text);
}
