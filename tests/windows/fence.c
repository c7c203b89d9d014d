/* Wine's FlushProcessWriteBuffers may do nothing, so only Windows' is trusted. */
#include "os/os.h"

#include "support/support.h"
#include "support/windows/imports.h"

#include <windows.h>

static bool under_wine;
static int flushes;

static void WINAPI count_flush(void)
{
    flushes++;
}

static FARPROC WINAPI find(HMODULE module, const char *name)
{
    EXPECT(module == GetModuleHandleW(L"ntdll.dll"));
    EXPECT_STR(name, "wine_get_version");
    return under_wine ? (FARPROC)(any_function *)count_flush : NULL;
}

TEST_EACH(the_fence_is_refused_only_under_wine, 2)
{
    under_wine = variant;
    EXPECT(REPLACE_IMPORT(FlushProcessWriteBuffers, count_flush));
    __typeof__(&GetProcAddress) real_find = REPLACE_IMPORT(GetProcAddress, find);
    EXPECT_EQ(os_heavy_fence_works(), !under_wine);
    EXPECT_EQ(os_heavy_fence(), !under_wine);
    EXPECT_EQ(flushes, !under_wine);
    (void)REPLACE_IMPORT(GetProcAddress, real_find);
}

/* This knows Wine by another sign than the library does. */
TEST(wine_is_recognised)
{
    bool has_unix_names =
        GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "wine_get_unix_file_name");
    EXPECT_EQ(os_heavy_fence_works(), !has_unix_names);
}
