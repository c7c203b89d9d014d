// What the checker's files share. Relacy takes over `new` and abandons the threads of a run that
// fails, so all state is in static arrays that each run starts afresh.
#ifndef WEAK_MEMORY_INTERNAL_HPP
#define WEAK_MEMORY_INTERNAL_HPP

#include "checker.h"

#include <algorithm>
#include <array>
#include <cstring>

// Not relacy.hpp, whose macros replace new, malloc and the POSIX calls.
#include <relacy/context.hpp>

#include <relacy/atomic.hpp>
#include <relacy/context_base_impl.hpp>
#include <relacy/dyn_thread.hpp>
#include <relacy/stdlib/condition_variable.hpp>
#include <relacy/stdlib/event.hpp>
#include <relacy/stdlib/mutex.hpp>
#include <relacy/stdlib/semaphore.hpp>
#include <relacy/var.hpp>

#pragma GCC visibility push(hidden)

constexpr rl::thread_id_t most_threads = 4;

inline rl::thread_info_base &running_thread()
{
    return *rl::ctx().threadx_;
}

inline rl::debug_info describe(site where)
{
    return {"", where.file, where.line};
}

// threads.cpp

void maybe_switch_threads();
bool is_checked(uintptr_t address);

// atomics.cpp

struct atomic_object;
void atomics_begin_run();
uint64_t atomic_newest_value(const void *object, size_t size);

// memory.cpp

void memory_begin_run();
void memory_check_for_leaks();
// Counts as a read, so it races with initialising or freeing. Null after a plain write there.
atomic_object *&memory_atomic_at(const void *object, size_t size, site where);

// mutant.cpp

enum class strength {
    acquire,
    release,
    seq_cst,
    light_fence,
    heavy_fence
};

// False for the one that is being weakened.
bool mutant_keeps(strength kind, site where);

#pragma GCC visibility pop

#endif
