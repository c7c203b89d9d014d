/* Running a loop's ranges, as its leader or as a helper. sharing/team.h has the protocol.
 *
 * Nothing here depends on earlier loops. A thread claims a quarter of what is left of a share, so
 * claims shrink as the loop nears its end, but not below what took it a few hundred nanoseconds in
 * this loop. While nobody has come to help, the leader takes a few
 * large claims instead, since a loop that is over so soon is not worth dividing. */
#ifndef BOBBIN_PARALLEL_RANGES_H
#define BOBBIN_PARALLEL_RANGES_H

#include "core/partition.h"
#include "engine/frame.h"

typedef int loop_body(void *arg, size_t begin, size_t end, unsigned slot);

/* In a team's `loop`. Constant, but for one write to `error`. */
struct loop {
    loop_body *body;
    void *arg;
    struct partition pieces;
    size_t max_range; /* SIZE_MAX for none */
    struct frame *root;
    os_fp_mode fp_mode;
    uint16_t largest_claim, largest_quick_claim, largest_claim_alone;
    ATOMIC(int) error;
};

static inline struct loop *team_loop(struct team *team)
{
    return (struct loop *)(void *)team->loop;
}

/* For the size of a claim. */
static inline uint16_t between_one_and(uint64_t value, uint32_t most)
{
    return (uint16_t)(value < 1 ? 1 : value > most ? most : value);
}

/* Calls the body on that range, in parts if it is too long. False once the loop has failed. */
INTERNAL bool loop_call_body(struct loop *loop, size_t begin, size_t end, unsigned slot);

/* Runs `first`, and then claims until nothing is left. */
INTERNAL void loop_lead(struct team *team, struct claim first, bool expects_help);

/* For a worker that has taken a slot: claims until nothing is left, and leaves the team. True if it
 * did enough to have been worth its coming. */
INTERNAL bool loop_help(struct worker *worker, bool is_idle, struct team *team, uint32_t state,
                        unsigned slot);

#endif
