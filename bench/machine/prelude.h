/* Included first in each file that runs on the simulated machine. It sends the machine the
 * processor's hints, which -fsanitize=thread does not report. */
#ifndef MACHINE_PRELUDE_H
#define MACHINE_PRELUDE_H

/* The code is to be what ships, not what it would be under a sanitizer. */
#undef __SANITIZE_THREAD__

void machine_pause(void) __asm__("machine_pause");
void machine_prefetch(const void *address, int to_write) __asm__("machine_prefetch");

#define MACHINE_FIRST_TWO(first, second, ...) first, second
#define __builtin_prefetch(...) machine_prefetch(MACHINE_FIRST_TWO(__VA_ARGS__, 0, 0))
#define __builtin_ia32_pause machine_pause

/* For inline assembly: a macro hides the instruction of the same name. It steps over the red zone,
 * and hooks.c saves the other registers. */
__asm__(".macro prefetchw operand:vararg\n"
        "    mov %rdi, machine_saved_rdi(%rip)\n"
        "    lea \\operand, %rdi\n"
        "    lea -128(%rsp), %rsp\n"
        "    call machine_prefetchw\n"
        "    lea 128(%rsp), %rsp\n"
        "    mov machine_saved_rdi(%rip), %rdi\n"
        ".endm");

#endif
