/* Watching a group as an event loop would, by its descriptor or its handle. */
#ifndef TESTS_SUPPORT_NOTIFIER_H
#define TESTS_SUPPORT_NOTIFIER_H

#include <bobbin/group.h>

/* -1, with errno set, on failure. */
int notifier_of(bobbin_group *group);
/* With -1 it waits for as long as it takes. */
bool readable_within(int notifier, int milliseconds);

#endif
