/* Tasks that come after others. One of the last generation follows only its like, so anyone may
 * still wait for it. */
#include "race.h"

static bool may_follow(const actor *self, const ticket *task, const ticket *earlier)
{
    bool only_outsiders_wait = self->where == IN_OUTSIDER && task->generation != LAST_GENERATION;
    return earlier->generation == LAST_GENERATION ||
           (only_outsiders_wait && earlier->round == task->round);
}

static void follow_recent(actor *self, race *source, ticket *task, predecessors *found)
{
    for (unsigned left = 1 + rng_below(&self->random, MOST_FOLLOWED); left > 0; left--) {
        ticket *earlier = ticket_borrow_recent(source, &self->random);
        if (!earlier)
            continue;
        found->borrowed[found->borrowed_count++] = earlier;
        if (!may_follow(self, task, earlier))
            continue;
        task->followed[task->followed_count++] = earlier;
        found->futures[found->count++] = earlier->future;
    }
}

predecessors predecessors_draw(actor *self, ticket *task)
{
    predecessors found = {0};
    rng *random = &self->random;
    race *round = self->round;
    if (!round->has_followers || one_in(random, 2))
        return found;
    /* Nothing that the downstream pool waits for or calls may depend on this task. */
    bool crosses = round->neighbour && !round->is_downstream && self->where == IN_OUTSIDER &&
                   !task->team && one_in(random, 3);
    task->after_mode =
        crosses ? BOBBIN_AFTER_ALL : (bobbin_after)rng_below(random, BOBBIN_AFTER_ANY + 1);
    follow_recent(self, crosses ? round->neighbour : round, task, &found);
    if (one_in(random, 4) &&
        round_grants(round, bobbin_promise_create(&found.promise, &found.futures[found.count]))) {
        found.count++;
        task->has_promise = true;
        task->promise_result = one_in(random, 4);
    }
    task->may_pass_bound |= found.count > 0;
    return found;
}

void predecessors_let_go(const predecessors *found, ticket *task)
{
    if (found->promise) {
        bobbin_future_release(found->futures[found->count - 1]);
        BUMP(task->promises_kept);
        bobbin_promise_end(found->promise, task->promise_result);
    }
    for (size_t i = 0; i < found->borrowed_count; i++)
        ticket_return_future(found->borrowed[i]);
}

static size_t predecessor_count(const ticket *task)
{
    return task->followed_count + task->has_promise;
}

static size_t successes_before(ticket *task)
{
    size_t successes = PEEK(task->promises_kept) > 0 && task->promise_result == 0;
    for (size_t i = 0; i < task->followed_count; i++)
        successes += PEEK(task->followed[i]->successes);
    return successes;
}

void following_check_start(ticket *task)
{
    if (task->after_mode == BOBBIN_AFTER_ANY) {
        EXPECT(predecessor_count(task) == 0 || successes_before(task) > 0);
        return;
    }
    EXPECT_EQ(PEEK(task->promises_kept), task->has_promise);
    for (size_t i = 0; i < task->followed_count; i++)
        EXPECT_EQ(task->followed[i]->dones, task->followed[i]->has_done);
    if (task->after_mode == BOBBIN_AFTER_SUCCESS)
        EXPECT_EQ(successes_before(task), predecessor_count(task));
}

bool following_may_skip(ticket *task)
{
    if (task->after_mode == BOBBIN_AFTER_ALL)
        return false;
    size_t successes = successes_before(task);
    return successes < predecessor_count(task) &&
           (task->after_mode == BOBBIN_AFTER_SUCCESS || successes == 0);
}

bool following_may_be_lost(const race *round, bobbin_status status)
{
    return status == BOBBIN_NO_RESOURCES && round_is_short(round) && round->has_followers;
}
