#include "support/expect.h"

#include "support/test.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void fail_at(source_site site, const char *format, ...)
{
    /* Never unlocked: the first thread to fail reports, and ends the process. */
    static pthread_mutex_t reporting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&reporting);

    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s:%d: %s%s\n", site.file, site.line, site.text, message);
    _exit(EXIT_FAILURE);
}

void skip_if(source_site site, bool condition)
{
    if (!condition)
        return;
    (void)fprintf(stderr, "%s:%d: %s\n", site.file, site.line, site.text);
    _exit(TEST_SKIPPED_STATUS);
}

void expect_equal(source_site site, intmax_t actual, intmax_t expected)
{
    if (actual != expected)
        fail_at(site, " is %jd, not %jd", actual, expected);
}

void expect_string(source_site site, const char *actual, const char *expected)
{
    if (!actual)
        fail_at(site, " is NULL, not \"%s\"", expected);
    if (strcmp(actual, expected) != 0)
        fail_at(site, " is \"%s\", not \"%s\"", actual, expected);
}

void expect_status(source_site site, bobbin_status actual, bobbin_status expected)
{
    if (actual != expected)
        fail_at(site, " is %s, not %s", status_name(actual), status_name(expected));
}

const char *status_name(bobbin_status status)
{
#define NAMED(status) [status] = #status
    static const char *const names[] = {
        NAMED(BOBBIN_OK),
        NAMED(BOBBIN_FAILED),
        NAMED(BOBBIN_INVALID),
        NAMED(BOBBIN_NO_RESOURCES),
        NAMED(BOBBIN_REJECTED),
        NAMED(BOBBIN_SHUTDOWN),
        NAMED(BOBBIN_TIMEOUT),
        NAMED(BOBBIN_CANCELLED),
        NAMED(BOBBIN_DISCARDED),
        NAMED(BOBBIN_EXPIRED),
        NAMED(BOBBIN_THREAD_EXITED),
        NAMED(BOBBIN_BUSY),
        NAMED(BOBBIN_ENDED),
        NAMED(BOBBIN_DEADLOCK),
        NAMED(BOBBIN_EMPTY),
        NAMED(BOBBIN_WRONG_PROCESS),
        NAMED(BOBBIN_SKIPPED),
    };
    return (size_t)status < COUNT_OF(names) ? names[status] : "an unknown status";
}
