/* What must hold once a race is over. */
#include "race.h"

bool round_may_discard(const race *round)
{
    return !round->fixed_policy || round->config.policy == BOBBIN_POLICY_DISCARD ||
           round->config.policy == BOBBIN_POLICY_DISCARD_OLDEST;
}

static bool may_be_cancelled(ticket *task)
{
    team *crew = task->team;
    if (task->period && (task->stop_requests > 0 || (crew && crew->closes_begun > 0)))
        return true;
    return crew && team_may_be_cancelled(crew);
}

static bool was_cut_short(const ticket *task)
{
    return task->runs == 0 ||
           (task->period && task->told != BOBBIN_FAILED && task->told != BOBBIN_THREAD_EXITED);
}

/* A bit for each way in which the round gave this task cause to be dropped. */
static unsigned possible_drops(race *round, ticket *task)
{
    if (task->removals > 0)
        return 1U << BOBBIN_CANCELLED;
    if (task->shown_unstarted > 0)
        return 1U << BOBBIN_SHUTDOWN;
    bool closed_out = round->stops_begun > 0 || task->delay > 0 || task->period;
    return (round_may_discard(round) ? 1U << BOBBIN_DISCARDED : 0) |
           (closed_out ? 1U << BOBBIN_SHUTDOWN : 0) |
           (may_be_cancelled(task) ? 1U << BOBBIN_CANCELLED : 0) |
           (round_is_short(round) ? 1U << BOBBIN_NO_RESOURCES : 0) |
           (following_may_skip(task) ? 1U << BOBBIN_SKIPPED : 0) |
           (task->timeout ? 1U << BOBBIN_EXPIRED : 0);
}

static void audit_accepted(race *round, ticket *task)
{
    EXPECT(!was_cut_short(task) + task->removals + task->shown_unstarted <= 1);
    EXPECT(task->collections <= 1);
    EXPECT_EQ(task->dones, task->has_done);
    EXPECT_EQ(task->releases, task->has_release);

    unsigned endings = task->endings_waited | (task->has_done ? 1U << task->told : 0);
    EXPECT(__builtin_popcount(endings) <= 1);
    if (was_cut_short(task)) {
        EXPECT(possible_drops(round, task) != 0);
        EXPECT_EQ(endings & ~possible_drops(round, task), 0);
    }
    if (task->ran_on_caller && round->fixed_policy)
        EXPECT_EQ(round->config.policy, BOBBIN_POLICY_CALLER_RUNS);
}

static void audit_refused(ticket *task)
{
    EXPECT_EQ(task->runs, 0);
    EXPECT_EQ(task->dones, 0);
    EXPECT_EQ(task->releases, 0);
    EXPECT_EQ(task->removals + task->shown_unstarted + task->collections, 0);
}

static void tally(const ticket *task, bobbin_stats *counted)
{
    counted->rejected += task->admission == BOBBIN_REJECTED;
    if (task->admission != BOBBIN_OK)
        return;
    counted->accepted++;
    if (was_cut_short(task)) {
        counted->dropped++;
    } else if (task->ran_on_caller) {
        counted->caller_ran++;
    } else {
        counted->completed++;
        counted->failed += task->returns != 0 || task->exited;
    }
}

static void audit_counters(const bobbin_stats *stats, const bobbin_stats *counted)
{
    EXPECT_EQ(stats->accepted, counted->accepted);
    EXPECT_EQ(stats->rejected, counted->rejected);
    EXPECT_EQ(stats->dropped, counted->dropped);
    EXPECT_EQ(stats->caller_ran, counted->caller_ran);
    EXPECT_EQ(stats->completed, counted->completed);
    EXPECT_EQ(stats->failed, counted->failed);
    EXPECT_EQ(stats->threads, 0);
    EXPECT_EQ(stats->active + stats->queued + stats->held + stats->scheduled + stats->waiting, 0);
}

static void audit_hooks(race *round, unsigned runs, unsigned exited)
{
    EXPECT_EQ(latch_count(&round->terminations), 1);
    EXPECT_EQ(round->threads_exited, round->threads_started);
    if (!round->config.hooks.before_task)
        return;
    EXPECT_EQ(round->before_tasks, runs);
    /* A task that exits its thread has no result to show after_task. */
    EXPECT(round->after_tasks <= runs && round->after_tasks >= runs - exited);
}

void audit(race *round)
{
    bobbin_stats counted = {0};
    unsigned exited = 0;
    unsigned runs_on_workers = 0;
    for (ticket *task = round->tickets; task < round->tickets + round->ticket_count; task++) {
        if (task->admission == BOBBIN_OK)
            audit_accepted(round, task);
        else
            audit_refused(task);
        tally(task, &counted);
        exited += task->exited;
        runs_on_workers += task->runs_on_workers;
    }
    audit_counters(&round->final_stats, &counted);
    audit_hooks(round, runs_on_workers, exited);
}
