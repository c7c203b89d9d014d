/* One round of a race: threads do random things to a pool, and every task keeps a ticket of what
 * happened to it. Afterwards the tickets must agree with each other and with the counters. */
#ifndef TESTS_PROPERTY_RACE_H
#define TESTS_PROPERTY_RACE_H

#include "support/support.h"

enum {
    GROWTHS = BOBBIN_THREADS_FIRST + 1,
    RACE_ORDERS = BOBBIN_ANY_ORDER + 1,
    RACE_VARIANTS = POLICIES * RACE_ORDERS * GROWTHS,
    MOST_RACERS = 3,
    MOST_TICKETS = 4096,
    MOST_THREADS = 4,
    MOST_SPARES = 2,
    MOST_WORKERS = MOST_THREADS + MOST_SPARES,
    MOST_TEAMS = 512,
    SHARED_TEAMS = 3,
    MOST_FOLLOWED = 3,
    /* Tasks of this generation do nothing to the pool, so every race ends. */
    LAST_GENERATION = 2
};

/* The race's own records order nothing, so that they hide no missing ordering from a sanitizer. */
#define PEEK(counter) atomic_load_explicit(&(counter), memory_order_relaxed)
#define BUMP(counter) atomic_fetch_add_explicit(&(counter), 1, memory_order_relaxed)

typedef struct race race;

typedef struct {
    int variant; /* The policy, the order and the growth. */
    unsigned racers, acts;
    unsigned acting_odds;  /* One task in this many does something to the pool. */
    unsigned timer_odds;   /* One in this many has a delay; likewise a timeout, and a period. */
    unsigned shared_teams; /* How many of them are used. */
    int64_t long_while;    /* The longest of delays, timeouts and sleeps. */
    uint64_t left_out;     /* A bit for each operation that nobody does. */
    size_t stack_size;
    bool (*has_run_short)(void); /* NULL if the system grants all that the library asks for. */
} race_plan;

/* A group, and what was done to it. Its tasks are all of the last generation. */
typedef struct {
    const race *round;
    bobbin_group *group; /* NULL if there was no memory for it. */
    bobbin_group_config config;
    atomic_uint cancels_begun, closes_begun;
    atomic_uint running;
} team;

typedef struct ticket {
    struct ticket *self; /* First, as it is in a copied argument. */
    race *round;

    /* Set before the submit. */
    uint64_t seed;
    unsigned generation;
    size_t copy_size;
    int returns;
    bool has_done, has_release, blocks, destroys_pool, may_pass_bound;
    team *team;
    int64_t delay, period, timeout;
    bobbin_repeat repeat;
    int64_t submitted_at;
    unsigned most_runs; /* A periodic task returns its error from the last of them. */
    bobbin_after after_mode;
    struct ticket *followed[MOST_FOLLOWED];
    size_t followed_count;
    bool has_promise; /* That it also comes after. */
    int promise_result;

    /* Not atomic: only the pool's promises order these. */
    unsigned runs, runs_on_workers, dones, releases, shown_unstarted;
    bool ran_on_caller, exited;
    bobbin_status told;

    /* Set by the submitter. */
    bobbin_status admission;
    bobbin_future *future;

    /* The future is released when the last user lets go. It starts with one, its owner. */
    atomic_uint future_users;
    atomic_bool owner_left;
    atomic_uint removals; /* Cancels and removals that claimed to drop it. */
    atomic_uint collections, promises_kept, successes;
    atomic_uint stop_requests;  /* Cancels begun. */
    atomic_uint endings_waited; /* A bit for each ending that its future gave. */
} ticket;

struct race {
    race_plan plan;
    bobbin_pool *pool;
    bobbin_config config; /* As created. */
    bool fixed_policy;
    bool plain_only;    /* So that the fast path also races with nothing but itself in the queue. */
    bool observed;      /* Otherwise timing and tracing stay off, for the same reason. */
    bool closes_inside; /* Its tasks and callbacks may shut it down. */
    bool hooks_act, has_followers;
    bool pool_is_gone;
    uint64_t seed;
    atomic_uint acts_done, hook_acts, acts_on_exit;
    atomic_uint cancels_being_heard;
    atomic_size_t largest_capacity;

