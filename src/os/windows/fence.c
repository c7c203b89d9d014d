/* A fence that one thread pays for on behalf of all, on Windows. Wine 8 has the call but does
 * nothing in it, and cannot be asked whether it does. So under any Wine it counts as refused. */
#include "os/windows/win32.h"

enum fence_state {
    FENCE_UNCHECKED,
    FENCE_WORKS,
    FENCE_REFUSED
};

static ATOMIC(unsigned) fence_state;

void os_heavy_fence_check(void)
{
    if (load_relaxed(&fence_state) != FENCE_UNCHECKED)
        return;
    bool under_wine = win32_find(L"ntdll.dll", "wine_get_version") != NULL;
    store_relaxed(&fence_state, under_wine ? FENCE_REFUSED : FENCE_WORKS);
}

bool os_heavy_fence_works(void)
{
    os_heavy_fence_check();
    return load_relaxed(&fence_state) == FENCE_WORKS;
}

bool os_heavy_fence(void)
{
    if (!os_heavy_fence_works())
        return false;
    FlushProcessWriteBuffers();
    return true;
}
