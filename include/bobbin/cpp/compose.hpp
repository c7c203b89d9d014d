// Tasks that come after futures: then and when_all.
#ifndef BOBBIN_CPP_COMPOSE_HPP
#define BOBBIN_CPP_COMPOSE_HPP

#include <bobbin/cpp/future.hpp>
#include <bobbin/cpp/pool.hpp>

#include <array>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace bobbin
{

namespace detail
{

/* Submits `callable()` for when all of `handles` have ended. It runs however they ended, since it
 * is by calling get() on them that it passes their exceptions on. */
template <class Handles, class Callable>
future<value_of<Callable>> after_all(pool_view pool, const Handles &handles, Callable &&callable,
                                     const options &how = {})
{
    schedule when;
    when.after = handles.data();
    when.after_count = handles.size();
    return future<value_of<Callable>>::launch_(pool.native(), std::forward<Callable>(callable), how,
                                               when);
}

template <class Source, class Callable> struct continuation {
    Source source;
    Callable callable;

    auto operator()()
    {
        if constexpr (std::is_void_v<answer_of<Source>> && std::is_invocable_v<Callable &>) {
            source.get();
            return callable();
        } else if constexpr (std::is_invocable_v<Callable &, answer_of<Source>>) {
            return callable(source.get());
        } else {
            return callable(std::move(source));
        }
    }
};

template <class Source, class Callable>
auto continue_with(pool_view pool, Source source, Callable &&callable, const options &how)
{
    std::array<bobbin_future *, 1> handles = {existing(source.native())};
    using step = continuation<Source, std::decay_t<Callable>>;
    return detail::after_all(
        pool, handles,
        step{std::move(source), std::decay_t<Callable>(std::forward<Callable>(callable))}, how);
}

template <class Future> auto value_or_monostate(Future &source)
{
    if constexpr (std::is_void_v<answer_of<Future>>) {
        source.get();
        return std::monostate();
    } else {
        return source.get();
    }
}

template <class... Futures> auto gather(Futures &...sources)
{
    if constexpr ((std::is_void_v<answer_of<Futures>> && ...))
        (sources.get(), ...);
    else /* the braces keep the calls in order */
        return std::tuple<decltype(detail::value_or_monostate(sources))...>{
            detail::value_or_monostate(sources)...};
}

template <class Future> auto gather_each(std::vector<Future> &sources)
{
    if constexpr (std::is_void_v<answer_of<Future>>) {
        for (Future &source : sources)
            source.get();
    } else {
        std::vector<std::decay_t<answer_of<Future>>> values;
        values.reserve(sources.size());
        for (Future &source : sources)
            values.push_back(source.get());
        return values;
    }
}

} // namespace detail

template <class Value>
template <class Callable>
auto future<Value>::then(const pool_view &pool, Callable &&callable, const options &how)
{
    return detail::continue_with(pool, std::move(*this), std::forward<Callable>(callable), how);
}

template <class Value>
template <class Callable>
auto shared_future<Value>::then(const pool_view &pool, Callable &&callable,
                                const options &how) const
{
    return detail::continue_with(pool, *this, std::forward<Callable>(callable), how);
}

/** A future of a tuple of their values, made by a task of `pool` once all have ended. A future with
 * no value gives std::monostate, and if none has one, neither has the result. If any failed, it has
 * the exception of the first in the list that did. */
template <class... Futures> auto when_all(pool_view pool, Futures... futures)
{
    std::array<bobbin_future *, sizeof...(futures)> handles = {
        detail::existing(futures.native())...};
    return detail::after_all(pool, handles,
                             [sources = std::tuple<Futures...>(std::move(futures)...)]() mutable {
                                 return std::apply(detail::gather<Futures...>, sources);
                             });
}

/** The same for any number of one type, whose values come in a vector. */
template <class Future> auto when_all(pool_view pool, std::vector<Future> futures)
{
    std::vector<bobbin_future *> handles;
    handles.reserve(futures.size());
    for (const Future &each : futures)
        handles.push_back(detail::existing(each.native()));
    return detail::after_all(pool, handles, [sources = std::move(futures)]() mutable {
        return detail::gather_each(sources);
    });
}

} // namespace bobbin

#endif
