#include "os/windows/win32.h"

/* It is fixed when the system starts. */
static int64_t counts_per_second(void)
{
    static ATOMIC(int64_t) known;
    LARGE_INTEGER frequency = {.QuadPart = load_relaxed(&known)};
    if (frequency.QuadPart == 0) {
        QueryPerformanceFrequency(&frequency);
        store_relaxed(&known, frequency.QuadPart);
    }
    return frequency.QuadPart;
}

int64_t os_now(void)
{
    return os_stopwatch();
}

int64_t os_stopwatch(void)
{
    const int64_t usual_frequency = BOBBIN_SEC(1) / WIN32_TIME_UNIT;
    int64_t frequency = counts_per_second();
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    if (frequency == usual_frequency)
        return now.QuadPart * WIN32_TIME_UNIT;
    /* In two parts, as the whole count in nanoseconds would overflow before it was divided. */
    return now.QuadPart / frequency * BOBBIN_SEC(1) +
           now.QuadPart % frequency * BOBBIN_SEC(1) / frequency;
}
