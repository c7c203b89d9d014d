// Loops and reductions, over any integers. pool.hpp has the calls.
#ifndef BOBBIN_CPP_LOOP_HPP
#define BOBBIN_CPP_LOOP_HPP

#include <bobbin/cpp/task.hpp>
#include <bobbin/parallel.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace bobbin
{

namespace detail
{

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

/* The library counts from 0. This turns its offsets into a body's indices. */
template <class Index> class indices
{
public:
    /* A body that takes ranges is given `end` itself, so that must fit too. */
    indices(bound begin, bound end, bool needs_end) : origin_(begin.bits)
    {
        if (!(begin < end))
            return;
        bool last_fits = needs_end ? fits(end.bits, end.negative)
                                   : fits(end.bits - 1, end.negative || end.bits == 0);
        if (!fits(begin.bits, begin.negative) || !last_fits || end.bits - begin.bits > SIZE_MAX)
            throw error(BOBBIN_INVALID, "the loop's range does not fit its body's parameter");
        count_ = static_cast<std::size_t>(end.bits - begin.bits);
    }

    std::size_t count() const noexcept
    {
        return count_;
    }

    Index operator[](std::size_t offset) const noexcept
    {
        return from_bits(origin_ + offset);
    }

private:
    static Index from_bits(std::uintmax_t bits) noexcept
    {
        return static_cast<Index>(static_cast<std::intmax_t>(bits));
    }

    static bool fits(std::uintmax_t bits, bool negative) noexcept
    {
        bound converted = from_bits(bits);
        return converted.bits == bits && converted.negative == negative;
    }

    std::uintmax_t origin_;
    std::size_t count_ = 0;
};

template <class Body> class loop
{
public:
    loop(bound begin, bound end, Body &body) : indices_(begin, end, takes_ranges), body_(body)
    {
    }

    void run(bobbin_pool *pool, const bobbin_loop_limits &limits)
    {
        if (bobbin_for_with(pool, 0, indices_.count(), &limits, run_range, this) != 0)
            thrown_.rethrow();
    }

private:
    using index = index_of<Body>;
    static constexpr bool takes_ranges = !std::is_invocable_v<Body &, index>;

    static int run_range(void *subject, std::size_t begin, std::size_t end, unsigned slot)
    {
        loop &self = *static_cast<loop *>(subject);
        return self.thrown_.guard([&] { self.cover(begin, end, slot); });
    }

    void cover(std::size_t begin, std::size_t end, [[maybe_unused]] unsigned slot)
    {
        const indices<index> at = indices_; /* a copy, which the body's stores cannot alias */
        if constexpr (takes_ranges) {
            index first = at[begin];
            index last = at[end];
            if constexpr (std::is_invocable_v<Body &, index &, index &>)
                body_(first, last);
            else
                body_(first, last, slot);
        } else {
            for (std::size_t offset = begin; offset != end; offset++)
                body_(at[offset]);
        }
    }

    indices<index> indices_;
    Body &body_;
    first_exception thrown_;
};

/* The library copies its cells bytewise. A value that can stand that is its own cell. Any other is
 * on the heap, and its cell is a pointer, which is null until the range has been folded. */
template <class Value, class Fold, class Combine> class reduction
{
public:
    reduction(bound begin, bound end, const Value &identity, Fold &fold, Combine &combine)
        : indices_(begin, end, true), identity_(identity), fold_(fold), combine_(combine)
    {
    }

    Value run(bobbin_pool *pool, std::size_t grain)
    {
        bobbin_reduction how = {};
        how.fold = fold_range;
        how.combine = combine_cells;
        how.arg = this;
        how.grain = grain;
        if constexpr (is_plain<Value>) {
            Value total = identity_;
            how.identity = std::addressof(identity_);
            how.value_size = sizeof total;
            finish(bobbin_reduce(pool, 0, indices_.count(), &how, std::addressof(total)));
            return total;
        } else {
            box total = {};
            how.value_size = sizeof total;
            bobbin_status status = bobbin_reduce(pool, 0, indices_.count(), &how, &total);
            std::unique_ptr<Value> owned(total.value);
            finish(status);
            return owned ? Value(std::move(*owned)) : identity_;
        }
    }

private:
    using index = index_of<Fold>;
    static_assert(
        std::is_same_v<std::decay_t<std::invoke_result_t<Fold &, index, index, Value>>, Value>,
        "the identity must have the type that the fold returns: 0.0 for a double, say");

    struct box {
        Value *value;
    };

    static void fold_range(void *subject, std::size_t begin, std::size_t end, void *cell)
    {
        reduction &self = *static_cast<reduction *>(subject);
        self.unless_thrown([&] {
            Value folded =
                self.fold_(self.indices_[begin], self.indices_[end], Value(self.identity_));
            if constexpr (is_plain<Value>)
                ::new (cell) Value(std::move(folded));
            else
                static_cast<box *>(cell)->value = new Value(std::move(folded));
        });
    }

    static void combine_cells(void *subject, void *left, const void *right)
    {
        reduction &self = *static_cast<reduction *>(subject);
        if constexpr (is_plain<Value>) {
            Value added = *static_cast<const Value *>(right);
            self.add(static_cast<Value *>(left), std::addressof(added));
        } else {
            std::unique_ptr<Value> added(static_cast<const box *>(right)->value);
            self.add(static_cast<box *>(left)->value, added.get());
        }
    }

    void add(Value *left, Value *right)
    {
        unless_thrown([&] {
            /* In two steps, since it may return a reference to `*left`. */
            Value combined = combine_(std::move(*left), std::move(*right));
            *left = std::move(combined);
        });
    }

    /* bobbin_reduce cannot be stopped, so after an exception its calls do nothing. */
    template <class Step> void unless_thrown(Step step)
    {
        if (!thrown_.is_kept())
            thrown_.guard(step);
    }

    void finish(bobbin_status status)
    {
        thrown_.rethrow();
        check(status);
    }

    indices<index> indices_;
    const Value &identity_;
    Fold &fold_;
    Combine &combine_;
    first_exception thrown_;
};

} // namespace detail

} // namespace bobbin

#endif
