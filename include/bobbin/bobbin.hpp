// Bobbin for C++17: a pool that owns itself, lambdas as tasks, and futures that carry a value or an
// exception. It is all inline, over the C library, and native() leads to the rest of that.
#ifndef BOBBIN_BOBBIN_HPP
#define BOBBIN_BOBBIN_HPP

#include "bobbin.h"

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace bobbin
{

/** A call that the library refused, or a task that never ran. */
class error : public std::runtime_error
{
public:
    explicit error(bobbin_status status) : error(status, bobbin_strerror(status))
    {
    }

    error(bobbin_status status, const char *message) : std::runtime_error(message), status_(status)
    {
    }

    bobbin_status status() const noexcept
    {
        return status_;
    }

private:
    bobbin_status status_;
};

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
};

/** The error code of a task that threw, as hooks and groups see it. */
inline constexpr int threw = -1;

namespace detail
{

inline void check(bobbin_status status)
{
    if (status != BOBBIN_OK)
        throw error(status);
}

/* Calls `body`, and gives what it throws to `keep`. */
template <class Body, class Keep> int guarded(Body &&body, Keep &&keep)
{
    try {
        body();
        return 0;
    } catch (...) {
        std::exception_ptr thrown = std::current_exception();
        /* It is not C++'s, but pthread_exit's unwinding, which must go on. */
        if (!thrown)
            throw;
        keep(thrown);
        return threw;
    }
}

/* The pool copies a task's argument bytewise. A callable that can stand that travels inside it,
 * with no allocation; any other goes on the heap until the task ends. */
template <class Callable> class cargo
{
public:
    static constexpr bool on_heap = !std::is_trivially_copyable_v<Callable> ||
                                    alignof(Callable) > alignof(std::max_align_t);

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

/* Room for a task's value or exception, in the pool's copy of its argument.
 *
 * The task fills it and the future abandons it, in either order. Each swaps `state_`, and whichever
 * comes second destroys the contents. A `release` callback could do that, but a worker that has one
 * to call cannot get ready for the next task as early. */
template <class Value> class outcome
{
public:
    template <class Callable> int fill(Callable &callable)
    {
        return detail::guarded(
            [&] {
                if constexpr (std::is_void_v<Value>) {
                    callable();
                } else {
                    ::new (room()) Value(callable());
                    if constexpr (!std::is_trivially_destructible_v<Value>)
                        hand_over(has_value);
                }
            },
            [&](std::exception_ptr &thrown) {
                ::new (room()) std::exception_ptr(std::move(thrown));
                hand_over(has_exception);
            });
    }

    void abandon() noexcept
    {
        destroy(__atomic_exchange_n(&state_, abandoned, __ATOMIC_ACQ_REL));
    }

    template <class Content> Content &as() noexcept
    {
        return *std::launder(static_cast<Content *>(room()));
    }

private:
    using stored = std::conditional_t<std::is_void_v<Value>, char, Value>;
    static_assert(alignof(stored) <= alignof(std::max_align_t),
                  "return an over-aligned value in a std::unique_ptr");

    enum : unsigned char {
        nothing_to_destroy,
        has_value,
        has_exception,
        abandoned
    };

    void *room() noexcept
    {
        return &room_;
    }

    void hand_over(unsigned char contents) noexcept
    {
        if (__atomic_exchange_n(&state_, contents, __ATOMIC_ACQ_REL) == abandoned)
            destroy(contents);
    }

    void destroy(unsigned char contents) noexcept
    {
        if (contents == has_value)
            std::destroy_at(std::addressof(as<stored>()));
        else if (contents == has_exception)
            std::destroy_at(&as<std::exception_ptr>());
    }

    union {
        alignas(stored) unsigned char value[sizeof(stored)];
        alignas(std::exception_ptr) unsigned char exception[sizeof(std::exception_ptr)];
    } room_ = {};
    unsigned char state_ = nothing_to_destroy;
};

/* The arguments of the two kinds of task. */
template <class Callable> struct unwatched {
    cargo<Callable> callable;

    int run()
    {
        return detail::guarded(callable, [](const std::exception_ptr &) {});
    }
};

template <class Callable, class Value> struct watched {
    outcome<Value> result; /* first, as a future knows no more of the type than this */
    cargo<Callable> callable;

    int run()
    {
        return result.fill(callable);
    }
};

template <class Callable>
using value_of = std::decay_t<std::invoke_result_t<std::decay_t<Callable> &>>;

/* One end of a loop: any integer, of which `bits` has the two's complement. */
struct bound {
    bound() = default;

    template <class Number> bound(const Number &number)
    {
        if constexpr (std::is_signed_v<decltype(+number)>) {
            negative = +number < 0;
            bits = static_cast<std::uintmax_t>(static_cast<std::intmax_t>(number));
        } else {
            bits = number;
        }
    }

    bool operator<(bound other) const noexcept
    {
        return negative != other.negative ? negative : bits < other.bits;
    }

    std::uintmax_t bits = 0;
    bool negative = false;
};

/* The type of a body's first parameter, or size_t if it has no one type. */
template <class Result, class First, class... Rest> First first_of(Result (*)(First, Rest...));
template <class Result, class Class, class First, class... Rest>
First first_of(Result (Class::*)(First, Rest...));
template <class Result, class Class, class First, class... Rest>
First first_of(Result (Class::*)(First, Rest...) const);

template <class Body> auto parameter_of(Body &body, int) -> decltype(detail::first_of(body));
template <class Body>
auto parameter_of(Body &, int) -> decltype(detail::first_of(&Body::operator()));
template <class Body> std::size_t parameter_of(Body &, long);

template <class Body,
          class Parameter = std::decay_t<decltype(detail::parameter_of(std::declval<Body &>(), 0))>>
using index_of =
    std::conditional_t<!std::is_signed_v<Parameter>, std::size_t,
                       std::conditional_t<std::is_integral_v<Parameter>, Parameter, std::intmax_t>>;

struct rhythm {
    int64_t period = 0;
    bobbin_repeat kind = BOBBIN_FIXED_RATE;
};

template <class Argument>
bobbin_status send(bobbin_pool *to, Argument argument, const options &how, rhythm beat,
                   bobbin_future **handle)
{
    /* Field by field, as zeroing all of it first costs a third of a submit. */
    bobbin_task task;
    constexpr std::size_t filled = offsetof(bobbin_task, timeout) + sizeof task.timeout;
    std::memset(reinterpret_cast<char *>(&task) + filled, 0, sizeof task - filled);
    task.run = [](void *copy) { return static_cast<Argument *>(copy)->run(); };
    task.arg = &argument;
    task.arg_size = sizeof argument;
    task.done = nullptr;
    if constexpr (decltype(argument.callable)::on_heap)
        task.done = [](void *copy, bobbin_status, int) {
            static_cast<Argument *>(copy)->callable.unload();
        };
    task.release = nullptr;
    task.group = how.group;
    task.name = how.name;
    task.priority = how.priority;
    task.delay = how.delay.nanoseconds;
    task.period = beat.period;
    task.repeat = beat.kind;
    task.timeout = how.timeout.nanoseconds;
    bobbin_status status = bobbin_submit(to, &task, handle);
    if (status != BOBBIN_OK)
        argument.callable.unload();
    return status;
}

} // namespace detail

/** The result of a task. Destroying it neither waits nor cancels, and may follow the pool's end. */
template <class Value> class [[nodiscard]] future
{
public:
    future() = default;

    future(future &&other) noexcept : handle_(std::exchange(other.handle_, nullptr))
    {
    }

    future &operator=(future &&other) noexcept
    {
        future taken(std::move(other));
        std::swap(handle_, taken.handle_);
        return *this;
    }

    ~future()
    {
        if (!handle_)
            return;
        result().abandon();
        bobbin_future_release(handle_);
    }

    /** False once get() has answered, or the future has been moved from. */
    bool valid() const noexcept
    {
        return handle_ != nullptr;
    }

    /** Waits as bobbin_future_wait does, then returns the task's value or throws its exception. If
     * the task was dropped or exited its thread, it throws an `error` that says which. */
    Value get()
    {
        bobbin_status ending = await(BOBBIN_FOREVER);
        future spent;
        std::swap(handle_, spent.handle_);
        if (ending == BOBBIN_FAILED)
            std::rethrow_exception(spent.result().template as<std::exception_ptr>());
        detail::check(ending);
        if constexpr (!std::is_void_v<Value>)
            return std::move(spent.result().template as<Value>());
    }

    void wait() const
    {
        await(BOBBIN_FOREVER);
    }

    /** Whether the task has ended, in whatever way. */
    bool wait_for(duration timeout) const
    {
        return await(timeout.nanoseconds) != BOBBIN_TIMEOUT;
    }

    /** As bobbin_future_cancel. */
    bobbin_status cancel() noexcept
    {
        return bobbin_future_cancel(handle_);
    }

private:
    friend class pool;

    bobbin_status await(int64_t timeout) const
    {
        bobbin_status status = bobbin_future_wait(handle_, timeout, nullptr);
        if (status == BOBBIN_INVALID || status == BOBBIN_DEADLOCK || status == BOBBIN_WRONG_PROCESS)
            throw error(status);
        return status;
    }

    detail::outcome<Value> &result() const noexcept
    {
        return *static_cast<detail::outcome<Value> *>(bobbin_future_arg(handle_));
    }

    bobbin_future *handle_ = nullptr;
};

/** Owns a bobbin_pool. Its destructor finishes every accepted task, as bobbin_destroy does. */
class pool
{
public:
    explicit pool(const bobbin_config &config = bobbin_config_default())
    {
        bobbin_status status = bobbin_create(&handle_, &config);
        const char *bad_field = status == BOBBIN_INVALID ? bobbin_config_error(&config) : nullptr;
        if (bad_field)
            throw error(status, bad_field);
        detail::check(status);
    }

