/* Assertions for any thread. A failure ends the test at once. One that passes
 * takes no lock and writes nothing, so it neither slows a race nor hides it from a sanitizer. */
#ifndef TESTS_SUPPORT_EXPECT_H
#define TESTS_SUPPORT_EXPECT_H

#include <bobbin/base.h>

typedef struct {
    const char *file;
    int line;
    const char *text;
} source_site;

#define SITE(text) (__extension__(source_site){__FILE__, __LINE__, (text)})

#define FAIL(...) fail_at(SITE(""), __VA_ARGS__)
#define EXPECT(condition) expect_true(SITE(#condition), (condition))
#define EXPECT_EQ(actual, expected) \
    expect_equal(SITE(#actual), (intmax_t)(actual), (intmax_t)(expected))
#define EXPECT_STR(actual, expected) expect_string(SITE(#actual), (actual), (expected))
#define EXPECT_STATUS(actual, expected) expect_status(SITE(#actual), (actual), (expected))
#define EXPECT_OK(actual) expect_status(SITE(#actual), (actual), BOBBIN_OK)
/* Ends a test that does not apply here. */
#define SKIP_IF(condition, reason) skip_if(SITE(reason), (condition))

/* To GCC on Windows, plain `printf` means Microsoft's old formats. */
#if defined(__MINGW32__) && !defined(__clang__)
#define C99_PRINTF gnu_printf
#else
#define C99_PRINTF printf
#endif

__attribute__((format(C99_PRINTF, 2, 3), noreturn)) void fail_at(source_site site,
                                                                 const char *format, ...);
void skip_if(source_site site, bool condition);
void expect_equal(source_site site, intmax_t actual, intmax_t expected);
void expect_string(source_site site, const char *actual, const char *expected);
void expect_status(source_site site, bobbin_status actual, bobbin_status expected);

/* Inline, so that static analysis knows that the condition holds afterwards. */
static inline void expect_true(source_site site, bool holds)
{
    if (!holds)
        fail_at(site, " is false");
}

/* "BOBBIN_OK", and so on. */
const char *status_name(bobbin_status status);

#endif
