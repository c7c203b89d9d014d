#include "sharing/team.h"

#include "os/cpu.h"

/* Long enough for helpers that are on their last piece of a short loop. */
#define CLOSING_SPIN BOBBIN_US(4)

/* A share's word, from the low bits up: begin, end, the slot's state, and the epoch. */
enum slot_state {
    SLOT_OPEN,
    SLOT_TAKEN,
    SLOT_AWAITED, /* taken, and in the latch */
    SLOT_LEFT
};

enum {
    SHARE_END_SHIFT = 15,
    SHARE_STATE_SHIFT = 30,
    SHARE_EPOCH_SHIFT = 32
};

static uint64_t share_tag(uint32_t state, enum slot_state slot)
{
    return (uint64_t)epoch_of(state) << SHARE_EPOCH_SHIFT | (uint64_t)slot << SHARE_STATE_SHIFT;
}

static bool share_is(uint64_t word, uint32_t state, enum slot_state slot)
{
    return word >> SHARE_STATE_SHIFT == share_tag(state, slot) >> SHARE_STATE_SHIFT;
}

static uint64_t share_with(uint64_t word, uint32_t state, enum slot_state slot)
{
    return share_tag(state, slot) | (word & ((UINT64_C(1) << SHARE_STATE_SHIFT) - 1));
}

static uint32_t state_with(uint32_t state, enum phase phase)
{
    return epoch_of(state) * PHASES + phase;
}

/* Pairs with the release in team_new. */
ALWAYS_INLINE struct team *teams_first(team_list *teams)
{
    return load_seq_cst(teams);
}

void teams_free(team_list *teams)
{
    for (struct team *team = teams_first(teams), *next; team; team = next) {
        next = team->next;
        os_free(team);
    }
}

ALWAYS_INLINE uint32_t team_state(struct team *team)
{
    return load_seq_cst(&team->state);
}

ALWAYS_INLINE unsigned team_attached(struct team *team)
{
    return load_seq_cst(&team->attached);
}

bool team_has_work(struct team *team)
{
    if (load_relaxed(&team->wants_worker))
        return true;
    /* A team that has all it could use is left undisturbed. */
    unsigned attached = team_attached(team);
    return attached + 1 < team->capacity && phase_of(team_state(team)) == PHASE_OPEN &&
           attached < load_seq_cst(&team->wanted);
}

static OUT_OF_LINE struct team *team_new(team_list *teams, unsigned size)
{
    /* A power of two, so that loops of every width need only a few teams. */
    unsigned capacity = 2;
    while (capacity < size)
        capacity *= 2;
    struct team *team = os_allocate_lines(sizeof *team + capacity * sizeof *team->shares);
    if (!team)
        return NULL;
    store_relaxed(&team->state, PHASES + PHASE_LED);
    team->capacity = capacity;
    team->next = load_relaxed(teams);
    while (!cas_seq_cst(teams, &team->next, team))
        continue;
    return team;
}

/* Pairs with the release in team_give_back. */
static bool team_try_to_lead(struct team *team)
{
    cpu_prefetch_for_write(team);
    uint32_t state = load_relaxed(&team->state);
    return phase_of(state) == PHASE_FREE &&
           cas_acquire(&team->state, &state, state + PHASES + PHASE_LED);
}

ALWAYS_INLINE struct team *team_lead(team_list *teams, unsigned size, struct latch *within)
{
    struct team *team = teams_first(teams);
    while (team && (team->capacity < size || !team_try_to_lead(team)))
        team = team->next;
    if (UNLIKELY(!team))
        team = team_new(teams, size);
    if (UNLIKELY(!team))
        return NULL;
    store_relaxed(&team->size, size);
    store_relaxed(&team->wanted, 1);
    if (team->latch.parent != within) {
        team->latch.parent = within;
        store_relaxed(&team->is_nested, within != NULL);
    }
    return team;
}

ALWAYS_INLINE void team_deal(struct team *team, unsigned slot, struct claim pieces)
{
    uint64_t tag = share_tag(load_relaxed(&team->state), slot == 0 ? SLOT_LEFT : SLOT_OPEN);
    store_relaxed(&team->shares[slot].word,
                  tag | (uint64_t)pieces.end << SHARE_END_SHIFT | pieces.begin);
}

ALWAYS_INLINE void team_open(struct team *team)
{
    store_seq_cst(&team->state, state_with(load_relaxed(&team->state), PHASE_OPEN));
}

ALWAYS_INLINE bool team_slot_is_taken(struct team *team, unsigned slot)
{
    return (load_relaxed(&team->shares[slot].word) >> SHARE_STATE_SHIFT & SLOT_LEFT) != SLOT_OPEN;
}

/* The first slot from `slot` on whose helper is still in, or the team's size. The loads pair with
 * the release in slot_leave. */
static ALWAYS_INLINE unsigned first_taken(struct team *team, uint32_t state, unsigned slot)
{
    unsigned size = load_relaxed(&team->size);
    while (slot < size && !share_is(load_seq_cst(&team->shares[slot].word), state, SLOT_TAKEN))
        slot++;
    return slot;
}

static void slot_await(struct team *team, uint32_t state, unsigned slot)
{
    ATOMIC(uint64_t) *share = &team->shares[slot].word;
    latch_enter(&team->latch);
    for (uint64_t word = load_acquire(share); share_is(word, state, SLOT_TAKEN);
         word = load_acquire(share)) {
        if (cas_release(share, &word, share_with(word, state, SLOT_AWAITED)))
            return;
    }
    latch_leave(&team->latch);
}

