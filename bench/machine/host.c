#include "host.h"

#include <asm/hwcap2.h>
#include <assert.h>
#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

void host_fail(const char *message)
{
    (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    _Exit(EXIT_FAILURE);
}

static_assert(offsetof(struct context, given) == 8 && SYS_futex == 202 && SYS_pause == 34 &&
                  FUTEX_WAKE_PRIVATE == 129,
              "the assembly below has these as numbers");

/* Once its context is given, a kernel thread must not touch the stack again. */
__asm__(".pushsection .text\n"
        ".macro save_context\n"
        "    push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "    rdfsbase %rax; push %rax\n"
        "    mov %rsp, (%rdi)\n"
        ".endm\n"

        ".globl context_switch\n"
        "context_switch:\n"
        "    save_context\n"
        "    mov (%rsi), %rsp\n"
        "    pop %rax; wrfsbase %rax\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "    ret\n"

        ".globl context_give\n"
        "context_give:\n"
        "    save_context\n"
        "    add $8, %rdi; movl $1, (%rdi)\n"
        "    mov $202, %eax; mov $129, %esi; mov $1, %edx; syscall\n"
        "1:  mov $34, %eax; syscall\n"
        "    jmp 1b\n"
        ".popsection");

void context_await(struct context *context)
{
    while (!atomic_load_explicit(&context->given, memory_order_acquire))
        HOST(syscall)(SYS_futex, &context->given, FUTEX_WAIT_PRIVATE, 0, NULL);
}

__attribute__((constructor)) static void check_host(void)
{
    if (!(getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE))
        host_fail("the simulated machine needs FSGSBASE, which came with Linux 5.9");
}
