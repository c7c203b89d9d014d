/* Starting, joining and naming threads, on Windows. */
#include "os/fp.h"
#include "os/thread_name.h"
#include "os/windows/spawn.h"

#include <assert.h>
#include <limits.h>
#include <process.h>

/* For the guard pages, and the system's and the library's frames under a task. */
#define STACK_OVERHEAD ((size_t)64 << 10)

enum {
    LONGEST_THREAD_NAME = 128
};

/* The new thread frees it. */
struct launch {
    void *(*entry)(void *);
    void *arg;
    os_thread thread;
    os_fp_mode fp_mode;
};

/* The one handle of a thread that the library has started. GetCurrentThread's would mean nothing to
 * a joiner, and making another could fail. */
static THREAD_LOCAL os_thread own_handle;

static unsigned __stdcall launch_main(void *subject)
{
    struct launch launch = *(struct launch *)subject;
    os_free(subject);
    own_handle = launch.thread;
    os_fp_set(launch.fp_mode);
    launch.entry(launch.arg);
    return 0;
}

os_thread spawn_suspended(size_t stack_size, void *(*entry)(void *), void *arg)
{
    struct launch *launch =
        stack_size <= UINT_MAX - STACK_OVERHEAD ? os_allocate(sizeof *launch) : NULL;
    if (!launch)
        return NULL;
    os_thread thread = (os_thread)_beginthreadex(
        NULL, (unsigned)(stack_size + STACK_OVERHEAD), launch_main, launch,
        CREATE_SUSPENDED | STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread)
        *launch = (struct launch){entry, arg, thread, os_fp_get()};
    else
        os_free(launch);
    return thread;
}

bool os_thread_start_inheriting(os_thread *thread, size_t stack_size, void *(*entry)(void *),
                                void *arg)
{
    *thread = spawn_suspended(stack_size, entry, arg);
    if (!*thread)
        return false;
    GROUP_AFFINITY affinity;
    if (GetThreadGroupAffinity(GetCurrentThread(), &affinity))
        SetThreadGroupAffinity(*thread, &affinity, NULL);
    SetThreadPriority(*thread, GetThreadPriority(GetCurrentThread()));
    ResumeThread(*thread);
    return true;
}

os_thread os_thread_self(void)
{
    assert(own_handle);
    return own_handle;
}

uintptr_t os_thread_identity(void)
{
    return (uintptr_t)&own_handle;
}

void os_thread_detach(os_thread thread)
{
    CloseHandle(thread);
}

void os_thread_join(os_thread thread)
{
    if (GetThreadId(thread) != GetCurrentThreadId())
        WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void os_thread_exit(void)
{
    ExitThread(0);
}

/* ExitThread unwinds nothing. It does call a fiber-local's destructor, but under a lock that other
 * threads may need in order to start or end, which is what `on_exit` would go on to ask of them. */
void os_guard(void (*body)(void *), void (*on_exit)(void *), void *arg)
{
    (void)on_exit;
    body(arg);
}

void os_name_thread(const char *name, const char *suffix)
{
    typedef HRESULT WINAPI describer(HANDLE thread, const wchar_t *description);
    describer *describe = (describer *)win32_find(L"kernelbase.dll", "SetThreadDescription");
    char full[LONGEST_THREAD_NAME + 1];
    wchar_t wide[LONGEST_THREAD_NAME + 1];
    if (describe && thread_name_join(full, sizeof full, name, suffix) &&
        MultiByteToWideChar(CP_UTF8, 0, full, -1, wide, LONGEST_THREAD_NAME + 1))
        describe(GetCurrentThread(), wide);
}
