#include "os/windows/alarm.h"

#include <assert.h>

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

static int64_t whole_units(int64_t duration, int64_t unit)
{
    assert(duration > 0);
    return (duration - 1) / unit + 1;
}

HANDLE alarm_start(int64_t duration)
{
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION,
                                          SYNCHRONIZE | TIMER_MODIFY_STATE);
    /* A negative time is relative. */
    LARGE_INTEGER due = {.QuadPart = -whole_units(duration, WIN32_TIME_UNIT)};
    if (!timer || SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        return timer;
    CloseHandle(timer);
    return NULL;
}

DWORD coarse_timeout(int64_t duration)
{
    int64_t milliseconds = whole_units(duration, BOBBIN_MS(1));
    return milliseconds < INFINITE ? (DWORD)milliseconds : INFINITE - 1;
}

void os_nap(int64_t duration)
{
    HANDLE timer = alarm_start(duration);
    if (!timer) {
        Sleep(coarse_timeout(duration));
        return;
    }
    WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}
