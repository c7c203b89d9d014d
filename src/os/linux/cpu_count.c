/* How many CPUs the caller can use. */
#include "os/linux/cpu_count.h"

#include "os/linux/cgroup.h"
#include "os/os.h"
#include "os/unix/cancellation.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

/* The CPUs in the calling thread's mask, read into that set; or -errno. */
static int cpu_count_in_mask(cpu_set_t *set, size_t size)
{
    return sched_getaffinity(0, size, set) == 0 ? CPU_COUNT_S(size, set) : -errno;
}

static int cpu_count_in_large_mask(size_t capacity)
{
    cpu_set_t *set = CPU_ALLOC(capacity);
    if (!set)
        return -ENOMEM;
    int count = cpu_count_in_mask(set, CPU_ALLOC_SIZE(capacity));
    CPU_FREE(set);
    return count;
}

static unsigned cpu_count_allowed(void)
{
    cpu_set_t usual;
    long count = cpu_count_in_mask(&usual, sizeof usual);
    /* The kernel refuses a set that is smaller than its own, and does not say what size that is.
     * The bound is far above any kernel's, and stops the search if a sandbox refuses them all. */
    const size_t most_cpus = (size_t)1 << 20;
    for (size_t refused = CPU_SETSIZE; count == -EINVAL && refused < most_cpus; refused *= 2)
        count = cpu_count_in_large_mask(2 * refused);
    if (count <= 0)
        count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

/* Finding a limit opens several files, which would be most of the cost of making a pool. So it is
 * kept, in the low half of a word whose high half is the tenth of a second in which it was read. */
struct cached_limit {
    unsigned (*find)(const char *root);
    ATOMIC(uint64_t) word;
};

static struct cached_limit cached_quota = {.find = cgroup_cpu_limit};
static struct cached_limit cached_cpuset_size = {.find = cgroup_cpuset_size};

static uint32_t cache_period(void)
{
    return (uint32_t)(os_stopwatch() / BOBBIN_MS(100)) + 1;
}

static unsigned limit_now(struct cached_limit *cache)
{
    int saved_errno = errno;
    int cancel_state = cancellation_suspend();
    unsigned limit = cache->find("");
    cancellation_restore(cancel_state);
    errno = saved_errno;

    store_relaxed(&cache->word, (uint64_t)cache_period() << 32 | limit);
    return limit;
}

static unsigned limit_lately(struct cached_limit *cache)
{
    uint64_t word = load_relaxed(&cache->word);
    return word >> 32 == cache_period() ? (uint32_t)word : limit_now(cache);
}

unsigned recent_cpu_quota(void)
{
    return limit_lately(&cached_quota);
}

unsigned recent_cpuset_size(void)
{
    return limit_lately(&cached_cpuset_size);
}

unsigned bobbin_cpu_count(void)
{
    int saved_errno = errno;
    unsigned allowed = cpu_count_allowed();
    errno = saved_errno;
    unsigned quota = limit_now(&cached_quota);
    return quota < allowed ? quota : allowed;
}
