#include "model/story.h"

#include "model/queueing.h"

#include <inttypes.h>

/* What most sentences mention. */
typedef struct {
    const sim_event *event;
    const bobbin_config *config;
    const sim_counters *counters;
    time_style style;
    word task, thread;
} scene;

static word name_task(const sim_event *event)
{
    if (event->config->order == BOBBIN_PRIORITY)
        return word_of("#%" PRIu32 " (priority %d)", event->task.id, event->task.priority);
    return word_of("#%" PRIu32, event->task.id);
}

static const char *no_room(const bobbin_config *config)
{
    return config->queue_capacity == 0 ? "no thread is idle" : "the queue is full";
}

static sentence tell_core_thread(const scene *at)
{
    bool has_idle = at->counters->threads > at->counters->active;
    return sentence_of("%s starts a new thread, %s%s: the pool was below core (%u).", at->task.text,
                       at->thread.text, has_idle ? ", although one is idle" : "",
                       at->config->core_threads);
}

static sentence tell_queue(const scene *at)
{
    size_t capacity = at->config->queue_capacity;
    if (capacity == BOBBIN_UNBOUNDED)
        return sentence_of("%s is queued (%s waiting): no thread is idle.", at->task.text,
                           format_count(at->counters->queued).text);
    return sentence_of("%s is queued (%s of %s): no thread is idle.", at->task.text,
                       format_count(at->counters->queued).text, format_count(capacity).text);
}

static sentence tell_extra_thread(const scene *at)
{
    bool is_eager = at->config->growth == BOBBIN_THREADS_FIRST;
    return sentence_of("%s starts an extra thread, %s%s: %s.", at->task.text, at->thread.text,
                       at->counters->queued > 0 ? ", ahead of those waiting" : "",
                       is_eager ? "none is idle, and threads come first" : no_room(at->config));
}

static sentence tell_saturated(const scene *at, const char *subject, const char *consequence)
{
    return sentence_of("%s%s %s: %s and the pool is at max.", subject, at->task.text, consequence,
                       no_room(at->config));
}

static sentence tell_take(const scene *at)
{
    int64_t wait = at->event->at - at->event->task.arrived;
    if (wait == 0)
        return sentence_of("%s takes %s from the queue at once.", at->thread.text, at->task.text);
    return sentence_of("%s takes %s from the queue, after a wait of %s.", at->thread.text,
                       at->task.text, format_duration(wait, at->style).text);
}

static sentence tell_idle(const scene *at)
{
    if (at->event->idle_timeout == BOBBIN_FOREVER)
        return sentence_of("%s finds no task, and waits with no time limit (take).",
                           at->thread.text);
    return sentence_of("%s finds no task, and waits up to %s (poll): %s.", at->thread.text,
                       format_duration(at->event->idle_timeout, at->style).text,
                       at->config->core_timeout ? "core threads time out too"
                                                : "the pool is above core");
}

static sentence tell_time_out(const scene *at)
{
    return sentence_of("%s exits: its keep-alive of %s ran out, which leaves %s.", at->thread.text,
                       format_duration(at->config->keep_alive, at->style).text,
                       format_amount(at->counters->threads, "thread").text);
}

static sentence tell_retire(const scene *at)
{
    if (at->counters->state == BOBBIN_STATE_STOP || at->counters->threads < at->config->max_threads)
        return sentence_of("%s exits: the pool is shut down, and nothing is queued.",
                           at->thread.text);
    return sentence_of("%s exits: the pool was above its new max (%u).", at->thread.text,
                       at->config->max_threads);
}

static sentence tell_limits(const settings *all)
{
    const bobbin_config *pool = &all->pool;
    word keep_alive = pool->keep_alive == BOBBIN_FOREVER
                          ? settings_get(all, "keep-alive")
                          : format_duration(pool->keep_alive, all->style);
    sentence story =
        sentence_of("core %u, max %s, queue %s, keep-alive %s, policy %s", pool->core_threads,
                    settings_get(all, "max").text, settings_get(all, "queue").text, keep_alive.text,
                    settings_get(all, "policy").text);
    if (pool->core_timeout)
        sentence_add(&story, ", core threads time out");
    if (pool->growth != BOBBIN_QUEUE_FIRST)
        sentence_add(&story, ", growth %s", settings_get(all, "growth").text);
    return story;
}

