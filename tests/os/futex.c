/* The futex. A 32-bit build has it as riscv32 does, with only the call that takes 64-bit times. */
#include <sys/syscall.h>
#ifdef SYS_futex_time64
#undef SYS_futex
#endif

#include "os/linux/futex.c" // NOLINT(bugprone-suspicious-include)
#include "support/expect.h"
#include "support/test.h"

TEST(a_wait_lasts_until_its_deadline)
{
    os_word word = 0;
    int64_t deadline = os_now() + BOBBIN_MS(2);
    EXPECT(os_wait(&word, 1, deadline));
    EXPECT(!os_wait(&word, 0, deadline));
    EXPECT(os_now() >= deadline);
}
