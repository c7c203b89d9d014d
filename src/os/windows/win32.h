/* The Win32 API, for the files of this folder. They need Windows 10 or Server 2016. */
#ifndef BOBBIN_OS_WINDOWS_WIN32_H
#define BOBBIN_OS_WINDOWS_WIN32_H

#include "os/os.h"

#ifndef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

/* Timers and threads' times count in these many nanoseconds. */
#define WIN32_TIME_UNIT 100

/* Compilers let this be cast to any other kind of function. */
typedef void any_function(void);

/* For what only some systems have. NULL if the DLL is not loaded, or lacks it. */
static inline any_function *win32_find(const wchar_t *dll, const char *name)
{
    HMODULE module = GetModuleHandleW(dll);
    return module ? (any_function *)GetProcAddress(module, name) : NULL;
}

/* Only the low 32 bits of a handle count, so that 32-bit processes can share them. */
static inline int handle_to_int(HANDLE handle)
{
    return (int)(intptr_t)handle;
}

static inline HANDLE handle_from_int(int handle)
{
    return (HANDLE)(intptr_t)handle;
}

#endif
