#include "steps.h"

#include "support/support.h"

#include <inttypes.h>

enum {
    SMALL = 400,
    /* Room for a logarithm. Quadratic work comes close to 100. */
    MOST_GROWTH = 16
};

static _Atomic uint64_t steps;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compiler's name
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void)
{
    atomic_fetch_add_explicit(&steps, 1, memory_order_relaxed);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static uint64_t steps_for(void (*work)(size_t count), size_t count)
{
    steps = 0;
    work(count);
    return steps;
}

void expect_linear(const char *what, void (*work)(size_t count))
{
    /* With one CPU no thread spins, so the count does not depend on time. */
    process_use_one_cpu();
    uint64_t small = steps_for(work, SMALL);
    uint64_t large = steps_for(work, (size_t)10 * SMALL);
    EXPECT(small > SMALL);
    if (large > MOST_GROWTH * small)
        FAIL("%s: %" PRIu64 " steps for %d, and %" PRIu64 " for ten times that", what, small, SMALL,
             large);
}
