// Where a result waits for its future.
#ifndef BOBBIN_CPP_OUTCOME_HPP
#define BOBBIN_CPP_OUTCOME_HPP

#include <bobbin/cpp/error.hpp>

#include <cstddef>
#include <exception>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace bobbin
{

namespace detail
{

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
            [&](std::exception_ptr thrown) { fail(std::move(thrown)); });
    }

    void fail(std::exception_ptr thrown) noexcept
    {
        ::new (room()) std::exception_ptr(std::move(thrown));
        hand_over(has_exception);
    }

    /* Once it is taken, it no longer counts as uncollected. */
    std::exception_ptr take_exception() noexcept
    {
        return std::exchange(as<std::exception_ptr>(), nullptr);
    }

    void abandon() noexcept
    {
        destroy(swap_state(abandoned));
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

    /* A std::atomic could not be copied into the pool. */
    unsigned char swap_state(unsigned char state) noexcept
    {
#ifdef _MSC_VER
        return static_cast<unsigned char>(
            _InterlockedExchange8(reinterpret_cast<char *>(&state_), static_cast<char>(state)));
#else
        return __atomic_exchange_n(&state_, state, __ATOMIC_ACQ_REL);
#endif
    }

    void hand_over(unsigned char contents) noexcept
    {
        if (swap_state(contents) == abandoned)
            destroy(contents);
    }

    void destroy(unsigned char contents) noexcept
    {
        if (contents == has_value) {
            std::destroy_at(std::addressof(as<stored>()));
        } else if (contents == has_exception) {
            report_uncollected(take_exception());
            std::destroy_at(&as<std::exception_ptr>());
        }
    }

    union {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the value may well be a pointer
        alignas(stored) unsigned char value[sizeof(stored)];
        alignas(std::exception_ptr) unsigned char exception[sizeof(std::exception_ptr)];
    } room_ = {};
    unsigned char state_ = nothing_to_destroy;
};

} // namespace detail

} // namespace bobbin

#endif
