#include "probe/probe.h"

#include "core/deadline.h"
#include "probe/usage.h"

/* Pairs with the release in probes_switch: whoever finds it observing also finds the gauges. */
static unsigned probes_look(struct probes *probes)
{
    return load_acquire(&probes->observing);
}

const char *probes_keep_name(struct probes *probes, const char *name)
{
    return probes_look(probes) ? names_intern(&probes->gauges->names, name) : NULL;
}

/* For a thread that may not be a worker. Asking for its number can take a system call. */
static uint32_t track_of_caller(void)
{
    static THREAD_LOCAL uint32_t track;
    if (UNLIKELY(track == 0))
        track = FIRST_TRACK_OF_CALLERS + os_thread_number();
    return track;
}

/* Once the calling thread has run something traced as a worker: of which pool, and as which. */
static THREAD_LOCAL struct {
    const struct probes *probes;
    uint32_t track;
} traced_worker;

static uint32_t track_of_probe(const struct probe *probe, const struct probes *probes)
{
    if (!probe->worker)
        return track_of_caller();
    traced_worker.probes = probes;
    traced_worker.track = probe->worker->track;
    return traced_worker.track;
}

static void trace_append(struct probes *probes, const struct trace_event *event)
{
    if (probes_look(probes) & OBSERVING_TRACE)
        trays_add(probes->trays,
                  event->track != TRACK_OF_SUBMITS ? event->track : track_of_caller(), event);
}

/* Headers and groups are a cache line or more apart. */
static uint32_t trace_key(const void *address)
{
    return (uint32_t)((uintptr_t)address / HEADER_BYTES);
}

/* Returns the kept copy of the task's name, or NULL. */
static const char *event_describe(struct trace_event *event, const struct entry *task,
                                  enum trace_event_kind kind)
{
    const bobbin_future *header = task ? entry_header(task) : NULL;
    const char *name = NULL;
    *event = (struct trace_event){.kind = (uint8_t)kind, .key = trace_key(header)};
    if (task)
        event->priority = header ? header->priority : task->priority;
    if (header && (header->parts & HAS_DETAILS)) {
        /* The name of a task that was submitted unobserved may be gone. */
        name = header->parts & HAS_KEPT_NAME ? header_details(header)->name : NULL;
        event->name = name_offset(name);
        event->ready_at = header_details(header)->ready_at;
    } else if (task && task->kind == ENTRY_PLAIN) {
        event->ready_at = task->ready_at;
    }
    return name;
}

/* NULL if out of memory. */
static OUT_OF_LINE struct meter *probes_take_meter(struct probes *probes)
{
    lock_acquire(&probes->lock);
    struct gauges *gauges = probes->gauges;
    struct meter *meter = gauges->spare_meters ? gauges->spare_meters : meter_new();
    if (gauges->spare_meters) {
        gauges->spare_meters = meter->next_spare;
    } else if (meter) {
        meter->next = gauges->meters;
        gauges->meters = meter;
    }
    lock_release(&probes->lock);
    return meter;
}

/* NULL if out of memory: the task runs untimed. */
static struct meter *own_meter(struct probes *probes, struct worker_probe *worker)
{
    struct meter *meter = load_relaxed(&worker->meter);
    if (LIKELY(meter))
        return meter;
    meter = probes_take_meter(probes);
    store_relaxed(&worker->meter, meter);
    return meter;
}

OUT_OF_LINE void probe_begin(struct probe *probe, struct probes *probes,
                             struct worker_probe *worker, const struct entry *task, bool outermost)
{
    struct trace_event *event = &probe->event;
    probe->observing = probes_look(probes);
    probe->worker = worker;
    probe->name = event_describe(event, task, task ? TRACE_RUN : TRACE_STEAL);
    event->flags = outermost ? 0 : TRACE_NESTED;
    struct meter *meter =
        worker && (probe->observing & OBSERVING_TIMES) ? own_meter(probes, worker) : NULL;
    if (worker && !meter)
        probe->observing &= ~(unsigned)OBSERVING_TIMES;
    if (probe->observing & OBSERVING_TRACE)
        probe->usage = usage_begin(event);
    else
        event->at = os_now();
    if (meter && outermost) {
        /* Releases, so that a reader who sees one of these also sees `since` cleared before it. */
        store_release(&meter->run, task ? task->run : NULL);
        store_release(&meter->name, probe->name);
        store_release(&meter->since, event->at);
        store_relaxed(&meter->last_start, event->at);
    }
}

OUT_OF_LINE void probe_begin_loop(struct probe *probe, struct worker_probe *worker, bool nested)
{
    probe->observing = OBSERVING_TRACE;
    probe->worker = worker;
    probe->event = (struct trace_event){.kind = TRACE_LOOP, .flags = nested ? TRACE_NESTED : 0};
    probe->usage = usage_begin(&probe->event);
}

