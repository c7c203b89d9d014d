/* The simulated kernel and libc cost what docs/benchmarks.md says, and behave as real ones do. */
#include "script.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SYSTEM_CALL NS(300)

static uint32_t word;

static void sleep_on_word(void)
{
    syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL);
}

static void wake_one(void)
{
    syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
}

TEST(a_wake_up_costs_the_waker_and_takes_time_to_arrive)
{
    struct step steps[] = {
        {.act = sleep_on_word}, {.act = wake_one, .at = US(100)}, {.act = wake_one, .at = US(200)}};
    play(steps, COUNT_OF(steps));
    EXPECT_ABOUT(steps[0].took, US(100) + SYSTEM_CALL + US(8));
    EXPECT_ABOUT(steps[1].took, SYSTEM_CALL + NS(1500));
    EXPECT_ABOUT(steps[2].took, SYSTEM_CALL);
}

static picoseconds read_clock(clockid_t clock)
{
    struct timespec time;
    EXPECT_EQ(clock_gettime(clock, &time), 0);
    return NS(time.tv_sec * 1000000000 + time.tv_nsec);
}

TEST(a_timeout_is_late_and_a_sleep_takes_no_cpu_time)
{
    const picoseconds cpu_before = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    const picoseconds start = machine_time();
    const long result =
        syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &(struct timespec){.tv_nsec = 1000000});
    EXPECT_ABOUT(machine_time() - start, US(1000 + 50 + 8));
    EXPECT(result == -1 && errno == ETIMEDOUT);
    EXPECT((read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_before) / US(1) == 0);
}

/* In small parts, as an interrupt waits for the end of one. */
static void compute_for_100_us(void)
{
    for (int part = 0; part < 100; part++)
        machine_compute(US(1));
}

static void fence_all(void)
{
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
}

static void *page;

static void unmap_page(void)
{
    munmap(page, 1);
}

static void empty_page(void)
{
    madvise(page, 1, MADV_DONTNEED);
}

static void (*const INTERRUPTERS[])(void) = {fence_all, unmap_page, empty_page};

TEST_EACH(some_calls_interrupt_every_running_thread, COUNT_OF(INTERRUPTERS))
{
    page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(page != MAP_FAILED);
    struct step steps[] = {{.act = compute_for_100_us},
                           {.act = compute_for_100_us},
                           {.act = INTERRUPTERS[variant], .at = US(50)}};
    play(steps, COUNT_OF(steps));
    EXPECT_ABOUT(steps[0].took, US(101));
    EXPECT_ABOUT(steps[1].took, US(101));
}

TEST(the_program_sees_the_simulated_cpus)
{
    machine_set_cpus(200);
    cpu_set_t set;
    EXPECT_EQ(sched_getaffinity(0, sizeof set, &set), 0);
    EXPECT_EQ(CPU_COUNT(&set), 200);
    EXPECT_EQ(sysconf(_SC_NPROCESSORS_ONLN), 200);
}

enum {
    PLAYERS = 8
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_arrived = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static sem_t destroyed;
static int arrived, keys_made;
static _Thread_local int own_number;

static void post(void *semaphore)
{
    machine_compute(US(1));
    sem_post(semaphore);
}

static void make_key(void)
{
    machine_compute(US(1));
    EXPECT_EQ(pthread_key_create(&key, post), 0);
    keys_made++;
}

/* Each computes between its read and its write, so a lock that let two in would lose a count. */
static void meet(void)
{
    pthread_once(&once, make_key);
    EXPECT_EQ(keys_made, 1);
    pthread_setspecific(key, &destroyed);
    pthread_mutex_lock(&lock);
    const int number = own_number = arrived + 1;
    machine_compute(US(1));
    arrived = number;
    pthread_cond_broadcast(&all_arrived);
    while (arrived < PLAYERS)
        pthread_cond_wait(&all_arrived, &lock);
    pthread_mutex_unlock(&lock);
    EXPECT_EQ(own_number, number);
    if (number % 2)
        pthread_exit(NULL);
}

TEST(threads_have_locks_and_locals_and_run_their_destructors)
{
    sem_init(&destroyed, 0, 0);
    struct step steps[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++)
        steps[i] = (struct step){.act = meet};
    play(steps, PLAYERS);
    EXPECT_EQ(own_number, 0);
    for (size_t i = 0; i < PLAYERS; i++)
        sem_wait(&destroyed); /* The machine reports a deadlock if one is missing. */
}
