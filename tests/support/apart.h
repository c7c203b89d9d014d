/* Running a test in a process of its own, which each platform does in its own way. */
#ifndef TESTS_SUPPORT_APART_H
#define TESTS_SUPPORT_APART_H

#include "support/test.h"

#include <stdbool.h>

typedef enum {
    PASSED,
    FAILED,
    SKIPPED,
    OUTCOMES
} outcome;

typedef struct {
    outcome outcome;
    const char *reason; /* if it failed */
} verdict;

/* Comes first. It does not return in a process that was started to run one of the tests. */
void apart_prepare(const test_entry *first);
/* None of the test's descendants outlives this. */
verdict apart_run(const test_entry *entry, int variant, unsigned deadline);

/* The pattern has * and ?, as in the shell. */
bool name_matches(const char *name, const char *pattern);

#endif
