/* The CPUs that the process may use. */
#ifndef BENCH_CPUS_H
#define BENCH_CPUS_H

#include <pthread.h>
#include <stddef.h>

size_t count_cpus(void);

/* Starts a thread that stays on one of them. `index` is below their count. */
void start_pinned(pthread_t *thread, size_t index, void *(*entry)(void *), void *arg);

#endif
