#ifndef TESTS_SUPPORT_WINDOWS_SLEEPERS_H
#define TESTS_SUPPORT_WINDOWS_SLEEPERS_H

/* Makes thread_is_asleep and thread_sleep_count work, from before there is a second thread. */
void sleepers_watch(void);

#endif
