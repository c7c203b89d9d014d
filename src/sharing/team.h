/* The threads of one loop, and its pieces.
 *
 * Each slot has a share of the pieces, in one word on a line of its own. Its holder claims from the
 * front, and others from the back once their own share is empty. Pieces never move between shares,
 * so all that has not been claimed can be seen by everyone, and a share that is empty stays so.
 *
 * A helper joins and leaves through that same word, so nothing that it does is on a line that all
 * helpers write. That needs memory which is there before it has joined: a team lasts as long as its
 * pool, and runs one loop after another, each in an epoch of its own.
 *
 *     FREE --leader--> LED --leader--> OPEN --helper--> FULL --leader--> LED --leader--> FREE
 *
 * The race to fear is a helper that joins as the leader returns. The helper takes a slot and then
 * reads the phase; the leader ends the open phases and then reads the slots. Both are sequentially
 * consistent, so either the helper backs out or the leader waits for it. */
#ifndef BOBBIN_SHARING_TEAM_H
#define BOBBIN_SHARING_TEAM_H

#include "core/latch.h"
#include "core/spin.h"

enum {
    MOST_PIECES = (1 << 15) - 1
};

enum phase {
    PHASE_FREE,
    PHASE_LED,
    PHASE_OPEN,
    PHASE_FULL, /* no slot or no piece is left */
    PHASES
};

struct share {
    _Alignas(LINE_SIZE) ATOMIC(uint64_t) word;
};

struct claim {
    uint32_t begin, end;
};

enum {
    TEAM_LOOP_BYTES = 112
};

struct team {
    OWN_LINE ATOMIC(uint32_t) state; /* the epoch times PHASES, and the phase */
    ATOMIC(unsigned) wanted;         /* how many workers should be attached for this loop */
    ATOMIC(unsigned) size;           /* how many slots this loop has */
    /* The leader's to fill before the team opens, and a helper's to read once it has joined. */
    _Alignas(max_align_t) unsigned char loop[TEAM_LOOP_BYTES];

    /* Workers that are either in this team's loop, or watching for its next. */
    OWN_LINE ATOMIC(unsigned) attached;
    ATOMIC(bool) wants_worker; /* even if its loop is over by the time that one comes */
    struct team *next;         /* constant: of its stripe's */
    unsigned capacity;         /* constant */

    OWN_LINE ATOMIC(uint32_t) drained; /* the last epoch in which no piece was found left */

    OWN_LINE struct latch latch; /* of the helpers that the leader has to wait for */
    ATOMIC(bool) is_nested;      /* the latch has a parent */
    ATOMIC(unsigned) inspectors; /* waiters that are following its parents */

    struct share shares[];
};

/* A stripe's teams, newest first. Start from NULL. */
typedef ATOMIC(struct team *) team_list;

INTERNAL struct team *teams_first(team_list *teams);
INTERNAL void teams_free(team_list *teams);

INTERNAL uint32_t team_state(struct team *team);
INTERNAL unsigned team_attached(struct team *team);
/* Whether an idle worker should attach itself. */
INTERNAL bool team_has_work(struct team *team);

static inline enum phase phase_of(uint32_t state)
{
    return (enum phase)(state % PHASES);
}

static inline uint32_t epoch_of(uint32_t state)
{
    return state / PHASES;
}

/* For the leader, who has slot 0. */

/* A team with `size` slots, or NULL if out of memory. */
INTERNAL struct team *team_lead(team_list *teams, unsigned size, struct latch *within);
INTERNAL void team_deal(struct team *team, unsigned slot, struct claim pieces);
INTERNAL void team_open(struct team *team);
INTERNAL bool team_slot_is_taken(struct team *team, unsigned slot);
/* Lets no more helpers in. It spins for those that are in, if it may, and leaves any that remain in
 * the latch. */
INTERNAL void team_close(struct team *team, bool may_spin);
/* Once the latch is empty. */
INTERNAL void team_give_back(struct team *team);

/* For a helper. */

INTERNAL void team_ask_for_worker(struct team *team);
/* A loop starts out wanting one worker. This asks for at least that many. */
INTERNAL void team_want(struct team *team, unsigned wanted);
/* These two return how many were attached before. */
INTERNAL unsigned team_attach(struct team *team);
INTERNAL unsigned team_detach(struct team *team);

/* Takes a slot in the loop that was open in `state`: `preferred`, if it can. 0 if it got none. */
INTERNAL unsigned team_join(struct team *team, uint32_t state, unsigned preferred);
/* The same, if the loop is below `ancestor`. */
INTERNAL unsigned team_join_below(struct team *team, uint32_t state, const struct latch *ancestor);
/* It has found no piece left. */
INTERNAL void team_leave(struct team *team, uint32_t state, unsigned slot);

/* For both. Whoever finds every share empty says so, and saves the others the search. */
INTERNAL bool team_is_drained(struct team *team, uint32_t state);
INTERNAL void team_note_drained(struct team *team, uint32_t state);

/* That part of what is left, within two bounds of which the lower counts for more. */
struct claim_size {
    uint32_t divisor, least, most;
};

/* False if nothing is left of the share. */
INTERNAL bool share_claim(struct share *share, bool from_front, struct claim_size size,
                          struct claim *claim);

#endif
