/* The floating-point mode, against <fenv.h> and real arithmetic. */
#include "os/fp.h"
#include "support/expect.h"
#include "support/test.h"

#include <fenv.h>
#include <float.h>

static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

/* On x86 a long double uses the other unit. */
typedef struct {
    volatile double third, minus_third;
    volatile long double long_third, long_minus_third;
} quotients;

static quotients divide(void)
{
    volatile double three = 3;
    return (quotients){1 / three, -1 / three, 1.0L / three, -1.0L / three};
}

TEST_EACH(a_mode_brings_back_its_rounding, COUNT_OF(roundings))
{
    EXPECT_EQ(fesetround(roundings[variant]), 0);
    os_fp_mode mode = os_fp_get();
    quotients expected = divide();
    for (int other = 0; other < (int)COUNT_OF(roundings); other++) {
        EXPECT_EQ(fesetround(roundings[other]), 0);
        EXPECT_EQ(os_fp_get() == mode, other == variant);
        os_fp_set(mode);
        EXPECT_EQ(fegetround(), roundings[variant]);
        quotients found = divide();
        EXPECT(found.third == expected.third && found.minus_third == expected.minus_third);
        EXPECT(found.long_third == expected.long_third &&
               found.long_minus_third == expected.long_minus_third);
    }
}

TEST(flags_are_no_part_of_a_mode)
{
    feclearexcept(FE_ALL_EXCEPT);
    os_fp_mode mode = os_fp_get();
    EXPECT(divide().third > 0);
    EXPECT(fetestexcept(FE_INEXACT));
    EXPECT_EQ(os_fp_get(), mode);
    os_fp_set(mode);
    EXPECT(fetestexcept(FE_INEXACT));
}

#if defined(__x86_64__)
#define FLUSH_TO_ZERO (1 << 15)
#elif defined(__aarch64__) || defined(__ARM_FP)
#define FLUSH_TO_ZERO (1 << 24)
#endif

#ifdef FLUSH_TO_ZERO
static bool flushes(void)
{
    volatile double least = DBL_MIN;
    volatile double half = least / 2;
    return half == 0;
}

TEST(flushing_to_zero_is_part_of_a_mode)
{
    os_fp_mode usual = os_fp_get();
    os_fp_set(usual | FLUSH_TO_ZERO);
    EXPECT(flushes());
    EXPECT_EQ(os_fp_get(), usual | FLUSH_TO_ZERO);
    os_fp_set(usual);
    EXPECT(!flushes());
}
#endif
