#include "parallel/ranges.h"

#include "parallel/branch.h"

/* A claim that took less than this would be mostly the cost of claiming. */
#define QUICKEST_CLAIM INT64_C(500)
/* About what it costs to move a loop's description and its news between CPUs. */
#define LEAST_USEFUL_HELP INT64_C(600)

enum {
    CLAIM_DIVISOR = 4,
    /* One in this many of its share. A helper does little at first, while the data is elsewhere. */
    LEAST_USEFUL_PART = 16,
    WIDE_TEAM = 8
};

_Static_assert(sizeof(struct loop) <= TEAM_LOOP_BYTES, "a team has room for its loop");

static ALWAYS_INLINE bool loop_call_body_once(struct loop *loop, size_t begin, size_t end,
                                              unsigned slot)
{
    if (load_relaxed(&loop->error) != 0)
        return false;
    int error = loop->body(loop->arg, begin, end, slot);
    int none = 0;
    if (UNLIKELY(error != 0))
        cas_relaxed(&loop->error, &none, error);
    return error == 0;
}

static OUT_OF_LINE bool loop_call_body_in_parts(struct loop *loop, size_t begin, size_t end,
                                                unsigned slot)
{
    struct partition parts = partition_of(begin, end, 1, (end - begin - 1) / loop->max_range + 1);
    for (size_t part = 0; part < parts.pieces; part++) {
        if (!loop_call_body_once(loop, partition_edge(&parts, part),
                                 partition_edge(&parts, part + 1), slot))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool loop_call_body(struct loop *loop, size_t begin, size_t end, unsigned slot)
{
    return LIKELY(end - begin <= loop->max_range) ? loop_call_body_once(loop, begin, end, slot)
                                                  : loop_call_body_in_parts(loop, begin, end, slot);
}

static ALWAYS_INLINE bool loop_run_claim(struct loop *loop, struct claim claim, unsigned slot)
{
    return loop_call_body(loop, partition_edge(&loop->pieces, claim.begin),
                          partition_edge(&loop->pieces, claim.end), slot);
}

/* How a thread has got on with its own share. */
struct share_progress {
    uint32_t pieces;
    uint32_t least_claim;
    int64_t first_claim_took;
    uint32_t first_claim_pieces;
};

static struct share_progress work_through_own(struct team *team, unsigned slot)
{
    struct loop *loop = team_loop(team);
    struct share_progress progress = {0, 1, 0, 0};
    struct claim_size size = {CLAIM_DIVISOR, 1, loop->largest_claim};
    int64_t start = os_stopwatch();
    for (struct claim claim; share_claim(&team->shares[slot], true, size, &claim) &&
                             loop_run_claim(loop, claim, slot);) {
        if (progress.pieces == 0) {
            progress.first_claim_pieces = claim.end - claim.begin;
            progress.first_claim_took = os_stopwatch() - start + 1;
            int64_t quick =
                QUICKEST_CLAIM * progress.first_claim_pieces / progress.first_claim_took;
            size.least = progress.least_claim =
                between_one_and((uint64_t)quick, loop->largest_quick_claim);
        }
        progress.pieces += claim.end - claim.begin;
    }
    return progress;
}

/* Many may come to one share, so each takes less of it than its holder does. */
static void work_through_others(struct team *team, uint32_t state, unsigned slot,
                                uint32_t least_claim)
{
    struct loop *loop = team_loop(team);
    unsigned size = load_relaxed(&team->size);
    struct claim_size claim_size = {CLAIM_DIVISOR + size - 2, (least_claim + 1) / 2,
                                    loop->largest_claim};
    bool is_wide = size >= WIDE_TEAM;
    if (is_wide && team_is_drained(team, state))
        return;
    for (unsigned other = 0; size > 2 && other < size; other++)
        cpu_prefetch(&team->shares[other]);
    for (unsigned step = 1, other = slot; step < size; step++) {
        other = other + 1 < size ? other + 1 : 0;
        for (struct claim claim; share_claim(&team->shares[other], false, claim_size, &claim);) {
            if (!loop_run_claim(loop, claim, slot))
                return;
        }
        if (is_wide && step % WIDE_TEAM == 0 && team_is_drained(team, state))
            return;
    }
    if (is_wide)
        team_note_drained(team, state);
}

/* False if the loop is over: it has failed, or nothing is left. */
static ALWAYS_INLINE bool lead_until_helped(struct team *team)
{
    struct loop *loop = team_loop(team);
    unsigned size = load_relaxed(&team->size);
    for (unsigned share = 0; share < size;) {
        struct claim claim;
        if (team_slot_is_taken(team, 1))
            return true;
        if (!share_claim(&team->shares[share], share == 0,
                         (struct claim_size){1, 1, loop->largest_claim_alone}, &claim))
            share++;
        else if (!loop_run_claim(loop, claim, 0))
            return false;
    }
    return false;
}

ALWAYS_INLINE void loop_lead(struct team *team, struct claim first, bool expects_help)
{
    if (loop_run_claim(team_loop(team), first, 0) && (expects_help || lead_until_helped(team))) {
        uint32_t least_claim = work_through_own(team, 0).least_claim;
        work_through_others(team, team_state(team), 0, least_claim);
    }
}

bool loop_help(struct worker *worker, bool is_idle, struct team *team, uint32_t state,
               unsigned slot)
{
    struct loop *loop = team_loop(team);
    struct theft theft;
    theft_begin(&theft, worker, is_idle, loop->root, &team->latch, loop->fp_mode);
    struct share_progress own = work_through_own(team, slot);
    bool was_useful =
        LEAST_USEFUL_PART * own.pieces * load_relaxed(&team->size) >= loop->pieces.pieces &&
        own.first_claim_took * own.pieces >= LEAST_USEFUL_HELP * own.first_claim_pieces;
    work_through_others(team, state, slot, own.least_claim);
    theft_end(&theft, worker);
    team_leave(team, state, slot);
    return was_useful;
}
