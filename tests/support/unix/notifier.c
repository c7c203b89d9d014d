#include "support/notifier.h"

#include "support/expect.h"

#include <poll.h>

int notifier_of(bobbin_group *group)
{
    return bobbin_group_fd(group);
}

bool readable_within(int notifier, int milliseconds)
{
    struct pollfd watched = {.fd = notifier, .events = POLLIN};
    int ready = poll(&watched, 1, milliseconds);
    EXPECT(ready == 0 || watched.revents == POLLIN);
    return ready == 1;
}
