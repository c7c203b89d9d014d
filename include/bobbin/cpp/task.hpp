// How a callable and its options become a bobbin_task.
#ifndef BOBBIN_CPP_TASK_HPP
#define BOBBIN_CPP_TASK_HPP

#include <bobbin/cpp/error.hpp>
#include <bobbin/pool.h>
#include <bobbin/task.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace bobbin
{

/** Any std::chrono duration, rounded up to nanoseconds. One too long for that is for ever. */
struct duration {
    constexpr duration() = default;

    template <class Count, class Unit> constexpr duration(std::chrono::duration<Count, Unit> length)
    {
        double roughly = std::chrono::duration<double, std::nano>(length).count();
        if (BOBBIN_FITS_(roughly, 1))
            nanoseconds = std::chrono::ceil<std::chrono::nanoseconds>(length).count();
        else
            nanoseconds = roughly > 0 ? BOBBIN_FOREVER : -BOBBIN_FOREVER;
    }

    int64_t nanoseconds = 0;
};

/** As the fields of bobbin_task. */
struct options {
    const char *name = nullptr;
    int priority = 0;
    duration delay = {};
    duration timeout = {};
    bobbin_group *group = nullptr;
    bool blocks = false;
};

/** While it lives, the calling task counts as blocked: see bobbin_block_begin. */
class [[nodiscard]] blocking
{
public:
    blocking() noexcept
    {
        bobbin_block_begin();
    }

    blocking(const blocking &) = delete;
    blocking &operator=(const blocking &) = delete;

    ~blocking()
    {
        bobbin_block_end();
    }
};

namespace detail
{

/* Whether the library may copy it bytewise, into memory that is aligned as by malloc. */
template <class Type>
inline constexpr bool is_plain = std::is_trivially_copyable_v<Type> &&
                                 alignof(Type) <= alignof(std::max_align_t);

/* The pool copies a task's argument bytewise. A callable that can stand that travels inside it,
 * with no allocation; any other goes on the heap until the task ends. */
template <class Callable> class cargo
{
public:
    static constexpr bool on_heap = !is_plain<Callable>;

    template <class Given>
    cargo(std::in_place_t, Given &&given) : held_(hold(std::forward<Given>(given)))
    {
    }

    decltype(auto) operator()()
    {
        if constexpr (on_heap)
            return (*held_)();
        else
            return held_();
    }

    void unload() noexcept
    {
        if constexpr (on_heap)
            delete held_;
    }

private:
    using holder = std::conditional_t<on_heap, Callable *, Callable>;

    template <class Given> static holder hold(Given &&given)
    {
        if constexpr (on_heap)
            return new Callable(std::forward<Given>(given));
        else
            return static_cast<Callable>(std::forward<Given>(given));
    }

    holder held_;
};

template <class Callable>
using value_of = std::decay_t<std::invoke_result_t<std::decay_t<Callable> &>>;

/* When a task is due, beyond what its options say. */
struct schedule {
    int64_t period = 0;
    bobbin_repeat kind = BOBBIN_FIXED_RATE;
    bobbin_future *const *after = nullptr; /* it waits for all of them, however they end */
    std::size_t after_count = 0;
};

/* Fills in all but `run`. It goes field by field, as zeroing first costs a third of a submit. */
template <class Argument>
inline void describe(bobbin_task &task, Argument &argument, const options &how,
                     const schedule &when)
{
    constexpr std::size_t filled = offsetof(bobbin_task, timeout) + sizeof task.timeout;
    std::memset(reinterpret_cast<char *>(&task) + filled, 0, sizeof task - filled);
    task.arg = &argument;
    task.arg_size = sizeof argument;
    task.done = nullptr;
    task.release = nullptr;
    task.group = how.group;
    task.name = how.name;
    task.priority = how.priority;
    task.delay = how.delay.nanoseconds;
    task.period = when.period;
    task.repeat = when.kind;
    task.timeout = how.timeout.nanoseconds;
    task.blocks = how.blocks;
    if (when.after_count != 0) {
        task.after = when.after;
        task.after_count = when.after_count;
        task.after_mode = BOBBIN_AFTER_ALL;
    }
}

/* Submits `argument.run()`. Its `callable` is unloaded when the task ends, or is refused. */
template <class Argument>
bobbin_status send(bobbin_pool *to, Argument argument, const options &how, const schedule &when,
                   bobbin_future **handle)
{
    bobbin_task task;
    detail::describe(task, argument, how, when);
    task.run = [](void *copy) { return static_cast<Argument *>(copy)->run(); };
    if constexpr (decltype(argument.callable)::on_heap)
        task.done = [](void *copy, bobbin_status, int) {
            static_cast<Argument *>(copy)->callable.unload();
        };
    bobbin_status status = bobbin_submit(to, &task, handle);
    if (status != BOBBIN_OK)
        argument.callable.unload();
    return status;
}

inline bobbin_pool *existing(bobbin_pool *pool)
{
    if (!pool)
        throw error(BOBBIN_INVALID, "there is no pool: it was moved from, or is a view of NULL");
    return pool;
}

/* A status says little of a submit, so this works out the cause from what was asked for. */
inline const char *why_refused(bobbin_status status, bobbin_pool *pool, const options &how,
                               const schedule &when)
{
    if (status == BOBBIN_INVALID) {
        if (how.priority != 0 && bobbin_get_config(pool).order != BOBBIN_PRIORITY)
            return "a priority needs a pool whose order is BOBBIN_PRIORITY";
        if (when.period != 0 && how.timeout.nanoseconds != 0)
            return "a periodic task cannot have a timeout";
        if (static_cast<unsigned>(when.kind) > BOBBIN_FIXED_DELAY)
            return "the kind of repeat is not a bobbin_repeat";
        if (how.group)
            return "the group belongs to another pool";
    }
    if (status == BOBBIN_CANCELLED)
        return "the group is cancelled, until it has been waited for";
    if (status == BOBBIN_REJECTED && how.group)
        return "rejected: the pool is saturated, or the group's window is full";
    return bobbin_strerror(status);
}

inline void check_submit(bobbin_status status, bobbin_pool *pool, const options &how,
                         const schedule &when = {})
{
    if (status != BOBBIN_OK)
        throw error(status, why_refused(status, existing(pool), how, when));
}

} // namespace detail

} // namespace bobbin

#endif