static OUT_OF_LINE void team_await_helpers(struct team *team, uint32_t state, unsigned slot,
                                           bool may_spin)
{
    unsigned size = load_relaxed(&team->size);
    for (int64_t limit = os_stopwatch() + CLOSING_SPIN; may_spin && slot < size;) {
        for (unsigned later = slot; later < size; later++)
            cpu_prefetch(&team->shares[later]);
        slot = first_taken(team, state, slot);
        cpu_relax();
        may_spin = slot < size && os_stopwatch() < limit;
    }
    for (; slot < size; slot = first_taken(team, state, slot + 1))
        slot_await(team, state, slot);
}

ALWAYS_INLINE void team_close(struct team *team, bool may_spin)
{
    uint32_t state = state_with(load_relaxed(&team->state), PHASE_LED);
    store_seq_cst(&team->state, state);
    unsigned slot = first_taken(team, state, 1);
    if (slot < load_relaxed(&team->size))
        team_await_helpers(team, state, slot, may_spin);
    /* The latches above may go once the leader has returned. */
    for (unsigned turns = 0; team->latch.parent && load_seq_cst(&team->inspectors) != 0;)
        spin_or_nap(&turns);
}

ALWAYS_INLINE void team_give_back(struct team *team)
{
    store_release(&team->state, state_with(load_relaxed(&team->state), PHASE_FREE));
}

void team_ask_for_worker(struct team *team)
{
    if (!load_relaxed(&team->wants_worker))
        store_relaxed(&team->wants_worker, true);
}

unsigned team_attach(struct team *team)
{
    store_relaxed(&team->wants_worker, false);
    return add_relaxed(&team->attached, 1);
}

void team_want(struct team *team, unsigned wanted)
{
    unsigned seen = load_relaxed(&team->wanted);
    while (seen < wanted && !cas_seq_cst(&team->wanted, &seen, wanted))
        continue;
}

unsigned team_detach(struct team *team)
{
    return sub_seq_cst(&team->attached, 1);
}

static void team_mark_full(struct team *team, uint32_t state)
{
    if (load_relaxed(&team->state) == state)
        cas_relaxed(&team->state, &state, state_with(state, PHASE_FULL));
}

/* The acquire pairs with the release in slot_await: the leader has entered the latch for us. */
static void slot_leave(struct team *team, uint32_t state, unsigned slot)
{
    ATOMIC(uint64_t) *share = &team->shares[slot].word;
    uint64_t word = load_relaxed(share);
    while (share_is(word, state, SLOT_TAKEN) || share_is(word, state, SLOT_AWAITED)) {
        if (cas_acq_rel(share, &word, share_with(word, state, SLOT_LEFT)))
            break;
    }
    if (share_is(word, state, SLOT_AWAITED))
        latch_leave(&team->latch);
}

static bool slot_take(struct team *team, uint32_t state, unsigned slot)
{
    ATOMIC(uint64_t) *share = &team->shares[slot].word;
    uint64_t word = load_relaxed(share);
    while (share_is(word, state, SLOT_OPEN)) {
        if (cas_seq_cst(share, &word, share_with(word, state, SLOT_TAKEN)))
            return true;
    }
    return false;
}

unsigned team_join(struct team *team, uint32_t state, unsigned preferred)
{
    assert(phase_of(state) == PHASE_OPEN);
    unsigned size = load_relaxed(&team->size);
    unsigned slot = preferred < size ? preferred : 1;
    cpu_prefetch_for_write(&team->shares[slot]);
    for (unsigned tried = 1; tried < size; tried++, slot = slot + 1 < size ? slot + 1 : 1) {
        if (!slot_take(team, state, slot))
            continue;
        uint32_t now = team_state(team);
        if (now == state || now == state_with(state, PHASE_FULL))
            return slot;
        slot_leave(team, state, slot);
        return 0;
    }
    team_mark_full(team, state);
    return 0;
}

unsigned team_join_below(struct team *team, uint32_t state, const struct latch *ancestor)
{
    if (!load_relaxed(&team->is_nested))
        return 0;
    add_seq_cst(&team->inspectors, 1);
    bool is_below = team_state(team) == state && latch_is_below(team->latch.parent, ancestor);
    /* Pairs with the load in team_close. */
    sub_release(&team->inspectors, 1);
    return is_below ? team_join(team, state, 1) : 0;
}

void team_leave(struct team *team, uint32_t state, unsigned slot)
{
    slot_leave(team, state, slot);
    /* Only a team that others might still join is worth the write to a line that all read. */
    if (team_attached(team) + 1 < load_relaxed(&team->size))
        team_mark_full(team, state);
}

ALWAYS_INLINE bool team_is_drained(struct team *team, uint32_t state)
{
    return load_relaxed(&team->drained) == epoch_of(state);
}

ALWAYS_INLINE void team_note_drained(struct team *team, uint32_t state)
{
    if (!team_is_drained(team, state))
        store_relaxed(&team->drained, epoch_of(state));
}

/* The word only divides numbers up, so every access is relaxed. */
ALWAYS_INLINE bool share_claim(struct share *share, bool from_front, struct claim_size size,
                               struct claim *claim)
{
    uint64_t word = load_relaxed(&share->word);
    for (;;) {
        uint32_t begin = word & MOST_PIECES;
        uint32_t end = word >> SHARE_END_SHIFT & MOST_PIECES;
        if (begin == end)
            return false;
        uint32_t count = (end - begin + size.divisor - 1) / size.divisor;
        count = count < size.most ? count : size.most;
        count = count > size.least ? count : size.least;
        count = count < end - begin ? count : end - begin;
        *claim =
            from_front ? (struct claim){begin, begin + count} : (struct claim){end - count, end};
        uint64_t rest = from_front ? word + count : word - ((uint64_t)count << SHARE_END_SHIFT);
        if (cas_relaxed(&share->word, &word, rest))
            return true;
    }
}
