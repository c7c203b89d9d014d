/* Windows times a thread to the last tick of its clock, and does not count its sleeps. */
#include "os/windows/win32.h"

static int64_t filetime_duration(FILETIME time)
{
    return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * WIN32_TIME_UNIT;
}

struct os_usage os_thread_usage(void)
{
    FILETIME started, ended, kernel = {0}, user = {0};
    GetThreadTimes(GetCurrentThread(), &started, &ended, &kernel, &user);
    return (struct os_usage){.cpu_time = filetime_duration(kernel) + filetime_duration(user)};
}

uint32_t os_thread_number(void)
{
    return GetCurrentThreadId();
}
