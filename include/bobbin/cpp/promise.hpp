// Promises: futures that something other than a task ends.
#ifndef BOBBIN_CPP_PROMISE_HPP
#define BOBBIN_CPP_PROMISE_HPP

#include <bobbin/cpp/future.hpp>

#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

namespace bobbin
{

namespace detail
{

template <class Value> class coroutine_result;

} // namespace detail

/** Ends a future, once, from any thread. If it is destroyed first, the future throws an `error`. */
template <class Value> class promise
{
public:
    promise() : result_(std::make_shared<detail::outcome<Value>>())
    {
        future_.promised_ = result_;
        detail::check(bobbin_promise_create(&handle_, &future_.handle_));
    }

    promise(promise &&other) noexcept
    {
        swap(other);
    }

    promise &operator=(promise &&other) noexcept
    {
        promise(std::move(other)).swap(*this);
        return *this;
    }

    ~promise()
    {
        if (handle_)
            end();
    }

    /** It answers once. */
    future<Value> get_future()
    {
        if (!future_.valid())
            throw error(BOBBIN_INVALID, "the promise's future has already been taken");
        return std::move(future_);
    }

    /** If making the value throws, the future gets that exception. */
    template <class Given = Value> void set_value(Given &&value)
    {
        store([&]() -> Value { return std::forward<Given>(value); });
        end();
    }

    void set_value()
    {
        static_assert(std::is_void_v<Value>, "this promise needs a value");
        store([] {});
        end();
    }

    void set_exception(const std::exception_ptr &thrown)
    {
        if (!thrown)
            throw error(BOBBIN_INVALID, "the exception_ptr is null");
        store([&]() -> Value { std::rethrow_exception(thrown); });
        end();
    }

private:
    friend class detail::coroutine_result<Value>;

    template <class Make> void store(Make make)
    {
        if (!handle_)
            throw error(BOBBIN_INVALID, "the promise has already been kept, or was moved from");
        code_ = result_->fill(make);
    }

    /* Whoever waits may destroy this object as soon as the future has ended. */
    void end() noexcept
    {
        bobbin_promise_end(std::exchange(handle_, nullptr), code_);
    }

    void swap(promise &other) noexcept
    {
        std::swap(result_, other.result_);
        std::swap(future_, other.future_);
        std::swap(handle_, other.handle_);
        std::swap(code_, other.code_);
    }

    std::shared_ptr<detail::outcome<Value>> result_;
    future<Value> future_;
    bobbin_promise *handle_ = nullptr;
    int code_ = detail::broken_promise;
};

} // namespace bobbin

#endif
