// Errors, and how exceptions cross the C library: each is rethrown, or reaches the handler.
#ifndef BOBBIN_CPP_ERROR_HPP
#define BOBBIN_CPP_ERROR_HPP

#include <bobbin/base.h>

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <stdexcept>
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

/** The error code of a task that threw, as hooks and groups see it. */
inline constexpr int threw = -1;

/** Takes an exception that nobody will collect. It runs on any thread, and must not throw. */
using uncollected_handler = void (*)(std::exception_ptr);

namespace detail
{

inline std::atomic<uncollected_handler> current_handler = nullptr;

inline void report_uncollected(std::exception_ptr thrown) noexcept
{
    uncollected_handler handler = current_handler;
    if (thrown && handler)
        handler(std::move(thrown));
}

inline void check(bobbin_status status)
{
    if (status != BOBBIN_OK)
        throw error(status);
}

/* Whether a wait was refused, rather than told how its tasks ended. */
inline bool wait_was_refused(bobbin_status status) noexcept
{
    return status == BOBBIN_INVALID || status == BOBBIN_DEADLOCK || status == BOBBIN_WRONG_PROCESS;
}

/* Calls `body`, and gives what it throws to `keep`, once this thread has let go of it. */
template <class Body, class Keep> int guarded(Body &&body, Keep &&keep)
{
    std::exception_ptr thrown;
    try {
        body();
        return 0;
    } catch (...) {
        thrown = std::current_exception();
        /* It is not C++'s, but pthread_exit's unwinding, which must go on. */
        if (!thrown)
            throw;
    }
    keep(std::move(thrown));
    return threw;
}

/* Keeps the first exception of several calls, for whoever waits for them. First is by the
 * lowest rank, and then by time. */
class first_exception
{
public:
    ~first_exception()
    {
        if (kept_)
            report_uncollected(std::move(kept_));
    }

    template <class Body> int guard(Body &&body, std::uint64_t rank = 0)
    {
        return detail::guarded(body, [this, rank](std::exception_ptr thrown) {
            report_uncollected(keep_if_first(std::move(thrown), rank));
        });
    }

    bool is_kept() const noexcept
    {
        return is_kept_;
    }

    /* Throws it, if there is one, and makes room for another. */
    void rethrow()
    {
        if (std::exception_ptr thrown = is_kept_ ? take() : nullptr)
            std::rethrow_exception(thrown);
    }

private:
    std::exception_ptr keep_if_first(std::exception_ptr thrown, std::uint64_t rank)
    {
        std::lock_guard<std::mutex> hold(mutex_);
        if (!is_kept_.exchange(true) || rank < rank_) {
            std::swap(kept_, thrown);
            rank_ = rank;
        }
        return thrown;
    }

    std::exception_ptr take()
    {
        std::lock_guard<std::mutex> hold(mutex_);
        is_kept_ = false;
        return std::exchange(kept_, nullptr);
    }

    std::mutex mutex_; /* guards the rest, but `is_kept_` may be read without it */
    std::exception_ptr kept_;
    std::uint64_t rank_ = 0;
    std::atomic<bool> is_kept_ = false;
};

} // namespace detail

/** Sets the process's handler, and returns the previous one. With none, as at first, such an
 * exception is destroyed unread. */
inline uncollected_handler set_uncollected_handler(uncollected_handler handler) noexcept
{
    return detail::current_handler.exchange(handler);
}

} // namespace bobbin

#endif
