/* Traces, whose paths are UTF-8 whatever the code page. */
#include "support/support.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#define NAME "trâce-跡-🧵"
#define WIDE_NAME L"trâce-跡-🧵"

static wchar_t folder[MAX_PATH];

static void enter_new_folder(void)
{
    wchar_t parent[MAX_PATH];
    EXPECT(GetTempPathW(MAX_PATH, parent) && GetTempFileNameW(parent, L"bob", 0, folder));
    EXPECT(DeleteFileW(folder) && CreateDirectoryW(folder, NULL) && SetCurrentDirectoryW(folder));
}

/* It must be empty. */
static void remove_folder(void)
{
    EXPECT(SetCurrentDirectoryW(L"..") && RemoveDirectoryW(folder));
}

static void expect_finished_then_remove(const wchar_t *path, const char *task_name)
{
    static const char ending[] = "\n]}\n";
    static char text[1 << 20];
    FILE *file = _wfopen(path, L"rb");
    EXPECT(file != NULL);
    size_t length = fread(text, 1, sizeof text - 1, file);
    EXPECT(feof(file) && fclose(file) == 0 && length > strlen(ending));
    text[length] = '\0';
    EXPECT(text[0] == '{' && strstr(text, task_name));
    EXPECT_STR(text + length - strlen(ending), ending);
    EXPECT(DeleteFileW(path));
}

static bobbin_pool *run_named_task(bobbin_pool *pool, const char *name)
{
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .name = name}, NULL));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    return pool;
}

TEST(a_file_has_one_recorder_at_a_time)
{
    enter_new_folder();
    bobbin_pool *first = pool_of(bobbin_config_single());
    bobbin_pool *second = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_trace_start(first, NAME, 0));
    for (int i = 0; i < 100; i++)
        run_named_task(first, "earlier");
    EXPECT_STATUS(bobbin_trace_start(second, NAME, 0), BOBBIN_INVALID);
    EXPECT_EQ(errno, EBUSY);
    pool_finish(first);
    EXPECT_OK(bobbin_trace_start(second, NAME, 0));
    pool_finish(run_named_task(second, "later"));
    expect_finished_then_remove(WIDE_NAME, "later");
    remove_folder();
}

static const struct {
    const char *path;
    int error;
} bad_paths[] = {{"missing\\trace", ENOENT}, {".", EACCES}, {"caf\xE9", EILSEQ}, {"what?", EINVAL}};

TEST_EACH(a_path_that_cannot_be_written_says_why, COUNT_OF(bad_paths))
{
    enter_new_folder();
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_STATUS(bobbin_trace_start(pool, bad_paths[variant].path, 0), BOBBIN_INVALID);
    EXPECT_EQ(errno, bad_paths[variant].error);
    pool_finish(pool);
    remove_folder();
}

TEST(a_pipe_that_is_closed_is_an_error)
{
    char name[64];
    (void)snprintf(name, sizeof name, "\\\\.\\pipe\\bobbin-test-%lu", GetCurrentProcessId());
    HANDLE pipe = CreateNamedPipeA(name, PIPE_ACCESS_INBOUND, PIPE_TYPE_BYTE, 1, 0, 0, 0, NULL);
    EXPECT(pipe != INVALID_HANDLE_VALUE);
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_trace_start(pool, name, 0));
    EXPECT(CloseHandle(pipe));
    EXPECT_STATUS(bobbin_trace_stop(pool), BOBBIN_NO_RESOURCES);
    EXPECT_EQ(errno, EPIPE);
    pool_finish(pool);
}

TEST(a_later_pools_number_goes_into_the_files_name_and_not_the_folders)
{
    enter_new_folder();
    EXPECT(SetEnvironmentVariableW(L"BOBBIN_TRACE", L".\\" WIDE_NAME));
    pool_finish(run_named_task(pool_of(bobbin_config_single()), "earlier"));
    pool_finish(run_named_task(pool_of(bobbin_config_single()), "later"));
    expect_finished_then_remove(WIDE_NAME, "earlier");
    expect_finished_then_remove(WIDE_NAME L".2", "later");
    remove_folder();
}

/* It is looked for beside this program. */
static DWORD run_program(const wchar_t *name)
{
    wchar_t command[MAX_PATH];
    EXPECT(lstrcpynW(command, name, MAX_PATH));
    PROCESS_INFORMATION child;
    EXPECT(CreateProcessW(NULL, command, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL,
                          &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child));
    DWORD status = 0;
    EXPECT_EQ(WaitForSingleObject(child.hProcess, INFINITE), WAIT_OBJECT_0);
    EXPECT(GetExitCodeProcess(child.hProcess, &status));
    EXPECT(CloseHandle(child.hThread) && CloseHandle(child.hProcess));
    return status;
}

static const wchar_t *const users[] = {L"user_of_dll", L"user_of_static", L"user_of_drop_in"};

TEST_EACH(a_program_works_however_it_is_linked_and_exit_finishes_its_trace, COUNT_OF(users))
{
    enter_new_folder();
    EXPECT(SetEnvironmentVariableW(L"BOBBIN_TRACE", WIDE_NAME L".json"));
    EXPECT_EQ(run_program(users[variant]), 0);
    expect_finished_then_remove(WIDE_NAME L".json", "tree");
    remove_folder();
}
