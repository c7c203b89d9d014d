#include "probe/probe.h"

#include "core/deadline.h"

/* Pairs with the release in probes_switch: whoever finds it observing also finds the gauges. */
static unsigned probes_look(struct probes *probes)
{
    return load_acquire(&probes->observing);
}

const char *probes_keep_name(struct probes *probes, const char *name)
{
    return probes_look(probes) ? names_intern(&probes->gauges->names, name) : NULL;
}

static void trace_append(struct probes *probes, const struct trace_event *event)
{
    lock_acquire(&probes->lock);
    struct trace_buffer *trace = probes->trace;
    /* What began before the trace did belongs to an earlier one. */
    if (trace && event->at >= trace->began) {
        if (trace->length < trace->capacity)
            trace->events[trace->length++] = *event;
        else
            trace->lost++;
    }
    lock_release(&probes->lock);
}

static struct trace_event event_for(const struct entry *task, enum trace_event_kind kind)
{
    struct trace_event event = {.kind = (uint8_t)kind};
    const bobbin_future *header = task ? entry_header(task) : NULL;
    if (task)
        event.priority = header ? header->priority : task->priority;
    if (header && (header->parts & HAS_DETAILS)) {
        /* The name of a task that was submitted unobserved may be gone. */
        event.name = header->parts & HAS_KEPT_NAME ? header_details(header)->name : NULL;
        event.ready_at = header_details(header)->ready_at;
    } else if (task && task->kind == ENTRY_PLAIN) {
        event.ready_at = task->ready_at;
    }
    return event;
}

/* NULL if out of memory: the task runs untimed. */
static struct meter *own_meter(struct worker_probe *worker)
{
    struct meter *meter = load_relaxed(&worker->meter);
    if (LIKELY(meter))
        return meter;
    meter = os_allocate_lines((sizeof *meter + LINE_SIZE - 1) / LINE_SIZE * LINE_SIZE);
    /* Pairs with the acquire in worker_meter. */
    store_release(&worker->meter, meter);
    return meter;
}

OUT_OF_LINE void probe_begin(struct probe *probe, struct probes *probes,
                             struct worker_probe *worker, const struct entry *task, bool outermost)
{
    probe->observing = probes_observing(probes);
    probe->worker = worker;
    probe->outermost = outermost;
    probe->event = event_for(task, task ? TRACE_RUN : TRACE_STEAL);
    struct meter *meter = worker && (probe->observing & OBSERVING_TIMES) ? own_meter(worker) : NULL;
    if (worker && !meter)
        probe->observing &= ~(unsigned)OBSERVING_TIMES;
    if (probe->observing & OBSERVING_TRACE)
        probe->event.usage = os_thread_usage();
    probe->event.at = os_now();
    if (meter && outermost) {
        /* Releases, so that a reader who sees one of these also sees `since` cleared before it. */
        store_release(&meter->run, task ? task->run : NULL);
        store_release(&meter->name, probe->event.name);
        store_release(&meter->since, probe->event.at);
        store_relaxed(&meter->last_start, probe->event.at);
    }
}

static void meter_add(struct meter *meter, const struct probe *probe)
{
    const struct trace_event *event = &probe->event;
    if (probe->outermost) {
        store_relaxed(&meter->since, 0);
        /* After `since` is cleared, so that no reader counts this spell twice. */
        store_release(&meter->busy_time, load_relaxed(&meter->busy_time) + event->duration);
    }
    if (event->kind != TRACE_RUN)
        return;
    histogram_add(&meter->run_time, event->duration);
    if (event->ready_at != 0)
        histogram_add(&meter->wait, event->at - event->ready_at);
}

void gauges_discount_time_off(struct gauges *gauges, int64_t since, int64_t now)
{
    int64_t off_since = since > gauges->switched_at ? since : gauges->switched_at;
    if (now > off_since)
        gauges->busy_adjustment -= seconds_of(now - off_since);
}

static void probe_end_timing(const struct probe *probe, struct probes *probes)
{
    struct meter *own = probe->worker ? load_relaxed(&probe->worker->meter) : NULL;
    if (LIKELY(own && (probes_observing(probes) & OBSERVING_TIMES))) {
        meter_add(own, probe);
        return;
    }
    const struct trace_event *event = &probe->event;
    lock_acquire(&probes->lock);
    meter_add(own ? own : &probes->gauges->callers, probe);
    if (probe->outermost && !(probes_observing(probes) & OBSERVING_TIMES))
        gauges_discount_time_off(probes->gauges, event->at, event->at + event->duration);
    lock_release(&probes->lock);
}

