/* A stream of numbers through three tiny stages. */
#include "workload.h"

enum {
    IN_FLIGHT = 16
};

static struct {
    _Alignas(ISOLATED) uint64_t length, made;
    _Alignas(ISOLATED) uint64_t seen;
} stream;

static bool make_number(uint64_t *item)
{
    *item = stream.made;
    return stream.made++ < stream.length;
}

static uint64_t triple(uint64_t item)
{
    return 3 * item;
}

static void check_number(uint64_t item)
{
    require(item == 3 * stream.seen++, "an item is wrong, or out of order");
}

void run_pipeline(const struct request *request)
{
    require(contender.parallelism && contender.parallelism->pipeline,
            "this contender has no pipelines");
    stream.length = request->tasks;
    stream.made = stream.seen = 0;
    struct stages stages = {make_number, triple, check_number, IN_FLIGHT};
    const int64_t start = now();
    contender.parallelism->pipeline(&stages);
    report_each(request, now() - start);
    require(stream.seen == stream.length, "an item is missing");
}
