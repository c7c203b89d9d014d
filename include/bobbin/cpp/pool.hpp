// Pools: one that owns itself, and a view of any other.
#ifndef BOBBIN_CPP_POOL_HPP
#define BOBBIN_CPP_POOL_HPP

#include <bobbin/cpp/future.hpp>
#include <bobbin/cpp/loop.hpp>
#include <bobbin/pool.h>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace bobbin
{

namespace detail
{

/* The calls of both `pool` and `pool_view`. Neither derives from the other, so that assigning to a
 * view can never change what a pool owns. */
class pool_calls
{
public:
    /** For the C calls. */
    bobbin_pool *native() const noexcept
    {
        return handle_;
    }

    /** Submits `callable()`, or throws an `error` if the pool refuses it. */
    template <class Callable>
    future<value_of<Callable>> submit(Callable &&callable, const options &how = {}) const
    {
        return future<value_of<Callable>>::launch_(handle_, std::forward<Callable>(callable), how,
                                                   {});
    }

    /** Runs `callable()` every `period` until it throws, is cancelled or the pool shuts down. */
    template <class Callable>
    future<void> repeat(duration period, Callable &&callable, const options &how = {},
                        bobbin_repeat kind = BOBBIN_FIXED_RATE) const
    {
        static_assert(std::is_void_v<value_of<Callable>>, "a periodic task has no value");
        if (period.nanoseconds <= 0)
            throw error(BOBBIN_INVALID, "a period must be above zero");
        return future<void>::launch_(handle_, std::forward<Callable>(callable), how,
                                     {period.nanoseconds, kind});
    }

    /** submit() with no future. What the task throws goes to the uncollected handler. */
    template <class Callable> void execute(Callable &&callable, const options &how = {}) const
    {
        check_submit(try_execute(std::forward<Callable>(callable), how), handle_, how);
    }

    /** execute() that returns a refusal, which is much cheaper under overload than throwing it. */
    template <class Callable>
    [[nodiscard]] bobbin_status try_execute(Callable &&callable, const options &how = {}) const
    {
        using argument = unwatched<std::decay_t<Callable>>;
        return detail::send(handle_, argument{{std::in_place, std::forward<Callable>(callable)}},
                            how, {}, nullptr);
    }

    /** As bobbin_parallelism. */
    unsigned parallelism() const noexcept
    {
        return bobbin_parallelism(handle_);
    }

    /** As bobbin_for, calling `body(index)`, `body(begin, end)` or `body(begin, end, slot)`. After
     * an exception no new range starts, and the first one is thrown here. A range that has negative
     * indices needs a body whose first parameter has a signed type. */
    template <class Body>
    void parallel_for(bound begin, bound end, Body &&body, std::size_t grain = 0) const
    {
        parallel_for(begin, end, body, bobbin_loop_limits{grain, 0, 0});
    }

    /** The same within limits, as bobbin_for_with. */
    template <class Body>
    void parallel_for(bound begin, bound end, Body &&body, const bobbin_loop_limits &limits) const
    {
        loop<std::remove_reference_t<Body>>(begin, end, body).run(handle_, limits);
    }

    /** As bobbin_reduce, for any value that can be copied. `fold(begin, end, value)` returns
     * `value` with that range added, and `combine(left, right)` returns the two as one. Indices and
     * exceptions are as for parallel_for. */
    template <class Value, class Fold, class Combine>
    [[nodiscard]] Value parallel_reduce(bound begin, bound end, Value identity, Fold &&fold,
                                        Combine &&combine, std::size_t grain = 0) const
    {
        using job =
            reduction<Value, std::remove_reference_t<Fold>, std::remove_reference_t<Combine>>;
        return job(begin, end, identity, fold, combine).run(handle_, grain);
    }

    /** Calls each, as the ranges of one loop. */
    template <class... Callables> void parallel_invoke(Callables &&...callables) const
    {
        auto call = [&](std::size_t wanted) {
            std::size_t index = 0;
            ((index++ == wanted ? void(callables()) : void()), ...);
        };
        parallel_for(0, sizeof...(callables), call, bobbin_loop_limits{1, 1, 0});
    }

    /** As bobbin_wait_idle. */
    void wait_idle() const
    {
        check(bobbin_wait_idle(existing(handle_), BOBBIN_FOREVER));
    }

    /** As bobbin_drain. False if time ran out. */
    bool drain(duration timeout) const
    {
        bobbin_status status = bobbin_drain(existing(handle_), timeout.nanoseconds);
        if (status == BOBBIN_INVALID)
            throw error(status, "the shared pool cannot be drained");
        if (status != BOBBIN_TIMEOUT)
            check(status);
        return status == BOBBIN_OK;
    }

protected:
    explicit pool_calls(bobbin_pool *handle) noexcept : handle_(handle)
    {
    }

    pool_calls(const pool_calls &) = default;
    pool_calls &operator=(const pool_calls &) = default;
    ~pool_calls() = default;

    bobbin_pool *handle_;

private:
    template <class Callable> struct unwatched {
        cargo<Callable> callable;

        int run()
        {
            return detail::guarded(callable, report_uncollected);
        }
    };
};

} // namespace detail

/** Owns a bobbin_pool. Its destructor finishes every accepted task, as bobbin_destroy does. */
class pool : public detail::pool_calls
{
public:
    explicit pool(const bobbin_config &config = bobbin_config_default()) : pool_calls(nullptr)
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

    pool(pool &&other) noexcept : pool_calls(std::exchange(other.handle_, nullptr))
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

private:
    static bobbin_config config_with(unsigned threads)
    {
        bobbin_config config = bobbin_config_default();
        config.core_threads = config.max_threads = threads;
        return config;
    }
};

/** The calls of a pool that something else owns, which must outlive them. Pass it by value. */
class pool_view : public detail::pool_calls
{
public:
    pool_view(bobbin_pool *handle) noexcept : pool_calls(handle)
    {
    }

    pool_view(const pool &owner) noexcept : pool_calls(owner.native())
    {
    }

    pool_view(const pool &&) = delete;
};

/** As bobbin_shared_pool. */
inline pool_view shared_pool()
{
    bobbin_pool *handle = bobbin_shared_pool();
    if (!handle)
        throw error(BOBBIN_NO_RESOURCES);
    return handle;
}

} // namespace bobbin

#endif