    /** The default configuration, with that many threads. */
    explicit pool(unsigned threads) : pool(config_with(threads))
    {
    }

    pool(pool &&other) noexcept : handle_(std::exchange(other.handle_, nullptr))
    {
    }

    pool &operator=(pool &&other) noexcept
    {
        bobbin_pool *taken = std::exchange(other.handle_, nullptr);
        /* First, since its tasks may submit follow-ups through this object. */
        bobbin_destroy(handle_);
        handle_ = taken;
        return *this;
    }

    ~pool()
    {
        bobbin_destroy(handle_);
    }

    /** For the C calls. */
    bobbin_pool *native() const noexcept
    {
        return handle_;
    }

    /** Submits `callable()`, or throws an `error` if the pool refuses it. */
    template <class Callable>
    future<detail::value_of<Callable>> submit(Callable &&callable, const options &how = {})
    {
        return watch(std::forward<Callable>(callable), how, {});
    }

    /** Runs `callable()` every `period` until it throws, is cancelled or the pool shuts down. */
    template <class Callable>
    future<void> repeat(duration period, Callable &&callable, const options &how = {},
                        bobbin_repeat kind = BOBBIN_FIXED_RATE)
    {
        static_assert(std::is_void_v<detail::value_of<Callable>>, "a periodic task has no value");
        if (period.nanoseconds <= 0)
            throw error(BOBBIN_INVALID, "a period must be above zero");
        return watch(std::forward<Callable>(callable), how, {period.nanoseconds, kind});
    }

