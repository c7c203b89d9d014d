/* Under systemd's SystemCallFilter=~@resources, which kills a process that tries those calls. */
#include "support/support.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static void forbid_setting_resources(void)
{
    static const unsigned calls[] = {SYS_sched_setaffinity, SYS_sched_setattr, SYS_sched_setparam,
                                     SYS_sched_setscheduler, SYS_setpriority};
    EXPECT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L), 0);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct sock_filter steps[] = {
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i], 0, 1),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        };
        struct sock_fprog filter = {COUNT_OF(steps), steps};
        EXPECT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
    }
}

/* Each is what the service's manager may have done first, and returns whether it could. */

static bool leave_alone(bobbin_config *config)
{
    return config != NULL;
}

static bool pin(bobbin_config *config)
{
    static int cpu;
    cpu = sched_getcpu();
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    config->cpus = &cpu;
    config->ncpus = 1;
    return sched_setaffinity(0, sizeof only, &only) == 0;
}

static bool pin_unasked(bobbin_config *config)
{
    bobbin_config unused = *config;
    return pin(&unused);
}

static bool make_nicest(bobbin_config *config)
{
    config->nice = 5;
    return setpriority(PRIO_PROCESS, 0, 19) == 0;
}

static bool make_batch(bobbin_config *config)
{
    (void)config;
    return pthread_setschedparam(pthread_self(), SCHED_BATCH | SCHED_RESET_ON_FORK,
                                 &(struct sched_param){0}) == 0;
}

static bool (*const preparations[])(bobbin_config *) = {leave_alone, pin, pin_unasked, make_nicest,
                                                        make_batch};

static int start_sibling(void *unused)
{
    return (int)bobbin_execute(bobbin_current_pool(), task_nothing, unused);
}

TEST_EACH(a_thread_makes_no_call_that_would_change_nothing, COUNT_OF(preparations))
{
    SKIP_IF(UNDER_EMULATOR, "qemu has no seccomp");
    SKIP_IF(ON_PLAIN_POSIX && preparations[variant] == make_batch, "POSIX has no such flag");
    bobbin_config config = bobbin_config_fixed(3);
    EXPECT(preparations[variant](&config));
    forbid_setting_resources();

    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_invoke(pool, start_sibling, NULL, NULL));
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .delay = 1}, NULL));
    pool_finish(pool);
}
