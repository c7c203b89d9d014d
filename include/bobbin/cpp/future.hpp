// Futures, which carry a value or an exception.
#ifndef BOBBIN_CPP_FUTURE_HPP
#define BOBBIN_CPP_FUTURE_HPP

#include <bobbin/cpp/outcome.hpp>
#include <bobbin/cpp/task.hpp>

#include <atomic>
#include <memory>
#include <type_traits>
#include <utility>

namespace bobbin
{

class pool_view;
template <class Value> class promise;
template <class Value> class shared_future;

namespace detail
{

/* The error code of a promise that was destroyed unkept. */
inline constexpr int broken_promise = -2;

/* How a task or promise ended. */
struct ending {
    bobbin_status status;
    int code;

    /* Whether it left an exception rather than a value. If it left neither, this throws. */
    bool left_exception() const
    {
        if (status != BOBBIN_FAILED)
            check(status);
        else if (code == broken_promise)
            throw error(status, "the promise was destroyed before it had a value");
        return status == BOBBIN_FAILED;
    }
};

template <class Future> using answer_of = decltype(std::declval<Future &>().get());

inline bobbin_future *existing(bobbin_future *handle)
{
    if (!handle)
        throw error(BOBBIN_INVALID, "the future is empty: it has answered, or was moved from");
    return handle;
}

} // namespace detail

/** The result of a task. Destroying it neither waits nor cancels, and may follow the pool's end. */
template <class Value> class [[nodiscard]] future
{
public:
    future() = default;

    future(future &&other) noexcept
        : handle_(std::exchange(other.handle_, nullptr)), promised_(std::move(other.promised_))
    {
    }

    future &operator=(future &&other) noexcept
    {
        future(std::move(other)).swap(*this);
        return *this;
    }

    ~future()
    {
        if (!handle_)
            return;
        result().abandon();
        bobbin_future_release(handle_);
    }

    /** False once it has answered, or has been moved from. */
    bool valid() const noexcept
    {
        return handle_ != nullptr;
    }

    /** For the C calls. It stays this future's. */
    bobbin_future *native() const noexcept
    {
        return handle_;
    }

    /** Waits as bobbin_future_wait does, then returns the task's value or throws its exception. If
     * the task was dropped or exited its thread, it throws an `error` that says which. */
    Value get()
    {
        detail::ending ending = await(BOBBIN_FOREVER);
        future spent;
        swap(spent);
        if (ending.left_exception())
            std::rethrow_exception(spent.result().take_exception());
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
        return await(timeout.nanoseconds).status != BOBBIN_TIMEOUT;
    }

    /** As bobbin_future_cancel. */
    bobbin_status cancel() noexcept
    {
        return bobbin_future_cancel(handle_);
    }

    /** Moves this future into a task of `pool` that calls `callable(get())` once it has ended, and
     * returns that task's future. So an exception passes down a chain, unless `callable` takes the
     * future itself in place of its value. */
    template <class Callable>
    auto then(const pool_view &pool, Callable &&callable, const options &how = {});

    /** Moves it into a future that can be copied, and read many times. */
    shared_future<Value> share()
    {
        return std::move(*this);
    }

    /** For the other headers: submits `callable()`, or throws an `error`. */
    template <class Callable>
    static future launch_(bobbin_pool *pool, Callable &&callable, const options &how,
                          const detail::schedule &when)
    {
        using argument = watched<std::decay_t<Callable>>;
        future launched;
        bobbin_status status =
            detail::send(pool, argument{{}, {std::in_place, std::forward<Callable>(callable)}}, how,
                         when, &launched.handle_);
        detail::check_submit(status, pool, how, when);
        return launched;
    }

private:
    friend class promise<Value>;
    friend class shared_future<Value>;

    template <class Callable> struct watched {
        detail::outcome<Value>
            result; /* first, as the future knows no more of the type than this */
        detail::cargo<Callable> callable;

        int run()
        {
            return result.fill(callable);
        }
    };

    void swap(future &other) noexcept
    {
        std::swap(handle_, other.handle_);
        std::swap(promised_, other.promised_);
    }

    detail::ending await(int64_t timeout) const
    {
        int code = 0;
        bobbin_status status = bobbin_future_wait(detail::existing(handle_), timeout, &code);
        if (detail::wait_was_refused(status))
            throw error(status);
        return {status, code};
    }

    detail::outcome<Value> &result() const noexcept
    {
        if (promised_)
            return *promised_;
        return *static_cast<detail::outcome<Value> *>(bobbin_future_arg(handle_));
    }

    bobbin_future *handle_ = nullptr;
    std::shared_ptr<detail::outcome<Value>> promised_; /* a promise has no argument to hold it */
};

/** A future that can be copied. Any number of threads may read it, any number of times. */
template <class Value> class shared_future
{
public:
    shared_future() = default;

    shared_future(future<Value> &&only)
    {
        if (!only.valid())
            return;
        state_ = std::make_shared<state>();
        state_->source = std::move(only);
    }

    bool valid() const noexcept
    {
        return state_ != nullptr;
    }

    bobbin_future *native() const noexcept
    {
        return state_ ? state_->source.native() : nullptr;
    }

    /** As future::get, but it returns a const reference, which lasts as long as any copy. */
    decltype(auto) get() const
    {
        if (source().await(BOBBIN_FOREVER).left_exception()) {
            state_->was_rethrown = true;
            std::rethrow_exception(source().result().template as<std::exception_ptr>());
        }
        if constexpr (!std::is_void_v<Value>)
            return std::as_const(source().result().template as<Value>());
    }

    void wait() const
    {
        source().wait();
    }

    bool wait_for(duration timeout) const
    {
        return source().wait_for(timeout);
    }

    /** As future::then, with a copy of this one. */
    template <class Callable>
    auto then(const pool_view &pool, Callable &&callable, const options &how = {}) const;

    /** Cancels the task, for every copy. */
    bobbin_status cancel() const noexcept
    {
        return bobbin_future_cancel(native());
    }

private:
    struct state {
        future<Value> source;
        std::atomic<bool> was_rethrown = false;

        ~state()
        {
            if (was_rethrown)
                source.result().take_exception();
        }
    };

    const future<Value> &source() const
    {
        detail::existing(native());
        return state_->source;
    }

    std::shared_ptr<state> state_;
};

} // namespace bobbin

#endif
