// Pipelines, in which each stage takes what the one before it returned.
#ifndef BOBBIN_CPP_PIPELINE_HPP
#define BOBBIN_CPP_PIPELINE_HPP

#include <bobbin/cpp/pool.hpp>
#include <bobbin/pipeline.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace bobbin
{

/** Marks a stage that may run for several items at once. */
template <class Stage> class parallel
{
public:
    explicit parallel(Stage stage) : stage_(std::move(stage))
    {
    }

    template <class Item> decltype(auto) operator()(Item &&item) const
    {
        return stage_(std::forward<Item>(item));
    }

private:
    Stage stage_;
};

namespace detail
{

template <class Stage> inline constexpr bool is_parallel = false;
template <class Stage> inline constexpr bool is_parallel<parallel<Stage>> = true;

/* A variant of the stages' inputs, in order. `Known` has those before `Input`. */
template <class Known, class Input, class... Stages> struct inputs_of {
    using type = Known;
};

template <class... Known, class Input, class Stage, class... Later>
struct inputs_of<std::variant<Known...>, Input, Stage, Later...>
    : inputs_of<std::variant<Known..., Input>, std::decay_t<std::invoke_result_t<Stage &, Input>>,
                Later...> {
};

template <class Source, class... Stages> class pipeline_run
{
public:
    explicit pipeline_run(Source &source, Stages &...stages) : source_(source), stages_(stages...)
    {
    }

    template <std::size_t... Step>
    void run(bobbin_pool *pool, std::size_t max_in_flight, std::index_sequence<Step...>)
    {
        const bobbin_stage stages[] = {
            {produce, false}, {transform<Step>, is_parallel<std::remove_const_t<Stages>>}...};
        const bobbin_pipeline whole = {stages,       1 + sizeof...(Step), this,
                                       sizeof(item), max_in_flight,       clean_up};
        bobbin_status status = bobbin_pipeline_run(pool, &whole, nullptr);
        thrown_.rethrow();
        check(status);
    }

private:
    using first_input = typename value_of<Source>::value_type;
    using inputs = typename inputs_of<std::variant<>, first_input, Stages...>::type;

    struct item {
        inputs input;
        std::uint64_t number;
    };
    static_assert(alignof(item) <= alignof(std::max_align_t),
                  "pass an over-aligned item in a std::unique_ptr");

    static int produce(void *subject, void *room)
    {
        pipeline_run &self = *static_cast<pipeline_run *>(subject);
        std::uint64_t number = self.items_begun_++;
        bool has_ended = false;
        auto step = [&] {
            if (auto next = self.source_())
                ::new (room) item{inputs(std::in_place_index<0>, std::move(*next)), number};
            else
                has_ended = true;
        };
        int code = self.thrown_.guard(step, number);
        return has_ended ? BOBBIN_PIPELINE_END : code;
    }

    template <std::size_t Step> static int transform(void *subject, void *room)
    {
        pipeline_run &self = *static_cast<pipeline_run *>(subject);
        item &current = *std::launder(static_cast<item *>(room));
        auto &stage = std::get<Step>(self.stages_);
        auto step = [&] {
            if constexpr (Step + 1 == sizeof...(Stages)) {
                stage(std::move(std::get<Step>(current.input)));
            } else {
                auto output = stage(std::move(std::get<Step>(current.input)));
                current.input.template emplace<Step + 1>(std::move(output));
            }
        };
        return self.thrown_.guard(step, current.number);
    }

    static void clean_up(void * /*subject*/, void *room, std::size_t /*stages_passed*/)
    {
        std::launder(static_cast<item *>(room))->~item();
    }

    Source &source_;
    std::tuple<Stages &...> stages_;
    std::uint64_t items_begun_ = 0; /* only the source uses it, which is serial */
    first_exception thrown_;
};

} // namespace detail

/** As bobbin_pipeline_run. `source()` returns a std::optional, which is empty at the end. Each
 * stage is given what the one before it returned, as an rvalue, and is serial unless it is a
 * `parallel`. An exception ends the stream at its item, and the earliest item's is thrown here. */
template <class Source, class... Stages>
void pipeline(pool_view pool, std::size_t max_in_flight, Source &&source, Stages &&...stages)
{
    static_assert(sizeof...(Stages) > 0, "a pipeline needs a stage after its source");
    detail::pipeline_run<std::remove_reference_t<Source>, std::remove_reference_t<Stages>...> job(
        source, stages...);
    job.run(pool.native(), max_in_flight, std::index_sequence_for<Stages...>());
}

/** The same, with the default number of items in flight. */
template <class Source, class... Stages, class = std::invoke_result_t<Source &>>
void pipeline(pool_view pool, Source &&source, Stages &&...stages)
{
    bobbin::pipeline(pool, 0, source, stages...);
}

} // namespace bobbin

#endif
