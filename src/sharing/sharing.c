#include "sharing/sharing.h"

void sharing_init(struct sharing *sharing, struct sharing_stripe *stripes, unsigned stripe_count)
{
    sharing->stripes = stripes;
    sharing->stripe_count = stripe_count;
    for (unsigned index = 0; index < stripe_count; index++)
        fork_stripe_init(&stripes[index].forks);
}

void sharing_free(struct sharing *sharing)
{
    for (unsigned index = 0; index < sharing->stripe_count; index++)
        teams_free(&sharing->stripes[index].teams);
}

ALWAYS_INLINE struct sharing_stripe *sharing_own_stripe(struct sharing *sharing, unsigned stripe)
{
    if (UNLIKELY(!load_seq_cst(&sharing->is_used)))
        store_seq_cst(&sharing->is_used, true);
    return &sharing->stripes[stripe];
}

ALWAYS_INLINE unsigned sharing_stripes(struct sharing *sharing)
{
    return load_seq_cst(&sharing->is_used) ? sharing->stripe_count : 0;
}

bool sharing_has_work(struct sharing *sharing, const struct team *except)
{
    for (unsigned index = sharing_stripes(sharing); index-- > 0;) {
        struct sharing_stripe *stripe = &sharing->stripes[index];
        if (fork_stripe_has_work(&stripe->forks))
            return true;
        for (struct team *team = teams_first(&stripe->teams); team; team = team->next) {
            if (team != except && team_has_work(team))
                return true;
        }
    }
    return false;
}

bool sharing_is_busy(struct sharing *sharing)
{
    for (unsigned index = sharing_stripes(sharing); index-- > 0;) {
        struct sharing_stripe *stripe = &sharing->stripes[index];
        if (fork_stripe_has_work(&stripe->forks))
            return true;
        for (struct team *team = teams_first(&stripe->teams); team; team = team->next) {
            if (phase_of(team_state(team)) != PHASE_FREE)
                return true;
        }
    }
    return false;
}

void sharing_count_sleeper(struct sharing *sharing, bool sleeps)
{
    add_seq_cst(&sharing->sleeping_joiners, sleeps ? 1U : -1U);
}

ALWAYS_INLINE void sharing_wake_joiners(struct sharing *sharing, struct latch *within)
{
    if (within && load_seq_cst(&sharing->sleeping_joiners) != 0)
        latch_signal_news(within);
}