    /* Another round, on whose pool this one's code acts too. Each may wait for room in the other,
     * but the downstream one's code never waits for the other's tasks. */
    race *neighbour;
    bool is_downstream;
    atomic_uint guests; /* The neighbour's acts that have begun here. */
    latch guests_gone;

    atomic_uint ticket_count;
    ticket tickets[MOST_TICKETS];
    atomic_uint team_count;
    team teams[MOST_TEAMS]; /* Any thread may use the first SHARED_TEAMS. */

    /* Each rises before its call. */
    atomic_uint closes_begun, shutdowns_begun, stops_begun;
    atomic_bool closed; /* Set after a call that refuses outsiders has returned. */

    atomic_uint threads_started, threads_exited, before_tasks, after_tasks;
    latch terminations;
    bobbin_stats final_stats;
};

/* Where a piece of code runs, which limits what it may do. */
typedef enum {
    IN_OUTSIDER = 1,
    IN_TASK = 2,
    IN_CALLBACK = 4, /* Any other code that is surely the pool's own. */
    IN_GUEST = 8     /* Code that the pool may or may not take for its own, such as a `release`. */
} place;

typedef struct {
    race *round;
    rng random;
    place where;
    unsigned generation; /* Of the tasks that it submits. */
} actor;

static inline bool one_in(rng *random, unsigned count)
{
    return rng_below(random, count) == 0;
}

/* round.c, in the order of a round's stages */

/* NULL if there was no memory for the pool. */
race *round_open(race_plan plan, rng *random);
/* Gives the round a downstream neighbour, which goes through the other stages with it. */
void round_open_neighbour(race *round, rng *random);
void round_run_racers(race *round, rng *random);
/* Returns once the pool has terminated. True if that was by a bobbin_destroy that waits. */
bool round_end_pool(race *round, rng *random);
/* Releases the groups and futures, audits the round and frees it. */
void round_finish(race *round);

/* Whether the system has refused the library anything so far. */
bool round_is_short(const race *round);
/* Fails unless the status is BOBBIN_OK, or a BOBBIN_NO_RESOURCES that has a cause. */
bool round_grants(const race *round, bobbin_status status);

/* operations.c */

/* Does one random thing that is allowed where the actor is. */
void act(actor *self);
/* 0 where the actor must not wait. */
int64_t brief_timeout(actor *self);
/* Draws the fields that bobbin_configure may change, except the policy and the growth. */
void draw_limits(race *round, rng *random, bobbin_config *config);
bobbin_policy draw_policy(rng *random);

/* chains.c */

void run_a_chain(actor *self);

/* closing.c */

/* One of the shutdowns after which the pool is still the caller's. */
void close_pool(actor *self);
void close_from_inside(actor *self);

/* teams.c */

team *team_create(race *round, rng *random);
bool team_may_be_cancelled(team *crew);
/* Operations on a shared team. */
void submit_to_team(actor *self);
void count_team(actor *self);
void flood_team(actor *self);
void cancel_team(actor *self);
void wait_for_team(actor *self);
void collect_from_team(actor *self);
/* The whole life of a team of the actor's own. */
void use_own_team(actor *self);

/* splitting.c */

void fork_a_tree(actor *self);
void run_a_loop(actor *self);
void repeat_a_loop(actor *self);
void run_nested_loops(actor *self);
void reduce_a_range(actor *self);
void run_a_pipeline(actor *self);

/* dozing.c */

/* Sleeps until time is up or the task is asked to stop. */
void doze(actor *self);

/* following.c */

typedef struct {
    bobbin_future *futures[MOST_FOLLOWED + 1];
    ticket *borrowed[MOST_FOLLOWED];
    size_t count, borrowed_count;
    bobbin_promise *promise; /* Of the last future, or NULL. */
} predecessors;

