/* sleepers.c has the rest. */
#include "support/process.h"

#include "support/expect.h"

#include <string.h>
#include <windows.h>

int thread_id(void)
{
    return (int)GetCurrentThreadId();
}

bool thread_exists(int id)
{
    HANDLE thread = OpenThread(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!thread)
        return false;
    bool exists = WaitForSingleObject(thread, 0) == WAIT_TIMEOUT;
    CloseHandle(thread);
    return exists;
}

void thread_nap(int64_t duration)
{
    Sleep((DWORD)((duration - 1) / BOBBIN_MS(1) + 1));
}

void word_wait(void *word, unsigned expected)
{
    WaitOnAddress(word, &expected, sizeof expected, INFINITE);
}

void word_wake_all(void *word)
{
    WakeByAddressAll(word);
}

void process_use_one_cpu(void)
{
    EXPECT(
        SetProcessAffinityMask(GetCurrentProcess(), (DWORD_PTR)1 << GetCurrentProcessorNumber()));
}

void process_set_variable(const char *name, const char *value)
{
    EXPECT(SetEnvironmentVariableA(name, value) || !value);
}

void *library_open(const char *path)
{
    HMODULE library = LoadLibraryA(path);
    if (!library)
        FAIL("%s does not load: error %lu", path, GetLastError());
    return library;
}

void library_close(void *library)
{
    EXPECT(FreeLibrary(library));
}

bool library_is_loaded(const char *path)
{
    const char *slash = strrchr(path, '/');
    return GetModuleHandleA(slash ? slash + 1 : path) != NULL;
}

void find_function(void *library, const char *name, void *function)
{
    FARPROC address = GetProcAddress(library, name);
    if (!address)
        FAIL("the library lacks %s", name);
    memcpy(function, &address, sizeof address);
}

int run_in_child(bobbin_fn *run, void *arg)
{
    (void)run, (void)arg;
    SKIP_IF(true, "Windows has no fork()");
    return 0;
}
