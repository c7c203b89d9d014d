/* Mapping pages, also where the system's are larger. */
#include "os/system_memory.h"
#include "support/expect.h"
#include "support/test.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

long fake_sysconf(int name) __asm__("__wrap_sysconf");
long real_sysconf(int name) __asm__("__real_sysconf");

#define LARGE_PAGE ((size_t)64 << 10)

static bool has_large_pages;

long fake_sysconf(int name)
{
    return has_large_pages && name == _SC_PAGESIZE ? (long)LARGE_PAGE : real_sysconf(name);
}

TEST(pages_are_aligned_and_zeroed)
{
    const size_t size = 3 * (size_t)OS_PAGE_SIZE;
    char *pages = system_pages_map(size);
    EXPECT(pages != NULL);
    EXPECT_EQ((uintptr_t)pages % OS_PAGE_SIZE, 0);
    for (size_t i = 0; i < size; i++)
        EXPECT_EQ(pages[i], 0);
    system_pages_unmap(pages, size);
}

TEST(a_refusal_leaves_errno_alone)
{
    errno = EDOM;
    void *pages = system_pages_map(SIZE_MAX / OS_PAGE_SIZE * OS_PAGE_SIZE);
    int after = errno;
    EXPECT(pages == NULL);
    EXPECT_EQ(after, EDOM);
}

/* On Linux, a page that has been discarded reads as zeros. */
TEST_EACH(only_whole_system_pages_are_discarded, 3)
{
    static const struct {
        size_t begin, end, first_gone, last_gone;
    } cases[] = {{0, LARGE_PAGE, 0, LARGE_PAGE},
                 {OS_PAGE_SIZE, 2 * LARGE_PAGE + OS_PAGE_SIZE, LARGE_PAGE, 2 * LARGE_PAGE},
                 {OS_PAGE_SIZE, 2 * (size_t)OS_PAGE_SIZE, 0, 0}};
    has_large_pages = true;
    char *mapping = system_pages_map(4 * LARGE_PAGE);
    EXPECT(mapping != NULL);
    char *pages = mapping + -(uintptr_t)mapping % LARGE_PAGE;
    memset(pages, 1, 3 * LARGE_PAGE);
    system_pages_discard(pages + cases[variant].begin, cases[variant].end - cases[variant].begin);
    for (size_t i = 0; i < 3 * LARGE_PAGE; i++)
        EXPECT_EQ(pages[i], i < cases[variant].first_gone || i >= cases[variant].last_gone);
    system_pages_unmap(mapping, 4 * LARGE_PAGE);
}
