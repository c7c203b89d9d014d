// Fork-join.
#ifndef BOBBIN_CPP_SUBTASK_HPP
#define BOBBIN_CPP_SUBTASK_HPP

#include <bobbin/cpp/outcome.hpp>
#include <bobbin/cpp/task.hpp>
#include <bobbin/parallel.h>

#include <optional>
#include <type_traits>
#include <utility>

namespace bobbin
{

/** A fork: offers `callable()` to the idle workers of the pool that called the caller, as
 * bobbin_fork does. It must be a local of the thread that joins it. */
template <class Callable> class subtask
{
public:
    using value = detail::value_of<Callable>;

    explicit subtask(Callable callable) : callable_(std::move(callable))
    {
        bobbin_fork(&fork_, run, this);
    }

    subtask(const subtask &) = delete;
    subtask &operator=(const subtask &) = delete;

    /** Joins it if nobody has, and gives its exception to the uncollected handler. */
    ~subtask()
    {
        if (!is_joined_)
            bobbin_join(&fork_);
        if (result_)
            result_->abandon();
    }

    /** Returns its value or throws its exception, once. It runs here if nobody has started it. */
    value join()
    {
        if (std::exchange(is_joined_, true))
            throw error(BOBBIN_INVALID, "the subtask has already been joined");
        if (bobbin_unfork(&fork_))
            return callable_();
        if (bobbin_join(&fork_) != 0)
            std::rethrow_exception(result_->take_exception());
        if constexpr (!std::is_void_v<value>)
            return std::move(result_->template as<value>());
    }

private:
    static int run(void *subject)
    {
        subtask &self = *static_cast<subtask *>(subject);
        return self.result_.emplace().fill(self.callable_);
    }

    Callable callable_;
    bobbin_subtask fork_;
    std::optional<detail::outcome<value>> result_; /* empty if join() took the fork back */
    bool is_joined_ = false;
};

} // namespace bobbin

#endif
