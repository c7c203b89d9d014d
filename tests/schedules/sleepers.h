/* The library's sleeping threads, for the watcher. */
#ifndef SCHEDULES_SLEEPERS_H
#define SCHEDULES_SLEEPERS_H

#include <stdbool.h>

/* Has each look again at what it waits for. No other thread may run meanwhile. */
void sleepers_wake_all(void);
/* Whether one of them is allowed to sleep beside something to do. */
bool sleepers_may_lag(void);

#endif
