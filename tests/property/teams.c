/* The groups of a race. Their tasks wait for nothing, so anyone may wait for them. */
#include "race.h"

#include <errno.h>

enum {
    MOST_OWN_MEMBERS = 6
};

team *team_create(race *round, rng *random)
{
    unsigned index = BUMP(round->team_count);
    EXPECT(index < MOST_TEAMS);
    team *crew = &round->teams[index];
    crew->round = round;
    /* Otherwise its members need no header. */
    if (!one_in(random, 3)) {
        crew->config.limit = rng_below(random, 3);
        crew->config.window = one_in(random, 2) ? 1 + rng_below(random, 6) : 0;
        crew->config.collect = (bobbin_collect)rng_below(random, BOBBIN_COLLECT_IN_ORDER + 1);
    }
    crew->config.cancel_on_error = one_in(random, 4);
    bool made = round_grants(round, bobbin_group_create(&crew->group, round->pool, &crew->config));
    EXPECT_EQ(crew->group != NULL, made);
    return crew;
}

bool team_may_be_cancelled(team *crew)
{
    return crew->config.cancel_on_error || PEEK(crew->cancels_begun) > 0;
}

static team *shared_team(actor *self)
{
    return &self->round->teams[rng_below(&self->random, self->round->plan.shared_teams)];
}

static int64_t any_timeout(actor *self)
{
    return one_in(&self->random, 2) ? BOBBIN_FOREVER : brief_timeout(self);
}

static ticket *submit_member(actor *self, team *crew)
{
    bool is_plain = !crew->config.limit && !crew->config.window && !crew->config.collect;
    submission how = {.by = BY_SUBMIT,
                      .is_bare = self->round->plain_only || (is_plain && !one_in(&self->random, 4)),
                      .team = crew};
    how.with_future = !how.is_bare && one_in(&self->random, 3);
    if (one_in(&self->random, 4)) {
        how.by = BY_SUBMIT_WITHIN;
        /* Nobody is bound to collect, and so to make room. */
        how.timeout = crew->config.collect ? brief_timeout(self) : any_timeout(self);
    }
    return ticket_submit(self, how);
}

static void cancel_members(team *crew)
{
    BUMP(crew->cancels_begun);
    bobbin_group_cancel(crew->group);
}

static bobbin_status await_members(team *crew, int64_t timeout)
{
    int result = 0;
    quarry outer = quarry_swap((quarry){.team = crew});
    bobbin_status status = bobbin_group_wait(crew->group, timeout, &result);
    quarry_swap(outer);
    EXPECT(status != BOBBIN_DEADLOCK || wait_may_be_refused());
    EXPECT(status != BOBBIN_TIMEOUT || timeout != BOBBIN_FOREVER);
    EXPECT_EQ(result != 0, status == BOBBIN_FAILED);
    return status;
}

/* NULL if there was nothing to collect. */
static ticket *collect_member(team *crew, int64_t timeout)
{
    bobbin_future *future = NULL;
    quarry outer = quarry_swap((quarry){.team = crew});
    bobbin_status status = bobbin_group_next(crew->group, timeout, &future);
    quarry_swap(outer);
    EXPECT_EQ(future != NULL, status == BOBBIN_OK);
    if ((status == BOBBIN_DEADLOCK && wait_may_be_refused()) ||
        following_may_be_lost(crew->round, status))
        return NULL;
    if (!future) {
        if (status != BOBBIN_TIMEOUT || timeout == BOBBIN_FOREVER)
            EXPECT_STATUS(status, crew->config.collect ? BOBBIN_EMPTY : BOBBIN_INVALID);
        return NULL;
    }
    ticket *task = ticket_of(bobbin_future_arg(future));
    EXPECT(task->team == crew);
    EXPECT(ticket_wait_on(task, future, 0) != BOBBIN_TIMEOUT);
    BUMP(task->collections);
    bobbin_future_release(future);
    return task;
}

void submit_to_team(actor *self)
{
    team *crew = shared_team(self);
    if (crew->group)
        submit_member(self, crew);
}

void flood_team(actor *self)
{
    team *crew = shared_team(self);
    for (unsigned left = rng_below(&self->random, 10); crew->group && left > 0; left--)
        submit_member(self, crew);
}

void count_team(actor *self)
{
    size_t pending = bobbin_group_pending(shared_team(self)->group);
    EXPECT(pending <= PEEK(self->round->ticket_count));
}

