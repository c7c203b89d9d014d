/* Runs the registered tests, each in a process of its own, with a deadline.
 *
 * In the environment:
 *   BOBBIN_TEST           a pattern as in the shell, for any part of "FILE:NAME:VARIANT"
 *   BOBBIN_TEST_DEADLINE  seconds for each test; 0 runs them in this process, for a debugger */
#include "support/apart.h"
#include "support/setting.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const test_entry *entry;
    int variant;
    char name[256];
} test_case;

static test_entry *first_entry;
static test_entry **last_link = &first_entry;

void test_register(test_entry *entry)
{
    *last_link = entry;
    last_link = &entry->next;
}

static test_case case_of(const test_entry *entry, int variant)
{
    test_case test = {.entry = entry, .variant = variant};
    const char *slash = strrchr(entry->file, '/');
    (void)snprintf(test.name, sizeof test.name, "%s:%s:%d", slash ? slash + 1 : entry->file,
                   entry->name, variant);
    return test;
}

static bool is_chosen(const test_case *test)
{
    const char *wanted = getenv("BOBBIN_TEST");
    char pattern[sizeof test->name];
    (void)snprintf(pattern, sizeof pattern, "*%s*", wanted ? wanted : "");
    return name_matches(test->name, pattern);
}

static outcome run(const test_case *test, unsigned deadline)
{
    const test_entry *entry = test->entry;
    if (deadline == 0) {
        entry->body(test->variant);
        return PASSED;
    }
    verdict found = apart_run(entry, test->variant, deadline);
    if (found.outcome == SKIPPED)
        printf("skipped %s\n", test->name);
    if (found.outcome == FAILED)
        printf("FAILED %s (%s:%d): %s\n", test->name, entry->file, entry->line, found.reason);
    return found.outcome;
}

int main(void)
{
    unsigned deadline = (unsigned)setting_number("BOBBIN_TEST_DEADLINE", TEST_DEADLINE_SECONDS);
    apart_prepare(first_entry);

    unsigned counts[OUTCOMES] = {0};
    for (const test_entry *entry = first_entry; entry; entry = entry->next) {
        for (int variant = 0; variant < entry->variants; variant++) {
            test_case test = case_of(entry, variant);
            if (is_chosen(&test))
                counts[run(&test, deadline)]++;
        }
    }
    printf("%u passed, %u failed, %u skipped\n", counts[PASSED], counts[FAILED], counts[SKIPPED]);
    return counts[FAILED] == 0 && counts[PASSED] + counts[SKIPPED] > 0 ? EXIT_SUCCESS
                                                                       : EXIT_FAILURE;
}
