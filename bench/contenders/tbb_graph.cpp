// oneTBB's flow graph, with a continue_node for each task. It is built first, and then run.
#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>

#include <deque>

#include "contender.h"

namespace
{

using tbb::flow::continue_msg;

tbb::global_control *limit;

void start(unsigned threads)
{
    limit = new tbb::global_control(tbb::global_control::max_allowed_parallelism, threads);
}

void stop()
{
    delete limit;
}

void run_grid(const grid *shape)
{
    require(!shape->is_layered && !shape->on_built, "this contender runs only waves");
    tbb::flow::graph graph;
    std::deque<tbb::flow::continue_node<continue_msg>> nodes;
    for (size_t index = 0; index < shape->rows * shape->columns; index++) {
        nodes.emplace_back(graph, [run = shape->run, index](continue_msg) {
            run(reinterpret_cast<void *>(index + 1));
        });
        if (index >= shape->columns)
            tbb::flow::make_edge(nodes[index - shape->columns], nodes.back());
        if (index % shape->columns != 0)
            tbb::flow::make_edge(nodes[index - 1], nodes.back());
    }
    nodes.front().try_put(continue_msg());
    graph.wait_for_all();
}

} // namespace

const struct contender contender = {.start = start, .stop = stop, .run_grid = run_grid};
