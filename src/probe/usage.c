#include "probe/usage.h"

/* The thread's last answer. `asked_at` is 0 after a long span, as another is likely to follow. */
static THREAD_LOCAL struct {
    struct os_usage usage;
    int64_t asked_at;
} known_usage;

struct os_usage usage_begin(struct trace_event *span)
{
    span->at = os_now();
    if (UNLIKELY(known_usage.asked_at == 0 || span->at - known_usage.asked_at > USAGE_KEEPS_FOR)) {
        known_usage.usage = os_thread_usage();
        known_usage.asked_at = span->at = os_now();
    }
    struct os_usage usage = known_usage.usage;
    usage.cpu_time += span->at - known_usage.asked_at;
    return usage;
}

void usage_end(struct trace_event *span, struct os_usage before)
{
    span->cpu_time = span->duration;
    if (span->duration < SHORT_SPAN)
        return;
    struct os_usage after = os_thread_usage();
    int64_t cpu_time = after.cpu_time - before.cpu_time;
    uint32_t sleeps = after.sleeps - before.sleeps;
    if (cpu_time < span->duration)
        span->cpu_time = cpu_time > 0 ? cpu_time : 0;
    span->sleeps = (uint16_t)(sleeps < UINT16_MAX ? sleeps : UINT16_MAX);
    span->stalled_us = after.stalled_us - before.stalled_us;
    known_usage.asked_at = 0;
}
