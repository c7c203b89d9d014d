#include "support/notifier.h"

#include "support/expect.h"

#include <windows.h>

int notifier_of(bobbin_group *group)
{
    HANDLE event = bobbin_group_handle(group);
    return event ? HandleToLong(event) : -1;
}

bool readable_within(int notifier, int milliseconds)
{
    DWORD result = WaitForSingleObject(LongToHandle(notifier),
                                       milliseconds < 0 ? INFINITE : (DWORD)milliseconds);
    EXPECT(result == WAIT_OBJECT_0 || result == WAIT_TIMEOUT);
    return result == WAIT_OBJECT_0;
}
