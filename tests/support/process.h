/* What the kernel says of this process and its threads. */
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include <bobbin/base.h>

int thread_id(void);
bool thread_exists(int id);
bool thread_is_asleep(int id);
/* How often the thread has given up its CPU to wait. */
long thread_sleep_count(int id);
/* Waits until those threads all sleep at once. */
void threads_await_rest(const int *ids, size_t count);
/* The same, then watches them for a while, and fails if one wakes. */
void threads_expect_quiet(const int *ids, size_t count);

/* Confines the caller, and the threads that it starts, to the CPU that it is on. */
void process_use_one_cpu(void);

/* Sets `*function` to that symbol of a library from dlopen. It must be there. */
void find_function(void *library, const char *name, void *function);

/* Runs `run(arg)` in a fork()ed child, which then leaves by _exit. Returns the exit status. */
int run_in_child(bobbin_fn *run, void *arg);

#endif
