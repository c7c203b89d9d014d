/* Memory straight from the system, which unlike malloc's is sure to go back to it. */
#include "os/system_memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each system's advice that lets it take the pages without saving them. */
#ifdef __linux__
#define DISCARD_ADVICE MADV_DONTNEED
#else
#define DISCARD_ADVICE MADV_FREE
#endif

void *system_pages_map(size_t size)
{
    int saved_errno = errno;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved_errno;
    return pages == MAP_FAILED ? NULL : pages;
}

void system_pages_unmap(void *pages, size_t size)
{
    int saved_errno = errno;
    /* It fails if splitting a mapping would pass the system's limit on their number. */
    if (munmap(pages, size) != 0)
        system_pages_discard(pages, size);
    errno = saved_errno;
}

void system_pages_discard(void *pages, size_t size)
{
    int saved_errno = errno;
    size_t system_page = (size_t)sysconf(_SC_PAGESIZE);
    size_t skipped = -(uintptr_t)pages % system_page;
    size_t whole_pages = size > skipped ? (size - skipped) / system_page : 0;
    if (whole_pages > 0)
        madvise((char *)pages + skipped, whole_pages * system_page, DISCARD_ADVICE);
    errno = saved_errno;
}
