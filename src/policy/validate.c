/* Which configurations make sense. */
#include "policy/policy.h"

bool policy_is_known(bobbin_policy policy)
{
    return (unsigned)policy <= BOBBIN_POLICY_DISCARD_OLDEST;
}

const char *policy_config_error(const bobbin_config *config)
{
    if (config->max_threads == 0)
        return "max_threads must be at least 1";
    if (config->core_threads > config->max_threads)
        return "core_threads must not be above max_threads";
    if (config->keep_alive < 0)
        return "keep_alive must not be negative";
    if (config->core_timeout && config->keep_alive == 0)
        return "core_timeout needs a keep_alive above 0";
    if ((unsigned)config->order > BOBBIN_ANY_ORDER)
        return "order is not a bobbin_order";
    if (!policy_is_known(config->policy))
        return "policy is not a bobbin_policy";
    if ((unsigned)config->growth > BOBBIN_THREADS_FIRST)
        return "growth is not a bobbin_growth";
    if (config->cpus && config->ncpus == 0)
        return "ncpus must be at least 1 when cpus is set";
    if (!config->cpus && config->ncpus != 0)
        return "cpus must not be NULL when ncpus is set";
    return NULL;
}
