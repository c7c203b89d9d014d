/* The real machine under the simulated one: x86-64 Linux with glibc. */
#ifndef MACHINE_HOST_H
#define MACHINE_HOST_H

#include <dlfcn.h>
#include <stdint.h>

/* libc's own version of a function that the machine replaces. */
#define HOST(function) (__extension__(__typeof__(function) *) dlsym(RTLD_NEXT, #function))

__attribute__((noreturn)) void host_fail(const char *message);

/* A thread that is not running. Its registers and thread pointer are on its stack. */
struct context {
    void *stack;
    _Atomic uint32_t given; /* released by context_give, acquired by context_await */
};

void context_switch(struct context *from, const struct context *to);

/* Hands the calling thread's stack and thread-locals over, and puts its kernel thread to sleep for
 * good. It returns on whichever kernel thread switches to `own`. So libc sets up every simulated
 * thread as it would any other. */
void context_give(struct context *own);
void context_await(struct context *context);

#endif
