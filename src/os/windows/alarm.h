/* Waits that end on time. Windows' own timeouts end at a tick of its clock, which comes every
 * 15.6 ms unless a program makes it tick faster, at a cost to the whole machine. */
#ifndef BOBBIN_OS_WINDOWS_ALARM_H
#define BOBBIN_OS_WINDOWS_ALARM_H

#include "os/windows/win32.h"

/* A high-resolution timer that is signalled after `duration`, for the caller to close. NULL if the
 * system is out of handles, or older than version 1803. */
INTERNAL HANDLE alarm_start(int64_t duration);
/* The timeout to use without one. */
INTERNAL DWORD coarse_timeout(int64_t duration);

#endif
