// Groups, whose wait rethrows.
#ifndef BOBBIN_CPP_GROUP_HPP
#define BOBBIN_CPP_GROUP_HPP

#include <bobbin/cpp/pool.hpp>
#include <bobbin/group.h>

#include <type_traits>
#include <utility>

namespace bobbin
{

/** Owns a bobbin_group. Its destructor waits for the tasks, so they may refer to locals that were
 * declared before it, and none of them may destroy it. */
class group
{
public:
    explicit group(pool_view pool, const bobbin_group_config &config = {})
        : pool_(detail::existing(pool.native()))
    {
        bobbin_status status = bobbin_group_create(&handle_, pool_, &config);
        if (status == BOBBIN_INVALID)
            throw error(status, "collect is not a bobbin_collect");
        detail::check(status);
    }

    group(const group &) = delete;
    group &operator=(const group &) = delete;

    ~group()
    {
        bobbin_group_destroy(handle_);
    }

    /** For the C calls, and for `options::group`. */
    bobbin_group *native() const noexcept
    {
        return handle_;
    }

    /** Submits `callable()` to the group, or throws an `error` if it is refused. If an exception
     * has cancelled the group, it only drops the callable, and leaves wait() to throw the cause. */
    template <class Callable> void run(Callable &&callable, options how = {})
    {
        using argument = member<std::decay_t<Callable>>;
        how.group = handle_;
        bobbin_status status = detail::send(
            pool_, argument{{std::in_place, std::forward<Callable>(callable)}, &thrown_}, how, {},
            nullptr);
        if (status != BOBBIN_CANCELLED || !thrown_.is_kept())
            detail::check_submit(status, pool_, how);
    }

    /** As bobbin_group_wait. It throws the first exception of any task, or else an `error` if one
     * was dropped. Either way, the group can then be used again. */
    void wait()
    {
        await(BOBBIN_FOREVER);
    }

    /** wait(), but false if time ran out. */
    bool wait_for(duration timeout)
    {
        return await(timeout.nanoseconds);
    }

    /** As bobbin_group_cancel. */
    void cancel() noexcept
    {
        bobbin_group_cancel(handle_);
    }

private:
    template <class Callable> struct member {
        detail::cargo<Callable> callable;
        detail::first_exception *thrown;

        int run()
        {
            return thrown->guard(callable);
        }
    };

    bool await(int64_t timeout)
    {
        bobbin_status status = bobbin_group_wait(handle_, timeout, nullptr);
        if (status == BOBBIN_OK || status == BOBBIN_TIMEOUT)
            return status == BOBBIN_OK;
        if (!detail::wait_was_refused(status))
            thrown_.rethrow();
        throw error(status);
    }

    bobbin_pool *pool_;
    bobbin_group *handle_ = nullptr;
    detail::first_exception thrown_;
};

} // namespace bobbin

#endif
