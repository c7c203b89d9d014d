// Under C++20: co_await of a pool or a future, and coroutines that return a future.
//
// A task resumes the coroutine. If the task is dropped, its `done` resumes it instead, and the
// co_await throws. So the frame always unwinds, and is freed by whatever owns it.
#ifndef BOBBIN_CPP_COROUTINE_HPP
#define BOBBIN_CPP_COROUTINE_HPP

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)

#include <bobbin/cpp/future.hpp>
#include <bobbin/cpp/pool.hpp>
#include <bobbin/cpp/promise.hpp>

#include <coroutine>
#include <exception>
#include <type_traits>
#include <utility>

namespace bobbin
{

namespace detail
{

/* Suspends a coroutine, and submits the task that resumes it. */
class resumer
{
public:
    resumer(bobbin_pool *pool, const options &how, bobbin_future *after = nullptr) noexcept
        : pool_(pool), how_(how), after_(after)
    {
    }

    bool await_ready() const noexcept
    {
        return false;
    }

    /* Once the task is accepted, another thread may free the frame, and this object in it. If this
     * were inlined, Clang before 17 could keep its locals there too. */
    BOBBIN_NOINLINE_ bool await_suspend(std::coroutine_handle<> coroutine)
    {
        coroutine_ = coroutine;
        submission call = {this};
        ticket argument = {this, &call};
        bobbin_future *after = after_;
        bobbin_task task;
        describe(task, argument, how_, {0, BOBBIN_FIXED_RATE, &after, after ? 1U : 0U});
        task.run = run;
        task.done = done;

        submission *outer = std::exchange(innermost, &call);
        bobbin_status status = bobbin_submit(pool_, &task, nullptr);
        innermost = outer;
        if (status != BOBBIN_OK)
            check_submit(status, pool_, how_);
        return !call.has_ended;
    }

    void await_resume() const
    {
        check(ending_);
    }

private:
    /* A task may run or be dropped inside its own submit. Resuming there would let a loop of
     * co_await overflow the stack, so await_suspend is told not to suspend. */
    struct submission {
        resumer *subject;
        bool has_ended = false;
    };

    struct ticket {
        resumer *subject;
        submission *call; /* it may be over, and another may be at its address */

        int resume() const
        {
            if (innermost == call && call->subject == subject) {
                call->has_ended = true;
                return 0;
            }
            return detail::guarded([this] { subject->coroutine_.resume(); }, report_uncollected);
        }
    };

    static int run(void *copy)
    {
        return static_cast<ticket *>(copy)->resume();
    }

    static void done(void *copy, bobbin_status status, int /*result*/)
    {
        if (status == BOBBIN_OK || status == BOBBIN_FAILED || status == BOBBIN_THREAD_EXITED)
            return;
        static_cast<ticket *>(copy)->subject->ending_ = status;
        run(copy);
    }

    static inline thread_local submission *innermost = nullptr;

    bobbin_pool *pool_;
    options how_;
    bobbin_future *after_;
    std::coroutine_handle<> coroutine_;
    bobbin_status ending_ = BOBBIN_OK;
};

/* `Future` is a reference if what was awaited has a name. */
template <class Future> class future_awaiter
{
public:
    explicit future_awaiter(Future &&source) : source_(std::forward<Future>(source))
    {
    }

    /* What would deadlock a wait is no trouble to a coroutine, which gives its thread back. */
    bool await_ready() const noexcept
    {
        bobbin_status status = bobbin_future_wait(source_.native(), 0, nullptr);
        return status != BOBBIN_TIMEOUT && status != BOBBIN_DEADLOCK;
    }

    /* Not inlined, as for resumer's, and since it reads a thread-local. */
    BOBBIN_NOINLINE_ bool await_suspend(std::coroutine_handle<> coroutine)
    {
        bobbin_pool *pool = bobbin_current_pool();
        resumer_ = resumer(pool ? pool : shared_pool().native(), {}, source_.native());
        return resumer_.await_suspend(coroutine);
    }

    /* By value if this awaiter may hold the last copy of a shared future. */
    std::conditional_t<std::is_reference_v<Future>, answer_of<Future>,
                       std::decay_t<answer_of<Future>>>
    await_resume()
    {
        resumer_.await_resume();
        return source_.get();
    }

private:
    Future source_;
    resumer resumer_ = {nullptr, {}};
};

template <class Type> inline constexpr bool is_future = false;
template <class Value> inline constexpr bool is_future<future<Value>> = true;
template <class Value> inline constexpr bool is_future<shared_future<Value>> = true;

/* The promise_type of a coroutine that returns a future, but for co_return. */
template <class Value> class coroutine_result
{
public:
    future<Value> get_return_object()
    {
        return promise_.get_future();
    }

    std::suspend_never initial_suspend() const noexcept
    {
        return {};
    }

    /* The future ends only once the frame has gone, with its parameters. */
    auto final_suspend() noexcept
    {
        struct finish : std::suspend_always {
            promise<Value> *in_frame;

            BOBBIN_NOINLINE_ void await_suspend(std::coroutine_handle<> frame) const noexcept
            {
                promise<Value> ends_the_future = std::move(*in_frame);
                frame.destroy();
            }
        };
        return finish{{}, &promise_};
    }

    void unhandled_exception()
    {
        store([]() -> Value { throw; });
    }

protected:
    template <class Make> void store(Make make)
    {
        promise_.store(make);
    }

private:
    promise<Value> promise_;
};

template <class Value> struct coroutine_promise : coroutine_result<Value> {
    template <class Given = Value> void return_value(Given &&value)
    {
        this->store([&]() -> Value { return std::forward<Given>(value); });
    }
};

template <> struct coroutine_promise<void> : coroutine_result<void> {
    void return_void()
    {
        store([] {});
    }
};

} // namespace detail

/** `co_await` of it goes on as a task of `pool`, with those options: after a delay, say. If the
 * task is refused or dropped it throws an `error`, on the thread that found that out. */
[[nodiscard]] inline detail::resumer resume_on(pool_view pool, const options &how = {}) noexcept
{
    return {pool.native(), how};
}

inline detail::resumer operator co_await(pool_view pool) noexcept
{
    return resume_on(pool);
}

/** As get(), but it holds no thread. If it has to wait, it goes on as a task of the pool whose
 * worker it was on, or else of the shared pool. */
template <class Future>
requires detail::is_future<std::decay_t<Future>>
auto operator co_await(Future &&source)
{
    return detail::future_awaiter<Future>(std::forward<Future>(source));
}

} // namespace bobbin

/** A coroutine that returns a future starts at once, on its caller's thread. */
template <class Value, class... Parameters>
struct std::coroutine_traits<bobbin::future<Value>, Parameters...> {
    using promise_type = bobbin::detail::coroutine_promise<Value>;
};

#endif

#endif
