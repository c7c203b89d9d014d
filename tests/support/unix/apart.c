/* Each test runs in a fork()ed child, which leads a process group of its own. */
#include "support/apart.h"

#include "support/expect.h"

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared with the child, so that a test that exits half way does not pass. */
static bool *reached_end;

void apart_prepare(const test_entry *first)
{
    (void)first;
    reached_end =
        mmap(NULL, sizeof *reached_end, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(reached_end != MAP_FAILED);
    /* Otherwise a child that is stopped would look as if it had ended. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
}

static _Noreturn void be_the_child(const test_entry *entry, int variant, const sigset_t *mask)
{
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, mask, NULL);
    entry->body(variant);
    *reached_end = true;
    exit(EXIT_SUCCESS);
}

/* Returns SIGCHLD if the child ends, or else the signal that cut it short. None of its descendants
 * outlives this. */
static int await_child(pid_t child, const sigset_t *awaited, unsigned deadline, int *status)
{
    setpgid(child, child);
    alarm(deadline);
    int cause = 0;
    do
        cause = sigwaitinfo(awaited, NULL);
    while (cause < 0 && errno == EINTR);
    alarm(0);
    kill(-child, SIGKILL);
    EXPECT_EQ(waitpid(child, status, 0), child);
    return cause;
}

static verdict judge(int cause, int status)
{
    if (status == 0 && *reached_end)
        return (verdict){PASSED, NULL};
    if (WIFEXITED(status) && WEXITSTATUS(status) == TEST_SKIPPED_STATUS)
        return (verdict){SKIPPED, NULL};
    const char *reason = cause == SIGALRM      ? "out of time"
                         : WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                         : status == 0         ? "exited early"
                                               : "see above";
    return (verdict){FAILED, reason};
}

verdict apart_run(const test_entry *entry, int variant, unsigned deadline)
{
    static const int signals[] = {SIGCHLD, SIGALRM, SIGINT, SIGTERM, SIGHUP};
    sigset_t awaited;
    sigset_t usual;
    sigemptyset(&awaited);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&awaited, signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, &usual);

    *reached_end = false;
    (void)fflush(NULL);
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0)
        be_the_child(entry, variant, &usual);
    int status = 0;
    int cause = await_child(child, &awaited, deadline, &status);

    /* This also discards the SIGCHLD of a child that was killed. */
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (cause != SIGCHLD && cause != SIGALRM)
        (void)raise(cause);
    return judge(cause, status);
}

bool name_matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, 0) == 0;
}
