// Runs a model on Relacy's fibers, under its random scheduler.
#include "internal.hpp"

#include <link.h>

extern "C" {
#include "support/random.h"
}

namespace
{

struct model_thread {
    void *(*entry)(void *);
    void *arg;
    rl::win_waitable_object *handle;
};

struct fiber {
    const model_thread *thread;
    const void *sleeps_on;
    std::array<char, 512> storage; // its thread-local variables, while another thread runs
};

std::array<model_thread, most_threads> threads; // in the order of their starting
std::array<fiber, most_threads> fibers;         // by Relacy's index
unsigned threads_started;
bool model_is_running;

// Switching at every step would almost never leave a thread behind for long, so each run has its
// own mean length of turn.
unsigned turn_length;
bool wakes_spuriously;

// Relacy's generator multiplies by 257, so its draws follow short patterns. It only seeds this one.
rng choices;

char *native_storage;
size_t native_storage_size;
fiber *storage_holder;

// The first object is the program.
int find_native_storage(dl_phdr_info *object, size_t, void *)
{
    native_storage = static_cast<char *>(object->dlpi_tls_data);
    for (size_t index = 0; index < object->dlpi_phnum; index++) {
        if (object->dlpi_phdr[index].p_type == PT_TLS)
            native_storage_size = object->dlpi_phdr[index].p_memsz;
    }
    return 1;
}

fiber &current()
{
    return fibers[static_cast<size_t>(running_thread().index_)];
}

// After anything that may have switched threads.
void take_storage()
{
    if (storage_holder == &current())
        return;
    if (storage_holder)
        memcpy(storage_holder->storage.data(), native_storage, native_storage_size);
    storage_holder = &current();
    memcpy(native_storage, storage_holder->storage.data(), native_storage_size);
}

void *thread_main(void *subject)
{
    take_storage();
    const auto *thread = static_cast<model_thread *>(subject);
    current().thread = thread;
    return thread->entry(thread->arg);
}

model_thread first_thread;

void *variables;
size_t variables_size;
std::array<char, 1 << 16> first_values;

struct model : rl::test_suite<model, 1> {
    static constexpr rl::thread_id_t dynamic_thread_count = most_threads - 1;

    static void before()
    {
        memcpy(variables, first_values.data(), variables_size);
        threads = {first_thread};
        fibers = {};
        threads_started = 1;
        storage_holder = nullptr;
        choices.state = 0;
        for (int draw = 0; draw < 2; draw++)
            choices.state = choices.state << 16 | rl::ctx().rand(1 << 16, rl::sched_type_user);
        turn_length = 1U << checker_choose(7);
        wakes_spuriously = checker_choose(4) == 0;
        memory_begin_run();
        atomics_begin_run();
        model_is_running = true;
    }

    static void thread(unsigned)
    {
        thread_main(threads.data());
    }

    static void after()
    {
        memory_check_for_leaks();
    }
};

} // namespace

void checker_restore_each_run(void *begin, void *end)
{
    variables = begin;
    variables_size = static_cast<size_t>(static_cast<char *>(end) - static_cast<char *>(begin));
    if (variables_size > first_values.size())
        abort();
    memcpy(first_values.data(), variables, variables_size);
}

const char *checker_explore(void *(*entry)(void *), void *arg, uint64_t schedules, bool explain)
{
    dl_iterate_phdr(find_native_storage, nullptr);
    if (native_storage_size > fibers[0].storage.size())
        return "too many thread-local variables";
    first_thread.entry = entry;
    first_thread.arg = arg;

    std::ostream nowhere(nullptr);
    rl::test_params params;
    params.iteration_count = schedules;
    params.execution_depth_limit = 100000;
    params.progress_stream = &nowhere;
    rl::ostringstream report;
    params.output_stream = &report;
    bool passed = rl::simulate<model>(params);
    model_is_running = false;
    memcpy(variables, first_values.data(), variables_size);
    if (!passed && explain)
        std::cerr << report.str();
    return passed ? nullptr : rl::test_result_str(params.test_result);
}

void checker_fail(const char *why, site site)
{
    rl::ctx().fail_test(why, rl::test_result_user_assert_failed, describe(site));
}

unsigned checker_choose(unsigned limit)
{
    return rng_below(&choices, limit);
}

bool is_checked(uintptr_t address)
{
    return model_is_running &&
           address - reinterpret_cast<uintptr_t>(native_storage) >= native_storage_size;
}

void maybe_switch_threads()
{
    if (checker_choose(turn_length) != 0)
        return;
    rl::ctx().sched();
    take_storage();
}

// Not Relacy's yield, after which a thread never sees the same stale value again.
void checker_yield()
{
    rl::ctx().sched();
    take_storage();
}

unsigned checker_start(void *(*entry)(void *), void *arg)
{
    RL_ASSERT(threads_started < threads.size());
    model_thread &thread = threads[threads_started];
    thread.entry = entry;
    thread.arg = arg;
    thread.handle = rl::ctx().create_thread(thread_main, &thread);
    return threads_started++;
}

unsigned checker_self()
{
    return static_cast<unsigned>(current().thread - threads.data());
}

void checker_join(unsigned thread)
{
    if (current().thread == &threads[thread])
        return;
    threads[thread].handle->wait(false, false, RL_INFO);
    take_storage();
}

bool checker_sleep(const void *word, uint32_t expected, bool timed)
{
    maybe_switch_threads();
    if (atomic_newest_value(word, sizeof expected) != expected)
        return true;
    current().sleeps_on = word;
    rl::unpark_reason reason =
        rl::ctx().park_current_thread(timed, wakes_spuriously, false, RL_INFO);
    current().sleeps_on = nullptr;
    take_storage();
    return reason != rl::unpark_reason_timeout;
}

void checker_wake(const void *word, unsigned most)
{
    maybe_switch_threads();
    size_t first = checker_choose(most_threads);
    for (size_t step = 0; step < fibers.size() && most != 0; step++) {
        size_t index = (first + step) % fibers.size();
        if (fibers[index].sleeps_on != word)
            continue;
        fibers[index].sleeps_on = nullptr;
        rl::ctx().unpark_thread(static_cast<rl::thread_id_t>(index), false, RL_INFO);
        most--;
    }
}
