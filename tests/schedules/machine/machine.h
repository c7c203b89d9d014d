/* A simulated machine, which stands in for all of src/os/. */
#ifndef SCHEDULES_MACHINE_H
#define SCHEDULES_MACHINE_H

#include "machine/scheduler.h"

typedef enum {
    MEMORY,
    THREADS,
    DESCRIPTORS,
    DISK_SPACE,
    RESOURCE_KINDS
} resource;

/* Grants that many requests of a kind, refuses the next `refusals`, and grants the rest. */
typedef struct {
    resource kind;
    uint64_t grants, refusals;
} shortage;

/* For the threads that a program starts. It is musl's default. */
#define OUTSIDER_STACK_SIZE ((size_t)128 << 10)

/* Any other path is a pipe. A trace to this one has a thread, which never lets the machine rest. */
#define REGULAR_FILE "regular.json"

#define NO_SHORTAGE ((shortage){MEMORY, 0, 0})
#define FOR_GOOD UINT64_MAX

/* scheduler_run, on a machine that the seed also draws. Fails if memory, a descriptor or an
 * unjoined thread is left. */
uint64_t machine_run(uint64_t seed, shortage lack, void (*program)(void *), void *arg);
void machine_set_shortage(shortage lack);
/* Some machines forbid the heavy fence in the middle of a run, after which a fork already made is
 * out of reach while its forker is stuck. Call this first to rule that out. */
void machine_keep_fence_mode(void);
/* Whether any request has been refused in this run, or else in the last. */
bool machine_has_refused(void);

/* By the library, in this run. */
unsigned threads_started(void);
/* Those of them that it has neither joined nor detached. */
unsigned threads_unjoined(void);
/* Makes every os_wait return, as it may for no reason. */
void futex_wake_everyone(void);

/* Fails if those bytes are the library's, but not live. */
void memory_check(const void *address, size_t size);
/* For the parts of an allocation that the library hands out to itself. An object starts on a
 * multiple of 64 bytes, and is full of junk when it begins and when it has ended. */
void memory_set_live(void *address, size_t size, bool live);
void memory_begin_object(void *object, size_t size);
void memory_end_object(void *object);

/* The rest is for the machine's own files. */

/* Call it for each request. */
bool machine_refuses(resource kind);
bool machine_wakes_spuriously(void);

typedef struct simulated_thread simulated_thread;

simulated_thread *thread_start(size_t stack_size, void *(*entry)(void *), void *arg);
void thread_check_stack(void);
void thread_join(simulated_thread *other);
void threads_expect_joined(void);
/* Runs `program(arg)` as a thread that can fork and exit. */
void thread_become(void (*program)(void *), void *arg);

bool memory_is_simulated(const void *address);
void memory_expect_freed(void);

/* Call it before an atomic object changes. */
void statics_note_write(void *object, size_t size);
void statics_restore(void);

bool notifier_is_readable(int notifier);
void descriptors_expect_closed(void);

#endif
