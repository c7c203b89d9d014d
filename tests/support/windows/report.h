/* What a test's process shares with the runner, which can read it however that process ends. */
#ifndef TESTS_SUPPORT_WINDOWS_REPORT_H
#define TESTS_SUPPORT_WINDOWS_REPORT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned entry; /* counting from the first that was registered */
    int variant;
    bool reached_end;
    bool in_round;
    uint64_t seed; /* of that round */
} test_report;

extern test_report *report;

#endif