    /** submit() with no future. If the task throws, it counts as failed and the exception is lost.
     */
    template <class Callable> void execute(Callable &&callable, const options &how = {})
    {
        detail::check(try_execute(std::forward<Callable>(callable), how));
    }

    /** execute() that returns a refusal, which is much cheaper under overload than throwing it. */
    template <class Callable>
    [[nodiscard]] bobbin_status try_execute(Callable &&callable, const options &how = {})
    {
        using argument = detail::unwatched<std::decay_t<Callable>>;
        return detail::send(handle_, argument{{std::in_place, std::forward<Callable>(callable)}},
                            how, {}, nullptr);
    }

    /** As bobbin_for, calling `body(index)` or else `body(begin, end)`. After an exception no new
     * range starts, and the first one is thrown here. A range that has negative indices needs a
     * body whose parameter has a signed type. */
    template <class Body>
    void parallel_for(detail::bound begin, detail::bound end, Body &&body, std::size_t grain = 0)
    {
        using shared_loop = loop<std::remove_reference_t<Body>>;
        if (!(begin < end))
            return;
        if (!shared_loop::can_index(begin, end))
            throw error(BOBBIN_INVALID, "the loop's range does not fit its body's parameter");
        shared_loop shared{body, begin.bits};
        std::size_t count = static_cast<std::size_t>(end.bits - begin.bits);
        if (bobbin_for(handle_, 0, count, grain, shared_loop::run, &shared) != 0)
            std::rethrow_exception(shared.first_thrown);
    }