void probe_note_group(struct probe *probe, const bobbin_group *group, unsigned limit)
{
    probe->event.group = trace_key(group);
    probe->event.limit = (uint16_t)(limit < UINT16_MAX ? limit : UINT16_MAX);
}

static bool probe_is_outermost(const struct probe *probe)
{
    return !(probe->event.flags & TRACE_NESTED);
}

static void meter_add(struct meter *meter, const struct probe *probe)
{
    const struct trace_event *event = &probe->event;
    if (probe_is_outermost(probe)) {
        store_relaxed(&meter->since, 0);
        /* After `since` is cleared, so that no reader counts this spell twice. */
        store_release(&meter->busy_time, load_relaxed(&meter->busy_time) + event->duration);
    }
    if (event->kind == TRACE_RUN)
        meter_add_run(meter, name_row(probe->name), event);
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
    if (probe_is_outermost(probe) && !(probes_observing(probes) & OBSERVING_TIMES))
        gauges_discount_time_off(probes->gauges, event->at, event->at + event->duration);
    lock_release(&probes->lock);
}

OUT_OF_LINE void probe_end(struct probe *probe, struct probes *probes, bobbin_status status,
                           bool has_forked)
{
    struct trace_event *event = &probe->event;
    event->duration = os_now() - event->at;
    if (probe->observing & OBSERVING_TIMES)
        probe_end_timing(probe, probes);
    if (probe->observing & OBSERVING_TRACE) {
        usage_end(event, probe->usage);
        event->status = (uint8_t)status;
        event->track = track_of_probe(probe, probes);
        event->flags |= has_forked ? TRACE_FORKED : 0;
        trace_append(probes, event);
    }
    probe->observing = 0;
}

static OUT_OF_LINE void trace_instant(struct probes *probes, const struct entry *task,
                                      enum trace_event_kind kind, bobbin_status status)
{
    struct trace_event event;
    event_describe(&event, task, kind);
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
    uint32_t track = traced_worker.probes == probes ? traced_worker.track : track_of_caller();
    trace_append(probes, &(struct trace_event){.kind = TRACE_EDGE,
                                               .track = track,
                                               .at = os_now(),
                                               .key = trace_key(dependent)});
}

OUT_OF_LINE void probe_trace_block(struct probes *probes, struct worker_probe *worker, bool begins)
{
    int64_t now = os_now();
    if (!begins)
        trace_append(probes, &(struct trace_event){.kind = TRACE_BLOCK,
                                                   .track = worker->track,
                                                   .at = worker->blocked_since,
                                                   .duration = now - worker->blocked_since});
    worker->blocked_since = begins ? now : 0;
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
    meter->next_spare = probes->gauges->spare_meters;
    probes->gauges->spare_meters = meter;
    lock_release(&probes->lock);
}

/* NULL if out of memory. */
static struct gauges *gauges_new(void)
{
    struct gauges *gauges = os_allocate(sizeof *gauges);
    if (gauges) {
        memset(gauges, 0, sizeof *gauges);
        gauges->meters = &gauges->callers;
    }
    return gauges;
}

bool probes_prepare(struct probes *probes)
{
    lock_acquire(&probes->lock);
    if (!probes->gauges)
        probes->gauges = gauges_new();
    bool prepared = probes->gauges != NULL;
    lock_release(&probes->lock);
    return prepared;
}

bool probes_prepare_trace(struct probes *probes, unsigned cpus)
{
    if (!probes->trays && probes_prepare(probes))
        probes->trays = trays_new(cpus);
    return probes->trays != NULL;
}

void probes_free(struct probes *probes)
{
    struct gauges *gauges = probes->gauges;
    if (!gauges)
        return;
    for (struct meter *meter = gauges->meters, *next; meter; meter = next) {
        next = meter->next;
        meter_clear(meter);
        if (meter != &gauges->callers)
            os_free(meter);
    }
    names_free(&gauges->names);
    os_free(gauges);
    os_free(probes->trays);
}

void probes_switch(struct probes *probes, enum observing what, bool on)
{
    assert(lock_is_held(&probes->lock) && (probes->gauges || !on));
    unsigned others = probes_observing(probes) & ~(unsigned)what;
    store_release(&probes->observing, on ? others | what : others);
}

void probes_trace_to(struct probes *probes, struct trace_ring *ring)
{
    lock_acquire(&probes->lock);
    trays_redirect(probes->trays, ring);
    probes_switch(probes, OBSERVING_TRACE, ring != NULL);
    lock_release(&probes->lock);
}
