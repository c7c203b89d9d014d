/* The sums from which a pool's figures come. */
#ifndef MODEL_SIM_METER_H
#define MODEL_SIM_METER_H

#include "model/event.h"
#include "model/figures.h"
#include "model/histogram.h"

/* Zeroed, it has measured nothing. Its sums of nanoseconds would outgrow an integer. */
typedef struct {
    double elapsed, thread_time, busy_time, queue_time;
    double thread_time_to_now; /* with the idle tail, which counts if a command submits again */
    double wait, response;
    double backlog_time, spare_cpu_time; /* both only while tasks are queued */
    size_t longest_queue, most_running;
    uint64_t waited, finished;
    histogram waits;
} sim_meter;

/* A pool between two events. */
typedef struct {
    size_t threads, active, queued, spare_cpus;
    bool has_work; /* now, or to come */
} meter_sample;

void meter_add_wait(sim_meter *meter, int64_t wait);
void meter_add_response(sim_meter *meter, int64_t response);
void meter_add_span(sim_meter *meter, int64_t from, int64_t until, const meter_sample *pool);

/* `cpus` is 0 if each thread has its own. */
figures meter_figures(const sim_meter *meter, const sim_counters *counters, unsigned cpus);

#endif
