/* Stacks that take turns on one native thread. Each has its own errno, and its own copy of the
 * executable's thread-locals. */
#ifndef SCHEDULES_FIBER_H
#define SCHEDULES_FIBER_H

#include <setjmp.h>

/* Start from zero. As it is, it stands for the native thread. */
typedef struct {
    jmp_buf resume;
    jmp_buf beginning;
    void (*entry)(void);
    char *stack;
    unsigned char locals[512];
} fiber;

/* Makes its next turn a call of `entry`, which must not return, with fresh thread-locals. */
void fiber_reset(fiber *self, void (*entry)(void));
void fiber_switch(fiber *from, fiber *to);

#endif
