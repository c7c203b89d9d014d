/* An event that is signalled or not. Waiting for it does not reset it. */
#include "os/windows/win32.h"

#include <errno.h>

int os_notifier_open(void)
{
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (event)
        return handle_to_int(event);
    errno = ENOMEM;
    return -1;
}

void os_notifier_set(int notifier, bool readable)
{
    if (readable)
        SetEvent(handle_from_int(notifier));
    else
        ResetEvent(handle_from_int(notifier));
}
