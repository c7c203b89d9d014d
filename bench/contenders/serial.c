/* No pool: the caller does everything itself. */
#include "contender.h"

static void submit(struct producer *producer, void *arg)
{
    producer->run(arg);
}

static const struct recursions *recursions(bool cutoff)
{
    (void)cutoff;
    return &serial_recursions;
}

static void run_loop(const struct loop *loop)
{
    loop->body(loop->arg, 0, loop->count, 0);
}

static double sum(fold_fn *fold, size_t count)
{
    double total = 0;
    fold(NULL, 0, count, &total);
    return total;
}

static const struct parallelism PARALLELISM = {
    .recursions = recursions, .loop = run_loop, .sum = sum};

const struct contender contender = {.submit = submit, .spawn = submit, .parallelism = &PARALLELISM};