    /** As bobbin_wait_idle. */
    void wait_idle()
    {
        detail::check(bobbin_wait_idle(handle_, BOBBIN_FOREVER));
    }

    /** As bobbin_drain. False if time ran out. */
    bool drain(duration timeout)
    {
        bobbin_status status = bobbin_drain(handle_, timeout.nanoseconds);
        if (status != BOBBIN_TIMEOUT)
            detail::check(status);
        return status == BOBBIN_OK;
    }

private:
    template <class Body> struct loop {
        using index = detail::index_of<Body>;
        static constexpr bool takes_ranges = !std::is_invocable_v<Body &, index>;

        Body &body;
        std::uintmax_t origin;
        std::atomic<bool> has_thrown = false; /* picks the writer; bobbin_for's return publishes */
        std::exception_ptr first_thrown = nullptr;

        static int run(void *subject, std::size_t begin, std::size_t end, unsigned /*slot*/)
        {
            loop &self = *static_cast<loop *>(subject);
            return detail::guarded([&] { self.cover(begin, end); },
                                   [&](std::exception_ptr &thrown) {
                                       if (!self.has_thrown.exchange(true))
                                           self.first_thrown = std::move(thrown);
                                   });
        }

        void cover(std::size_t begin, std::size_t end)
        {
            if constexpr (takes_ranges) {
                index first = index_at(origin + begin);
                index last = index_at(origin + end);
                body(first, last);
            } else {
                for (std::uintmax_t bits = origin + begin, last = origin + end; bits != last;
                     bits++)
                    body(index_at(bits));
            }
        }

        static index index_at(std::uintmax_t bits)
        {
            return static_cast<index>(static_cast<std::intmax_t>(bits));
        }

        static bool fits(std::uintmax_t bits, bool negative)
        {
            detail::bound converted = index_at(bits);
            return converted.bits == bits && converted.negative == negative;
        }

        static bool can_index(detail::bound begin, detail::bound end)
        {
            bool last_fits = takes_ranges ? fits(end.bits, end.negative)
                                          : fits(end.bits - 1, end.negative || end.bits == 0);
            return fits(begin.bits, begin.negative) && last_fits &&
                   end.bits - begin.bits <= SIZE_MAX;
        }
    };

    static bobbin_config config_with(unsigned threads)
    {
        bobbin_config config = bobbin_config_default();
        config.core_threads = config.max_threads = threads;
        return config;
    }

    template <class Callable>
    future<detail::value_of<Callable>> watch(Callable &&callable, const options &how,
                                             detail::rhythm beat)
    {
        using argument = detail::watched<std::decay_t<Callable>, detail::value_of<Callable>>;
        future<detail::value_of<Callable>> result;
        detail::check(detail::send(handle_,
                                   argument{{}, {std::in_place, std::forward<Callable>(callable)}},
                                   how, beat, &result.handle_));
        return result;
    }

    bobbin_pool *handle_ = nullptr;
};

} // namespace bobbin

#endif
