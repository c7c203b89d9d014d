#include "support/windows/imports.h"

#include "support/expect.h"

#include <string.h>
#include <windows.h>

static void *in_image(HMODULE module, ULONGLONG offset)
{
    return (char *)module + offset;
}

static any_function **find_in_library(HMODULE module, const IMAGE_IMPORT_DESCRIPTOR *library,
                                      const char *name)
{
    const IMAGE_THUNK_DATA *names = in_image(module, library->OriginalFirstThunk);
    any_function **functions = in_image(module, library->FirstThunk);
    for (size_t i = 0; names[i].u1.AddressOfData != 0; i++) {
        if (IMAGE_SNAP_BY_ORDINAL(names[i].u1.Ordinal))
            continue;
        const IMAGE_IMPORT_BY_NAME *import = in_image(module, names[i].u1.AddressOfData);
        if (strcmp((const char *)import->Name, name) == 0)
            return &functions[i];
    }
    return NULL;
}

/* Where the loader has put that function's address, or NULL. */
static any_function **find_import(HMODULE module, const char *name)
{
    const IMAGE_DOS_HEADER *start = in_image(module, 0);
    const IMAGE_NT_HEADERS *headers = in_image(module, (ULONGLONG)start->e_lfanew);
    const IMAGE_IMPORT_DESCRIPTOR *library = in_image(
        module, headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    any_function **slot = NULL;
    for (; !slot && library->Name != 0; library++)
        slot = find_in_library(module, library, name);
    return slot;
}

any_function *import_replace(const char *name, any_function *replacement)
{
    const HMODULE modules[] = {GetModuleHandleW(NULL), GetModuleHandleW(L"libbobbin.dll")};
    any_function *before = NULL;
    for (size_t i = 0; i < ARRAYSIZE(modules); i++) {
        any_function **slot = modules[i] ? find_import(modules[i], name) : NULL;
        if (!slot)
            continue;
        DWORD protection;
        EXPECT(VirtualProtect((void *)slot, sizeof *slot, PAGE_READWRITE, &protection));
        before = *slot;
        *slot = replacement;
        EXPECT(VirtualProtect((void *)slot, sizeof *slot, protection, &protection));
    }
    return before;
}
