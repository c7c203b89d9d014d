/* Writing a file that the user has named, in UTF-8. */
#include "os/windows/win32.h"

#include <assert.h>
#include <errno.h>

static int last_error_as_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_PIPE_BUSY:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
        return EINVAL;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    default:
        return EIO;
    }
}

static int errno_unless(BOOL succeeded)
{
    return succeeded ? 0 : last_error_as_errno();
}

/* Sharing it only with readers is what keeps a second writer out. */
static int file_open_wide(const wchar_t *path, int *file)
{
    HANDLE handle = CreateFileW(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                                OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    *file = handle_to_int(handle);
    return errno_unless(handle != INVALID_HANDLE_VALUE);
}

static int file_open(const char *path, int *file)
{
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (length == 0)
        return last_error_as_errno();
    wchar_t *wide = os_allocate((size_t)length * sizeof *wide);
    if (!wide)
        return ENOMEM;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    int error = file_open_wide(wide, file);
    os_free(wide);
    return error;
}

int os_file_create(const char *path, const char *opening_to_keep, size_t size)
{
    /* An opening names a run, and os_run_id knows none here. */
    assert(size == 0);
    (void)opening_to_keep, (void)size;
    int file = -1;
    int error = file_open(path, &file);
    if (error == 0 && os_file_is_regular(file))
        error = os_file_empty(file);
    if (error == 0)
        return file;
    if (file >= 0)
        os_file_close(file);
    errno = error;
    return -1;
}

bool os_file_is_regular(int file)
{
    return GetFileType(handle_from_int(file)) == FILE_TYPE_DISK;
}

int os_file_seek(int file, uint64_t offset)
{
    LARGE_INTEGER position = {.QuadPart = (LONGLONG)offset};
    return errno_unless(SetFilePointerEx(handle_from_int(file), position, NULL, FILE_BEGIN));
}

int os_file_empty(int file)
{
    int error = os_file_seek(file, 0);
    return error != 0 ? error : errno_unless(SetEndOfFile(handle_from_int(file)));
}

int os_file_write(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        DWORD written = 0;
        if (!WriteFile(handle_from_int(file), bytes, size < MAXDWORD ? (DWORD)size : MAXDWORD,
                       &written, NULL))
            return last_error_as_errno();
        bytes += written;
        size -= written;
    }
    return 0;
}

int os_file_close(int file)
{
    return errno_unless(CloseHandle(handle_from_int(file)));
}
