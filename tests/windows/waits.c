/* The clock, and waits that must end on time although the system's timeouts do not. */
#include "os/os.h"

#include "support/support.h"
#include "support/windows/imports.h"

#include <windows.h>

#define TICK BOBBIN_US(15625)

static int64_t frequency = 10000000;
static _Atomic(int64_t) counter = 1;

static BOOL WINAPI read_frequency(LARGE_INTEGER *value)
{
    value->QuadPart = frequency;
    return TRUE;
}

static BOOL WINAPI read_counter(LARGE_INTEGER *value)
{
    value->QuadPart = counter;
    return TRUE;
}

static void stop_the_clock(void)
{
    EXPECT(REPLACE_IMPORT(QueryPerformanceFrequency, read_frequency));
    EXPECT(REPLACE_IMPORT(QueryPerformanceCounter, read_counter));
}

TEST_EACH(the_clock_is_exact_after_ten_years_at_any_frequency, 3)
{
    const int64_t frequencies[] = {10000000, 3579545, 4000000000};
    const int64_t seconds = INT64_C(10) * 365 * 86400;
    frequency = frequencies[variant];
    counter = seconds * frequency + frequency / 5;
    stop_the_clock();
    EXPECT_EQ(os_now(), BOBBIN_SEC(seconds) + BOBBIN_MS(200));
}

static void pass_time(int64_t duration)
{
    counter += duration / (BOBBIN_SEC(1) / frequency);
}

/* As late as the system may be. */
static BOOL WINAPI time_out_late(volatile void *word, void *expected, SIZE_T size, DWORD timeout)
{
    (void)word, (void)expected, (void)size;
    EXPECT(timeout != INFINITE);
    pass_time(BOBBIN_MS(timeout) + TICK);
    return FALSE;
}

static __typeof__(&SetWaitableTimer) real_set_timer;

static BOOL WINAPI ring_on_time(HANDLE timer, const LARGE_INTEGER *due, LONG period,
                                PTIMERAPCROUTINE callback, void *arg, BOOL resume)
{
    EXPECT(due->QuadPart < 0);
    pass_time(-due->QuadPart * 100);
    return real_set_timer(timer, &(LARGE_INTEGER){.QuadPart = -1}, period, callback, arg, resume);
}

/* Returns how long after its deadline it ended. */
static int64_t wait_out(int64_t duration)
{
    os_word word = 0;
    int64_t deadline = os_now() + duration;
    while (os_wait(&word, 0, deadline))
        continue;
    return os_now() - deadline;
}

static const int64_t durations[] = {1,
                                    BOBBIN_US(50),
                                    BOBBIN_MS(20),
                                    BOBBIN_MS(20) + 1,
                                    BOBBIN_MS(35),
                                    BOBBIN_SEC(1),
                                    BOBBIN_SEC(100 * 86400)};

TEST(a_timed_wait_ends_on_time)
{
    stop_the_clock();
    EXPECT(REPLACE_IMPORT(WaitOnAddress, time_out_late));
    real_set_timer = REPLACE_IMPORT(SetWaitableTimer, ring_on_time);
    for (size_t i = 0; i < COUNT_OF(durations); i++) {
        int64_t lateness = wait_out(durations[i]);
        EXPECT(lateness >= 0 && lateness < 100);
    }
}

static HANDLE WINAPI refuse_timer(SECURITY_ATTRIBUTES *security, LPCWSTR name, DWORD flags,
                                  DWORD access)
{
    (void)security, (void)name, (void)flags, (void)access;
    return NULL;
}

TEST(without_high_resolution_timers_it_ends_at_the_next_tick)
{
    stop_the_clock();
    EXPECT(REPLACE_IMPORT(WaitOnAddress, time_out_late));
    EXPECT(REPLACE_IMPORT(CreateWaitableTimerExW, refuse_timer));
    for (size_t i = 0; i < COUNT_OF(durations); i++) {
        int64_t lateness = wait_out(durations[i]);
        EXPECT(lateness >= 0 && lateness < TICK + BOBBIN_MS(1));
    }
}

static BOOL WINAPI never_ring(HANDLE timer, const LARGE_INTEGER *due, LONG period,
                              PTIMERAPCROUTINE callback, void *arg, BOOL resume)
{
    (void)timer, (void)due, (void)period, (void)callback, (void)arg, (void)resume;
    return TRUE;
}

/* Every wait is then in its last stretch, and stays there until it is woken. */
static void stop_clock_and_alarms(void)
{
    stop_the_clock();
    EXPECT(REPLACE_IMPORT(SetWaitableTimer, never_ring));
}

static void await_value(os_word *word, uint32_t value)
{
    for (uint32_t seen = load_acquire(word); seen != value; seen = load_acquire(word))
        EXPECT(os_wait(word, seen, os_now() + BOBBIN_MS(1)));
}

static int await_one(void *word)
{
    await_value(word, 1);
    return 0;
}

/* With more words than there are buckets, so that some share one. */
TEST(a_wake_ends_the_last_stretch_of_that_words_sleepers_only)
{
    static os_word words[65];
    static outsider sleepers[COUNT_OF(words)][2];
    stop_clock_and_alarms();
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        outsider_start_blocked(&sleepers[i][0], await_one, &words[i]);
        outsider_start_blocked(&sleepers[i][1], await_one, &words[i]);
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        EXPECT(thread_is_asleep(sleepers[i][0].id) && thread_sleep_count(sleepers[i][0].id) == 1);
        store_release(&words[i], 1);
        os_wake_all(&words[i]);
        outsider_join(&sleepers[i][0]);
        outsider_join(&sleepers[i][1]);
    }
}

enum {
    TURNS = 4000
};

static void take_turns(os_word *turn, uint32_t first)
{
    for (uint32_t own = first; own < TURNS; own += 2) {
        await_value(turn, own);
        store_release(turn, own + 1);
        os_wake_one(turn);
    }
}

static int take_odd_turns(void *turn)
{
    take_turns(turn, 1);
    return 0;
}

TEST(no_wake_is_lost_on_the_way_into_the_last_stretch)
{
    os_word turn = 0;
    outsider other;
    stop_clock_and_alarms();
    outsider_start(&other, take_odd_turns, &turn);
    take_turns(&turn, 0);
    outsider_join(&other);
    EXPECT_EQ(load_relaxed(&turn), TURNS);
}
