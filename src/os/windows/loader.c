/* Keeping the library's code mapped, and acting before the process ends. */
#include "os/exit_handlers.h"
#include "os/windows/win32.h"

#include <process.h>

void os_stay_loaded(const void *variable)
{
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       variable, &module);
}

static struct exit_handlers exit_handlers;

/* As after ExitProcess, which kills them wherever they are, locks held and all. */
static bool other_threads_are_gone(void)
{
    typedef BOOLEAN NTAPI question(void);
    question *is_shutting_down = (question *)win32_find(L"ntdll.dll", "RtlDllShutdownInProgress");
    return is_shutting_down && is_shutting_down();
}

static void call_exit_handlers(void)
{
    if (!other_threads_are_gone())
        exit_handlers_call(&exit_handlers);
}

/* In a DLL, atexit adds to a list of the DLL's own, which is not run until those threads are gone.
 * This adds to the one that exit() runs. */
static void process_at_exit(os_exit_handler *handler)
{
#if defined(_MSC_VER) || defined(_UCRT)
    _crt_atexit(handler);
#else
    typedef int registrar(os_exit_handler *);
    registrar *runtimes_atexit = (registrar *)win32_find(L"msvcrt.dll", "atexit");
    if (runtimes_atexit)
        runtimes_atexit(handler);
#endif
}

/* Nothing can be taken off that list, so the code must outlast it. */
void os_at_exit(os_exit_handler *handler)
{
    if (!exit_handlers_add(&exit_handlers, handler))
        return;
    os_stay_loaded(&exit_handlers);
    process_at_exit(call_exit_handlers);
}