OUT_OF_LINE void probe_end(struct probe *probe, struct probes *probes, bobbin_status status)
{
    struct trace_event *event = &probe->event;
    event->duration = os_now() - event->at;
    if (probe->observing & OBSERVING_TIMES)
        probe_end_timing(probe, probes);
    if (probe->observing & OBSERVING_TRACE) {
        struct os_usage usage = os_thread_usage();
        event->usage = (struct os_usage){usage.cpu_time - event->usage.cpu_time,
                                         usage.sleeps - event->usage.sleeps,
                                         usage.stalled_us - event->usage.stalled_us};
        event->status = (uint8_t)status;
        event->track =
            probe->worker ? probe->worker->track : FIRST_TRACK_OF_CALLERS + os_thread_number();
        event->nested = !probe->outermost;
        trace_append(probes, event);
    }
    probe->observing = 0;
}

static OUT_OF_LINE void trace_instant(struct probes *probes, const struct entry *task,
                                      enum trace_event_kind kind, bobbin_status status)
{
    struct trace_event event = event_for(task, kind);
    event.at = os_now();
    event.status = (uint8_t)status;
    trace_append(probes, &event);
}

ALWAYS_INLINE void probe_drop(struct probes *probes, struct caller caller, const struct entry *task,
                              bobbin_status why)
{
    count_one(caller, COUNT_DROPPED + (unsigned)why);
    if (UNLIKELY(probes_observing(probes) & OBSERVING_TRACE))
        trace_instant(probes, task, TRACE_DROP, why);
}

void probe_refusal(struct probes *probes, struct caller caller, const struct entry *task,
                   bobbin_status why)
{
    count_one(caller, COUNT_REFUSED + (unsigned)why);
    if (UNLIKELY(probes_observing(probes) & OBSERVING_TRACE))
        trace_instant(probes, task, TRACE_REFUSAL, why);
}

OUT_OF_LINE void probe_trace_edge(struct probes *probes, const bobbin_future *dependent)
{
    (void)dependent;
    trace_instant(probes, NULL, TRACE_EDGE, BOBBIN_OK);
}

OUT_OF_LINE void probe_trace_block(struct probes *probes, struct worker_probe *worker, bool begins)
{
    trace_append(probes, &(struct trace_event){.kind = begins ? TRACE_BLOCK_BEGIN : TRACE_BLOCK_END,
                                               .track = worker->track,
                                               .at = os_now()});
}

void probes_count_thread_time(struct probes *probes)
{
    assert(lock_is_held(&probes->lock));
    struct gauges *gauges = probes->gauges;
    if (!gauges)
        return;
    int64_t now = os_now();
    if (probes_observing(probes) & OBSERVING_TIMES)
        gauges->thread_seconds +=
            (double)probes->threads * seconds_of(now - gauges->threads_counted_until);
    gauges->threads_counted_until = now;
}

void probe_thread(struct probes *probes, struct worker_probe *worker, enum trace_event_kind kind)
{
    lock_acquire(&probes->lock);
    probes_count_thread_time(probes);
    probes->threads = kind == TRACE_THREAD_START ? probes->threads + 1 : probes->threads - 1;
    lock_release(&probes->lock);
    if (probes_observing(probes) & OBSERVING_TRACE)
        trace_append(probes, &(struct trace_event){
                                 .kind = (uint8_t)kind, .track = worker->track, .at = os_now()});
}

void probe_retire_meter(struct probes *probes, struct worker_probe *worker)
{
    struct meter *meter = load_relaxed(&worker->meter);
    if (!meter)
        return;
    lock_acquire(&probes->lock);
    struct gauges *gauges = probes->gauges;
    histogram_add_to(&meter->wait, &gauges->departed_wait);
    histogram_add_to(&meter->run_time, &gauges->departed_run);
    gauges->busy_adjustment += seconds_of(load_relaxed(&meter->busy_time));
    lock_release(&probes->lock);
    os_free(meter);
}

bool probes_prepare(struct probes *probes)
{
    lock_acquire(&probes->lock);
    if (!probes->gauges) {
        probes->gauges = os_allocate(sizeof *probes->gauges);
        if (probes->gauges)
            memset(probes->gauges, 0, sizeof *probes->gauges);
    }
    bool prepared = probes->gauges != NULL;
    lock_release(&probes->lock);
    return prepared;
}

void probes_free(struct probes *probes)
{
    if (probes->gauges)
        names_free(&probes->gauges->names);
    os_free(probes->gauges);
}

void probes_switch(struct probes *probes, enum observing what, bool on)
{
    assert(lock_is_held(&probes->lock) && (probes->gauges || !on));
    unsigned others = probes_observing(probes) & ~(unsigned)what;
    store_release(&probes->observing, on ? others | what : others);
}

struct trace_buffer *probes_change_trace(struct probes *probes, struct trace_buffer *trace)
{
    lock_acquire(&probes->lock);
    struct trace_buffer *old = probes->trace;
    probes->trace = trace;
    probes_switch(probes, OBSERVING_TRACE, trace != NULL);
    lock_release(&probes->lock);
    if (old)
        old->ended = os_now();
    return old;
}
