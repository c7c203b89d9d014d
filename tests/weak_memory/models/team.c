/* A team with no pool: one loop after another, and helpers that come at any time. */
#include "sharing/team.h"
#include "model.h"

enum {
    LOOPS = 3,
    SLOTS = 3
};

/* On the heap, so that any touch after its leader has returned shows. */
struct loop {
    struct latch within;
    int visits[SLOTS];
};

static team_list teams;
static struct latch root;

static void run_pieces(struct team *team, unsigned slot)
{
    struct loop *loop = *(struct loop **)(void *)team->loop;
    for (unsigned step = 0; step < SLOTS; step++) {
        struct claim claim;
        if (share_claim(&team->shares[(slot + step) % SLOTS], step == 0,
                        (struct claim_size){1, 1, 1}, &claim))
            increment(&loop->visits[claim.begin]);
    }
}

static void lead_a_loop(void)
{
    struct loop *loop = os_allocate_lines(sizeof *loop);
    loop->within.parent = &root;
    struct team *team = team_lead(&teams, SLOTS, either() ? &loop->within : NULL);
    *(struct loop **)(void *)team->loop = loop;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        team_deal(team, slot, (struct claim){slot, slot + 1});
    team_open(team);
    run_pieces(team, 0);
    team_close(team, either());
    while (!latch_is_empty(&team->latch)) {
        latch_clear_news(&team->latch);
        latch_sleep(&team->latch);
    }
    team_give_back(team);
    for (unsigned slot = 0; slot < SLOTS; slot++)
        CHECK(loop->visits[slot] == 1);
    os_free(loop);
}

static void *help_now_and_then(void *unused)
{
    for (int look = 0; look < 2 * LOOPS; look++, checker_yield()) {
        struct team *team = teams_first(&teams);
        uint32_t state = team ? team_state(team) : PHASE_FREE;
        if (phase_of(state) != PHASE_OPEN)
            continue;
        unsigned slot = either() ? team_join(team, state, 1) : team_join_below(team, state, &root);
        if (slot != 0) {
            run_pieces(team, slot);
            team_leave(team, state, slot);
        }
    }
    return unused;
}

static void *lead_loops(void *unused)
{
    for (int loop = 0; loop < LOOPS; loop++)
        lead_a_loop();
    return unused;
}

MODEL(helper_backs_out_or_its_leader_waits_for_it, 8000)
{
    os_thread first = model_start(help_now_and_then, NULL);
    os_thread second = model_start(either() ? help_now_and_then : lead_loops, NULL);
    lead_loops(NULL);
    os_thread_join(first);
    os_thread_join(second);
    teams_free(&teams);
}

static void want_another_worker(void)
{
    team_want(teams_first(&teams), 2);
}

static bool team_wants_worker(void)
{
    return team_has_work(teams_first(&teams));
}

MODEL(parking_worker_is_seen_or_sees_that_it_is_wanted, 300)
{
    struct team *team = team_lead(&teams, SLOTS, NULL);
    team_open(team);
    team_attach(team);
    check_parker_is_seen_or_sees(want_another_worker, team_wants_worker);
    teams_free(&teams);
}
