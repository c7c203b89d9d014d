/* What the kernel says of this process and its threads. */
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include <bobbin/base.h>

int thread_id(void);
bool thread_exists(int id);
bool thread_is_asleep(int id);
/* How often the thread has given up its CPU to wait. */
long thread_sleep_count(int id);
/* Whether those threads all sleep at once, and a wait until they do. */
bool threads_are_at_rest(const int *ids, size_t count);
void threads_await_rest(const int *ids, size_t count);
/* The same, then watches them for a while, and fails if one wakes. */
void threads_expect_quiet(const int *ids, size_t count);

/* For under a second. thread_is_asleep does not count it. */
void thread_nap(int64_t duration);
/* Sleeps if the 32-bit word is `expected`. It may return for no reason. */
void word_wait(void *word, unsigned expected);
void word_wake_all(void *word);

/* Confines the caller, and the threads that it starts, to the CPU that it is on. */
void process_use_one_cpu(void);
/* In the environment. NULL unsets it. */
void process_set_variable(const char *name, const char *value);

/* It must load. */
void *library_open(const char *path);
void library_close(void *library);
bool library_is_loaded(const char *path);
/* Sets `*function` to that symbol of an open library. It must be there. */
void find_function(void *library, const char *name, void *function);

/* fork(), which must succeed. AddressSanitizer's malloc lets a child inherit its locks held, as by
 * a thread that is starting, so under it this first waits until the other threads sleep. */
int process_fork(void);

/* Runs `run(arg)` in such a child, which then leaves by _exit. Returns the exit status. On
 * Windows it skips the test. */
int run_in_child(bobbin_fn *run, void *arg);

#endif
