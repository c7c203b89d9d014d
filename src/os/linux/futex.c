/* Sleeping on a word, on Linux. */
#include "os/os.h"

#include <errno.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From the kernel's ABI. <linux/futex.h> is not installed with every libc. */
enum {
    PRIVATE_WAKE = 128 | 1,
    PRIVATE_WAIT_UNTIL = 128 | 9, /* FUTEX_WAIT_BITSET, whose timeout is absolute */
    ANY_BITSET = -1
};

/* The newer 32-bit ports, such as riscv32, have only the call that takes 64-bit times. x32 shares
 * x86-64's. Neither depends on the width of libc's time_t. */
#if defined(SYS_futex_time64) && (!defined(SYS_futex) || SYS_futex == SYS_futex_time64)
#define FUTEX_SYSCALL SYS_futex_time64
typedef int64_t futex_long;
#else
#define FUTEX_SYSCALL SYS_futex
#ifdef __x86_64__
typedef int64_t futex_long;
#else
typedef long futex_long;
#endif
#endif

struct futex_time {
    futex_long seconds, nanoseconds;
};

/* Returns the error, and leaves the caller's errno as it was. */
static int futex_call(os_word *word, int operation, uint32_t value, const struct futex_time *time)
{
    int saved = errno;
    int error =
        syscall(FUTEX_SYSCALL, word, operation, value, time, NULL, ANY_BITSET) < 0 ? errno : 0;
    errno = saved;
    return error;
}

bool os_wait(os_word *word, uint32_t expected, int64_t deadline)
{
    int64_t seconds = deadline / BOBBIN_SEC(1);
    /* Sixty-eight years of uptime is as good as never, and the most that 32 bits hold. */
    bool timed = seconds <= INT32_MAX;
    struct futex_time time = {timed ? (futex_long)seconds : 0,
                              (futex_long)(deadline % BOBBIN_SEC(1))};
    return futex_call(word, PRIVATE_WAIT_UNTIL, expected, timed ? &time : NULL) != ETIMEDOUT;
}

void os_wake_one(os_word *word)
{
    futex_call(word, PRIVATE_WAKE, 1, NULL);
}

void os_wake_all(os_word *word)
{
    futex_call(word, PRIVATE_WAKE, INT_MAX, NULL);
}
