/* Each test runs in a new process of this program, inside a job that ends whatever it starts. It
 * inherits the report, which says which test that is. */
#include "support/apart.h"

#include "support/expect.h"
#include "support/setting.h"
#include "support/windows/report.h"
#include "support/windows/sleepers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define REPORT_VARIABLE "BOBBIN_TEST_REPORT"

test_report *report;

static const test_entry *first_entry;

static void map_report(HANDLE memory)
{
    report = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, sizeof *report);
    EXPECT(report != NULL);
}

static void share_report(void)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE memory = CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0,
                                       sizeof *report, NULL);
    map_report(memory);
    char number[sizeof "4294967295"];
    (void)snprintf(number, sizeof number, "%lu", HandleToULong(memory));
    EXPECT(SetEnvironmentVariableA(REPORT_VARIABLE, number));
}

/* Otherwise a debugger would start, and wait for someone. */
static LONG WINAPI end_on_crash(EXCEPTION_POINTERS *crash)
{
    (void)fprintf(stderr, "Exception %lX at %p\n", crash->ExceptionRecord->ExceptionCode,
                  crash->ExceptionRecord->ExceptionAddress);
    (void)fflush(stderr);
    TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
    return EXCEPTION_CONTINUE_SEARCH;
}

static _Noreturn void be_the_child(void)
{
    SetUnhandledExceptionFilter(end_on_crash);
    const test_entry *entry = first_entry;
    for (unsigned i = 0; i < report->entry; i++)
        entry = entry->next;
    entry->body(report->variant);
    report->reached_end = true;
    exit(EXIT_SUCCESS);
}

void apart_prepare(const test_entry *first)
{
    first_entry = first;
    sleepers_watch();
    uint64_t inherited = setting_number(REPORT_VARIABLE, 0);
    if (inherited == 0) {
        share_report();
        return;
    }
    map_report(ULongToHandle((ULONG)inherited));
    be_the_child();
}

static HANDLE job_new(void)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    EXPECT(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits));
    return job;
}

static HANDLE child_start(HANDLE job)
{
    wchar_t program[MAX_PATH];
    EXPECT(GetModuleFileNameW(NULL, program, MAX_PATH) < MAX_PATH);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    EXPECT(CreateProcessW(program, NULL, NULL, NULL, TRUE, CREATE_SUSPENDED | DETACHED_PROCESS,
                          NULL, NULL, &startup, &child));
    EXPECT(AssignProcessToJobObject(job, child.hProcess));
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
    return child.hProcess;
}

static verdict judge(bool in_time, DWORD status)
{
    if (in_time && status == 0 && report->reached_end)
        return (verdict){PASSED, NULL};
    if (in_time && status == TEST_SKIPPED_STATUS)
        return (verdict){SKIPPED, NULL};
    if (report->in_round)
        printf("The round with BOBBIN_SEED=%" PRIu64 " %s\n", report->seed,
               in_time ? "failed" : "hung");
    return (verdict){FAILED, !in_time ? "out of time" : status == 0 ? "exited early" : "see above"};
}

verdict apart_run(const test_entry *entry, int variant, unsigned deadline)
{
    *report = (test_report){.variant = variant};
    for (const test_entry *earlier = first_entry; earlier != entry; earlier = earlier->next)
        report->entry++;
    (void)fflush(NULL);

    HANDLE job = job_new();
    HANDLE child = child_start(job);
    bool in_time = WaitForSingleObject(child, deadline * 1000) == WAIT_OBJECT_0;
    CloseHandle(job);
    DWORD status = 0;
    EXPECT_EQ(WaitForSingleObject(child, INFINITE), WAIT_OBJECT_0);
    EXPECT(GetExitCodeProcess(child, &status));
    CloseHandle(child);
    return judge(in_time, status);
}

/* Windows has one, but its DLL would load the whole user interface into each test. */
bool name_matches(const char *name, const char *pattern)
{
    if (*pattern == '*')
        return name_matches(name, pattern + 1) || (*name && name_matches(name + 1, pattern));
    if (*name == '\0' || *pattern == '\0')
        return *name == *pattern;
    return (*pattern == '?' || *pattern == *name) && name_matches(name + 1, pattern + 1);
}
