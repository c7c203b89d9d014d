#include "model/sim/meter.h"

#include "model/text.h"

void meter_add_wait(sim_meter *meter, int64_t wait)
{
    meter->wait += (double)wait;
    meter->waited += wait > 0;
    histogram_add(&meter->waits, wait);
}

void meter_add_response(sim_meter *meter, int64_t response)
{
    meter->response += (double)response;
    meter->finished++;
}

static void add_backlog(sim_meter *meter, double span, const meter_sample *pool)
{
    meter->queue_time += span * (double)pool->queued;
    meter->backlog_time += span;
    meter->spare_cpu_time += span * (double)pool->spare_cpus;
    if (pool->queued > meter->longest_queue)
        meter->longest_queue = pool->queued;
}

void meter_add_span(sim_meter *meter, int64_t from, int64_t until, const meter_sample *pool)
{
    double span = (double)(until - from);
    meter->thread_time_to_now += span * (double)pool->threads;
    if (!pool->has_work)
        return;
    meter->elapsed = (double)until;
    meter->thread_time = meter->thread_time_to_now;
    meter->busy_time += span * (double)pool->active;
    if (pool->active > meter->most_running)
        meter->most_running = pool->active;
    if (pool->queued > 0)
        add_backlog(meter, span, pool);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double percentile_s(const sim_meter *meter, double share)
{
    return seconds_of((double)histogram_percentile(&meter->waits, share));
}

figures meter_figures(const sim_meter *meter, const sim_counters *counters, unsigned cpus)
{
    double started = (double)meter->waits.count;
    double turned_away = (double)(counters->rejected + counters->discarded);
    return (figures){
        .utilization = ratio(meter->busy_time, meter->thread_time),
        .wait_probability = ratio((double)meter->waited, started),
        .reject_probability = ratio(turned_away, (double)counters->submitted),
        .mean_queue_length = ratio(meter->queue_time, meter->elapsed),
        .longest_queue = (double)meter->longest_queue,
        .mean_running = ratio(meter->busy_time, meter->elapsed),
        .most_running = (double)meter->most_running,
        .spare_cpu = ratio(meter->spare_cpu_time, meter->backlog_time * cpus),
        .mean_wait_s = seconds_of(ratio(meter->wait, started)),
        .mean_response_s = seconds_of(ratio(meter->response, (double)meter->finished)),
        .p50_wait_s = percentile_s(meter, 0.5),
        .p99_wait_s = percentile_s(meter, 0.99),
        .max_wait_s = percentile_s(meter, 1),
        .elapsed_s = seconds_of(meter->elapsed),
        .throughput = ratio((double)meter->finished, seconds_of(meter->elapsed)),
    };
}