void cancel_team(actor *self)
{
    cancel_members(shared_team(self));
}

static void await_team_future(actor *self, team *crew)
{
    bobbin_future *future = NULL;
    if (!round_grants(self->round, bobbin_group_future(crew->group, &future)))
        return;
    quarry outer = quarry_swap((quarry){.team = crew});
    bobbin_status status = bobbin_future_wait(future, any_timeout(self), NULL);
    quarry_swap(outer);
    EXPECT(status != BOBBIN_DEADLOCK || wait_may_be_refused());
    if (one_in(&self->random, 2))
        bobbin_future_cancel(future);
    bobbin_future_release(future);
}

void wait_for_team(actor *self)
{
    team *crew = shared_team(self);
    if (crew->group && one_in(&self->random, 4))
        await_team_future(self, crew);
    else if (crew->group)
        await_members(crew, any_timeout(self));
}

void collect_from_team(actor *self)
{
    team *crew = shared_team(self);
    if (crew->group)
        collect_member(crew, any_timeout(self));
}

typedef struct {
    team *crew;
    ticket *members[MOST_OWN_MEMBERS];
    size_t count;
    int descriptor; /* or -1 */
} own_team;

static void open_descriptor(const race *round, own_team *own)
{
    own->descriptor = notifier_of(own->crew->group);
    EXPECT(own->descriptor >= 0 || (round_is_short(round) && errno == EMFILE));
}

static void expect_readable(const own_team *own, bool readable)
{
    if (own->descriptor >= 0)
        EXPECT_EQ(readable_within(own->descriptor, 0), readable);
}

static void expect_all_ended(const own_team *own)
{
    for (size_t i = 0; i < own->count; i++)
        EXPECT_EQ(own->members[i]->dones, own->members[i]->has_done);
}

static void await_own(const own_team *own)
{
    bobbin_status status = await_members(own->crew, BOBBIN_FOREVER);
    if (status == BOBBIN_DEADLOCK || following_may_be_lost(own->crew->round, status))
        return;
    expect_all_ended(own);
    bool all_succeeded = true;
    for (size_t i = 0; i < own->count; i++) {
        const ticket *task = own->members[i];
        all_succeeded &= task->runs > 0 && task->returns == 0 && !task->exited;
    }
    EXPECT_EQ(status == BOBBIN_OK, all_succeeded);
    EXPECT_EQ(bobbin_group_pending(own->crew->group), own->crew->config.collect ? own->count : 0);
    expect_readable(own, own->crew->config.collect && own->count > 0);
}

static void collect_own(const own_team *own)
{
    bobbin_collect order = own->crew->config.collect;
    for (size_t i = 0; order != BOBBIN_COLLECT_NONE && i < own->count; i++) {
        const ticket *task = collect_member(own->crew, BOBBIN_FOREVER);
        if (!task && following_may_be_lost(own->crew->round, BOBBIN_NO_RESOURCES))
            return;
        EXPECT(order == BOBBIN_COLLECT_IN_ORDER ? task == own->members[i] : task != NULL);
    }
    EXPECT(collect_member(own->crew, BOBBIN_FOREVER) == NULL);
    expect_readable(own, false);
}

static void close_own(const own_team *own, bool detach)
{
    BUMP(own->crew->closes_begun);
    if (detach) {
        bobbin_group_detach(own->crew->group);
        return;
    }
    quarry outer = quarry_swap((quarry){.team = own->crew});
    bobbin_group_destroy(own->crew->group);
    quarry_swap(outer);
    if (!wait_may_be_refused())
        expect_all_ended(own);
}

void use_own_team(actor *self)
{
    rng *random = &self->random;
    own_team own = {.crew = team_create(self->round, random), .descriptor = -1};
    if (!own.crew->group)
        return;
    if (one_in(random, 4))
        open_descriptor(self->round, &own);
    for (unsigned left = rng_below(random, MOST_OWN_MEMBERS + 1); left > 0; left--) {
        ticket *task = submit_member(self, own.crew);
        if (task->admission == BOBBIN_OK)
            own.members[own.count++] = task;
    }
    if (one_in(random, 4))
        open_descriptor(self->round, &own);
    if (one_in(random, 4))
        cancel_members(own.crew);
    if (one_in(random, 3))
        await_own(&own);
    if (one_in(random, 2) && !wait_may_be_refused())
        collect_own(&own);
    close_own(&own, one_in(random, 2));
}
