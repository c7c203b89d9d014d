/* Memory straight from the system, on Windows. */
#include "os/system_memory.h"
#include "os/windows/win32.h"

void *system_pages_map(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void system_pages_unmap(void *pages, size_t size)
{
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

/* They stay committed, so that using them again cannot fail. A reset only spares saving them: it
 * is unlocking pages that were never locked that takes them out of the working set. */
void system_pages_discard(void *pages, size_t size)
{
    if (VirtualAlloc(pages, size, MEM_RESET, PAGE_READWRITE))
        VirtualUnlock(pages, size);
}
