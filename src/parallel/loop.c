#include "parallel/loop.h"

#include "engine/settle.h"
#include "parallel/branch.h"
#include "parallel/steal.h"

enum {
    PIECES_PER_SHARE = 256,
    FEWEST_CLAIMS_PER_SHARE = 16,
    FEWEST_QUICK_CLAIMS = 4, /* in a share whose pieces turn out to be very short */
    FEWEST_CLAIMS_ALONE = 4  /* in the whole loop */
};

struct call {
    bobbin_pool *pool;
    size_t begin, end;
    const bobbin_loop_limits *limits;
    loop_body *body;
    void *arg;
};

static ALWAYS_INLINE void loop_describe(struct loop *loop, const struct call *call)
{
    loop->body = call->body;
    loop->arg = call->arg;
    loop->max_range = call->limits->max_range != 0 ? call->limits->max_range : SIZE_MAX;
    store_relaxed(&loop->error, 0);
}

static int run_alone(const struct call *call)
{
    struct loop loop;
    loop_describe(&loop, call);
    loop_call_body(&loop, call->begin, call->end, 0);
    return load_relaxed(&loop.error);
}

static ALWAYS_INLINE void loop_size_claims(struct loop *loop, uint32_t share, bool expects_help)
{
    const struct partition *pieces = &loop->pieces;
    uint32_t most = share;
    if (loop->max_range != SIZE_MAX)
        most = between_one_and(
            loop->max_range / (pieces->shorter_length + (pieces->longer_pieces != 0)), share);
    loop->largest_claim = between_one_and(share / FEWEST_CLAIMS_PER_SHARE, most);
    loop->largest_quick_claim =
        expects_help ? 1 : between_one_and(share / FEWEST_QUICK_CLAIMS, most);
    loop->largest_claim_alone = between_one_and(pieces->pieces / FEWEST_CLAIMS_ALONE, most);
}

/* Returns the leader's first claim, which is in no share. */
static ALWAYS_INLINE struct claim loop_deal(struct team *team, unsigned size, bool expects_help)
{
    struct loop *loop = team_loop(team);
    uint32_t share = (uint32_t)loop->pieces.pieces / size;
    uint32_t longer = (uint32_t)loop->pieces.pieces % size;
    loop_size_claims(loop, share, expects_help);
    struct claim first = {0,
                          expects_help ? 1 : between_one_and(share / 4, loop->largest_claim_alone)};
    for (uint32_t slot = 0, begin = 0; slot < size; slot++) {
        uint32_t end = begin + share + (slot < longer);
        team_deal(team, slot, (struct claim){slot == 0 ? first.end : begin, end});
        begin = end;
    }
    return first;
}

static ALWAYS_INLINE int run_with_team(const struct call *call, struct team *team,
                                       struct frame *frame, struct partition pieces, unsigned size)
{
    bobbin_pool *pool = call->pool;
    struct loop *loop = team_loop(team);
    loop_describe(loop, call);
    loop->pieces = pieces;
    loop->root = frame->root;
    loop->fp_mode = os_fp_get();
    /* Beside the wake-up that it takes to get a helper, fine claims cost nothing. */
    bool expects_help = team_attached(team) == 0 && pool_has_idle_cpu(pool);
    struct claim first = loop_deal(team, size, expects_help);
    team_open(team);
    sharing_wake_joiners(&pool->sharing, frame->within);
    if (team_attached(team) == 0) {
        if (idle_parked(&pool->idle) != 0)
            team_ask_for_worker(team);
        pool_recruit(pool, 1, 1);
    }
    frame->within = &team->latch;
    loop_lead(team, first, expects_help);
    frame_close_forks(frame);
    team_close(team, pool_may_spin(pool));
    if (!latch_is_empty(&team->latch))
        join_latch(pool, &team->latch);
    int error = load_relaxed(&loop->error);
    team_give_back(team);
    return error;
}

static OUT_OF_LINE void trace_own_share(struct frame *frame)
{
    struct worker *worker = own_worker(frame->pool);
    probe_begin_loop(&frame->probe, worker ? &worker->probe : NULL,
                     frame->outer && frame->outer->pool == frame->pool);
}

static ALWAYS_INLINE int run_in_pool(const struct call *call)
{
    bobbin_pool *pool = call->pool;
    struct frame frame;
    branch_begin_here(&frame, pool);
    struct caller caller = frame.effects.caller;
    if (UNLIKELY(probes_observing(&pool->probes) & OBSERVING_TRACE))
        trace_own_share(&frame);

    unsigned parallelism = load_relaxed(&pool->parallelism);
    unsigned threads =
        call->limits->max_threads - 1 < parallelism ? call->limits->max_threads : parallelism;
    struct partition pieces = partition_of(
        call->begin, call->end, call->limits->grain,
        threads < MOST_PIECES / PIECES_PER_SHARE ? threads * PIECES_PER_SHARE : MOST_PIECES);
    unsigned size = pieces.pieces < threads ? (unsigned)pieces.pieces : threads;
    struct team *team = size > 1
                            ? team_lead(&sharing_own_stripe(&pool->sharing, caller.stripe)->teams,
                                        size, frame.within)
                            : NULL;
    int error = team ? run_with_team(call, team, &frame, pieces, size) : run_alone(call);
    if (UNLIKELY(frame.probe.observing) && pool_is_usable(pool))
        probe_end(&frame.probe, &pool->probes, BOBBIN_OK, false);
    branch_end(&frame);
    return error;
}

int loop_run(bobbin_pool *pool, size_t begin, size_t end, const bobbin_loop_limits *limits,
             loop_body *body, void *arg)
{
    const struct call call = {pool, begin, end, limits, body, arg};
    enum sharer sharer = sharer_enter(pool);
    if (sharer == SHARER_NONE)
        return run_alone(&call);
    int error = run_in_pool(&call);
    sharer_leave(pool, sharer);
    return error;
}
