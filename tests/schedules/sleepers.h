/* The library's sleeping threads, for the watcher. */
#ifndef SCHEDULES_SLEEPERS_H
#define SCHEDULES_SLEEPERS_H

/* Has each look again at what it waits for. No other thread may run meanwhile. */
void sleepers_wake_all(void);

#endif
