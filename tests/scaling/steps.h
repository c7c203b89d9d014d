/* Counts the basic blocks that the library runs, on all threads. */
#ifndef TESTS_SCALING_STEPS_H
#define TESTS_SCALING_STEPS_H

#include <stddef.h>

/* Fails if `work` takes many more than ten times the steps for ten times the count. */
void expect_linear(const char *what, void (*work)(size_t count));

#endif