sentence story_of_event(const sim_event *event, time_style style)
{
    scene at = {event, event->config,    event->counters,
                style, name_task(event), format_thread(event->thread)};
    const char *task = at.task.text;
    const char *thread = at.thread.text;
    switch (event->rule) {
    case RULE_CORE_THREAD:
        return tell_core_thread(&at);
    case RULE_HAND_OFF:
        return sentence_of("%s goes straight to %s, which was idle.", task, thread);
    case RULE_QUEUE:
        return tell_queue(&at);
    case RULE_EXTRA_THREAD:
        return tell_extra_thread(&at);
    case RULE_REJECT:
        return tell_saturated(&at, "", "is rejected");
    case RULE_CALLER_RUNS:
        return tell_saturated(&at, "main runs ", "itself");
    case RULE_BLOCK:
        return tell_saturated(&at, "main blocks until ", "fits");
    case RULE_DISCARD:
        return tell_saturated(&at, "", "is discarded");
    case RULE_DISCARD_OLDEST:
        return sentence_of("%s, the %s in the full queue, is discarded to make room.", task,
                           event->config->order == BOBBIN_PRIORITY ? "least urgent" : "oldest");
    case RULE_REFUSE:
        return sentence_of("%s is refused: the pool is shut down.", task);
    case RULE_FINISH:
        return sentence_of("%s finishes %s.", thread, task);
    case RULE_TAKE:
        return tell_take(&at);
    case RULE_IDLE:
        return tell_idle(&at);
    case RULE_TIME_OUT:
        return tell_time_out(&at);
    case RULE_RETIRE:
        return tell_retire(&at);
    case RULE_PRESTART:
        return sentence_of("%s is started ahead of need, as a core thread.", thread);
    case RULE_BACKLOG_THREAD:
        return sentence_of("%s starts for the queue: %s.", thread,
                           event->counters->threads == 1 ? "there was no thread to serve it"
                                                         : "the new settings call for a thread");
    case RULE_REMOVE:
        return sentence_of("%s is removed from the queue, and never runs.", task);
    case RULE_DROP:
        return sentence_of("%s is dropped from the queue: the pool is stopping.", task);
    case RULE_CONFIGURE:
        return sentence_of("The pool now has %s.",
                           tell_limits(&(settings){.pool = *event->config, .style = style}).text);
    case RULE_SHUTDOWN:
        return sentence_of("The pool shuts down: it refuses new tasks, and finishes those it has.");
    case RULE_SHUTDOWN_NOW:
        return sentence_of(
            "The pool stops: it drops its queue, and can only ask running tasks to end.");
    case RULE_TERMINATE:
    case RULE_COUNT:
        break;
    }
    return sentence_of("The pool has terminated: no task or thread is left.");
}

sentence story_of_pool(const settings *all)
{
    sentence story = tell_limits(all);
    if (all->pool.order != BOBBIN_FIFO)
        sentence_add(&story, ", order %s", settings_get(all, "order").text);
    if (all->wake != WAKE_LONGEST_IDLE)
        sentence_add(&story, ", wake %s", settings_get(all, "wake").text);
    if (all->prestart)
        sentence_add(&story, ", prestarted");
    return story;
}

sentence story_of_load(const settings *all)
{
    const workload *load = &all->load;
    sentence story = sentence_of("%s", format_amount(workload_tasks(load), "task").text);
    if (load->rate > 0)
        sentence_add(&story, " at random, %s a second", format_number(load->rate).text);
    else if (load->every > 0)
        sentence_add(&story, ", %s every %s",
                     load->burst > 1 ? format_count(load->burst).text : "one",
                     format_duration(load->every, all->style).text);
    else
        sentence_add(&story, " at once");

    sentence_add(&story, ", %s each", format_duration(load->service, all->style).text);
    if (load->distribution != SERVICE_FIXED)
        sentence_add(&story, " on average (%s)", settings_get(all, "distribution").text);
    if (load->rate > 0 || load->distribution != SERVICE_FIXED || all->pool.order == BOBBIN_PRIORITY)
        sentence_add(&story, ", seed %" PRIu64, load->seed);
    return story;
}

/* How many threads the load would keep busy for as long as it lasts; 0 for a single burst. */
static double threads_needed(const workload *load)
{
    if (load->every > 0)
        return (load->burst ? (double)load->burst : 1) * (double)load->service /
               (double)load->every;
    return offered_load(
        &(traffic){.rate = load->rate, .service_s = seconds_of((double)load->service)});
}

sentence story_of_caveat(const settings *all)
{
    const bobbin_config *pool = &all->pool;
    bool is_unbounded = pool->queue_capacity == BOBBIN_UNBOUNDED;
    unsigned usable = pool->max_threads;
    if (is_unbounded && pool->growth == BOBBIN_QUEUE_FIRST)
        usable = pool->core_threads > 0 ? pool->core_threads : 1;

    sentence story = {""};
    double needed = threads_needed(&all->load);
    bool is_random = all->load.rate > 0 || all->load.distribution != SERVICE_FIXED;
    if (needed > usable || (needed == usable && is_random))
        story = sentence_of(
            "This load is work for %s threads, and the pool has %u, so %s.",
            format_number(needed).text, usable,
            is_unbounded ? "the queue grows for ever and waits depend on the length of the run"
                         : "it keeps saturating");
    if (usable < pool->max_threads)
        sentence_add(&story,
                     "%sAn unbounded queue is never full, so the pool never grows to max "
                     "unless growth is threads-first.",
                     story.text[0] ? " " : "");
    if (pool->order == BOBBIN_ANY_ORDER)
        sentence_add(&story, "%sTasks start oldest first here, but a real pool promises no order.",
                     story.text[0] ? " " : "");
    return story;
}
