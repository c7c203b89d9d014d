/* Runs one thread at a time on a virtual clock, and makes every choice from a seed. */
#ifndef SCHEDULES_SCHEDULER_H
#define SCHEDULES_SCHEDULER_H

#include "support/expect.h"

/* With every thread asleep for at least this long, the machine is at rest. It is longer than any
 * wait that the library times for its own ends, and than any stall. */
#define REST_HORIZON BOBBIN_MS(25)

typedef enum {
    STEP_READ,
    STEP_ACT,
    STEP_YIELD
} step_kind;

/* Runs `program(arg)`, and returns once it and every other thread have ended. It fails if they all
 * block for ever, or go on for too long. The result is a digest of who ran when. */
uint64_t scheduler_run(uint64_t seed, void (*program)(void *), void *arg);

bool scheduler_is_running(void);

/* A point at which any other thread may run. Outside scheduler_run it does nothing. */
void scheduler_step(step_kind kind);
/* No other thread runs during the call. */
void scheduler_without_steps(void (*action)(void));
/* From 0 to `bound` - 1. */
unsigned scheduler_choose(unsigned bound);

void scheduler_spawn(void (*body)(void *), void *arg);
/* The caller's, among the living threads. A new thread takes the first that is free. */
size_t scheduler_place(void);
_Noreturn void scheduler_exit(void);
/* Fails the test. With BOBBIN_STACKS in the environment, it first prints every stack. */
_Noreturn void scheduler_fail(const char *why);

/* So far in this run. BOBBIN_STEPS in the environment lowers how many a run may take. */
uint64_t scheduler_steps(void);
int64_t scheduler_now(void);
/* The earliest that any sleeper has, or BOBBIN_FOREVER. */
int64_t scheduler_next_deadline(void);

/* Until a wake for that address, which may be NULL. False if the deadline came first. */
bool scheduler_sleep(const void *address, int64_t deadline);
/* The same, but it also ends when the machine is at rest, at `not_before` or later. */
void scheduler_await_rest(const void *address, int64_t not_before);
void scheduler_wake_one(const void *address);
void scheduler_wake_all(const void *address);

#endif