/* These two come before and after the task's submit. */
predecessors predecessors_draw(actor *self, ticket *task);
void predecessors_let_go(const predecessors *found, ticket *task);
/* Fails if what the task comes after does not let it run yet. */
void following_check_start(ticket *task);
bool following_may_skip(ticket *task);
/* Whether a wait may have given up, for want of memory to find what its tasks come after. */
bool following_may_be_lost(const race *round, bobbin_status status);

/* observing.c */

void switch_timing(actor *self);
void switch_tracing(actor *self);
void read_metrics(actor *self);
void read_workers(actor *self);
void read_prometheus(actor *self);

/* timing.c */

int64_t draw_duration(const race *round, rng *random);
/* May give the task a delay, and a period or a timeout. */
void timing_draw(ticket *task, rng *random);
/* Fails if the task's next run would be early. */
void timing_check_start(const ticket *task);
bool timing_may_have_expired(const ticket *task);

/* ticket.c */

typedef enum {
    BY_EXECUTE,
    BY_SUBMIT,
    BY_SUBMIT_WITHIN
} entrance;

typedef struct {
    entrance by;
    bool with_future;
    bool is_bare; /* With nothing else that would need a header. */
    int64_t timeout;
    team *team;
    bool destroys_pool; /* From its `done`. */
} submission;

/* What a thread is waiting for, and so may run on top of the task that waits. */
typedef struct {
    const ticket *task;
    const team *team;
} quarry;

/* Sets the calling thread's, and returns what it was. */
quarry quarry_swap(quarry sought);

/* Submits a random task, and checks the answer. */
ticket *ticket_submit(actor *self, submission how);
ticket *ticket_of(void *arg);
/* Fails unless the task has yet to end, and has a run to come. */
void ticket_expect_waiting(const ticket *task);
/* What its latest run returned. */
int ticket_result(const ticket *task);

/* Keeps the ticket's future valid until ticket_return_future. False if it has none. */
bool ticket_borrow_future(ticket *task);
/* The same for a recent task of any thread's. NULL if the one that it drew has none. */
ticket *ticket_borrow_recent(race *round, rng *random);
void ticket_return_future(ticket *task);
/* Ends the owner's use of the future, unless that has been done. The caller has borrowed it. */
void ticket_disown_future(ticket *task);
/* Waits on a borrowed future, and checks what it gives. */
bobbin_status ticket_wait(ticket *task, int64_t timeout);
/* The same, for any future of the task's. */
bobbin_status ticket_wait_on(ticket *task, bobbin_future *future, int64_t timeout);

/* callbacks.c */

/* What is on the calling thread's stack. */
typedef struct {
    unsigned depth;     /* Of tasks and callbacks that are acting. */
    bool is_outsider;   /* The race started the thread. */
    bool must_not_wait; /* It owes a resume, or some task cannot go on until it has. */
    bool is_downstream; /* Some of them are the downstream round's. */
    bool is_shown_unstarted, is_exiting;
    const ticket *being_submitted; /* By the innermost of them. */
    quarry awaited;
    const race *host; /* That the innermost of them is visiting. */
} situation;

situation *this_situation(void);
bool may_wait_for_tasks(const race *round);
bool is_on_timer_thread(void);
/* Whether the pool may have cause to answer BOBBIN_DEADLOCK. */
bool wait_may_be_refused(void);

enum {
    SALT_DONE = 1,
    SALT_RELEASE,
    SALT_BEFORE_TASK,
    SALT_AFTER_TASK,
    SALT_SATURATED,
    SALT_UNSTARTED
};

/* Each of these may act. `salt` tells one of a task's callbacks from another. */
void act_inside(actor *self);
void act_in_callback(const ticket *task, place where, unsigned salt);
void act_in_hook(race *round, place where, bool may_wait);

void visit_neighbour(actor *self);
/* Returns once the neighbour's code has made its last call on the round's pool. */
void bar_guests(race *round);

/* audit.c */

bool round_may_discard(const race *round);

/* Checks a round whose pool has terminated, and whose futures are released. */
void audit(race *round);

#endif
