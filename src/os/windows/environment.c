/* Windows has no setuid programs. Its environment is UTF-16, which getenv would turn into the local
 * code page, and not UTF-8. */
#include "os/windows/win32.h"

enum {
    LONGEST_SETTING_NAME = 32,
    MOST_UTF8_PER_UTF16 = 3
};

/* A value that is longer than a path can be counts as not set. */
const char *os_trusted_setting(const char *name)
{
    static THREAD_LOCAL char value[MAX_PATH * MOST_UTF8_PER_UTF16];
    wchar_t wide_name[LONGEST_SETTING_NAME];
    wchar_t wide[MAX_PATH];
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, LONGEST_SETTING_NAME))
        return NULL;
    DWORD length = GetEnvironmentVariableW(wide_name, wide, MAX_PATH);
    if (length == 0 || length >= MAX_PATH)
        return NULL;
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, value, sizeof value, NULL, NULL) ? value
                                                                                      : NULL;
}
