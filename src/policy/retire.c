/* When a worker goes. Core is a count and not a set of threads, so any worker can be the one. */
#include "policy/policy.h"

bool policy_is_surplus(const bobbin_config *config, bobbin_state state, size_t threads)
{
    return state >= BOBBIN_STATE_STOP || threads > config->max_threads;
}

int64_t policy_idle_timeout(const bobbin_config *config, bobbin_state state, size_t threads,
                            bool work_remains)
{
    if (policy_is_surplus(config, state, threads))
        return 0;
    if (state == BOBBIN_STATE_SHUTDOWN && !work_remains)
        return 0;
    /* The last one stays, because the system might refuse to start another. */
    if (threads == 1 && work_remains)
        return BOBBIN_FOREVER;
    bool expendable = threads > config->core_threads || config->core_timeout;
    return expendable ? config->keep_alive : BOBBIN_FOREVER;
}
