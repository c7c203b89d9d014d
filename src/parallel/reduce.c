#include "parallel/reduce.h"

#include "parallel/loop.h"

#include <string.h>

enum {
    /* A short range may be of long items, so it is cut finely all the same. */
    FEWEST_AUTOMATIC_LEAVES = 64,
    AUTOMATIC_LEAF_LENGTH = 4096,
    MOST_LEAVES = 4096,

    STACK_FOR_VALUES = 4096,
    /* Large values are folded a batch at a time, within this or two values for each thread. */
    MEMORY_FOR_VALUES = 1 << 20
};

struct batch {
    const bobbin_reduction *reduction;
    struct partition leaves;
    size_t first_leaf;
    size_t capacity;
    size_t spacing;
    unsigned char *values; /* the total so far, then one for each leaf of the batch */
};

static void *batch_value(const struct batch *batch, size_t leaf)
{
    return batch->values + (leaf - batch->first_leaf + 1) * batch->spacing;
}

static void set_to_identity(const bobbin_reduction *reduction, void *value)
{
    if (reduction->identity)
        memmove(value, reduction->identity, reduction->value_size);
    else
        memset(value, 0, reduction->value_size);
}

static int fold_leaves(void *subject, size_t begin, size_t end, unsigned slot)
{
    const struct batch *batch = subject;
    const bobbin_reduction *reduction = batch->reduction;
    (void)slot;
    for (size_t leaf = begin; leaf < end; leaf++) {
        void *value = batch_value(batch, leaf);
        set_to_identity(reduction, value);
        reduction->fold(reduction->arg, partition_edge(&batch->leaves, leaf),
                        partition_edge(&batch->leaves, leaf + 1), value);
    }
    return 0;
}

static void reduce_in_batches(bobbin_pool *pool, struct batch *batch)
{
    const bobbin_reduction *reduction = batch->reduction;
    for (size_t leaf = 0; leaf < batch->leaves.pieces;) {
        size_t left = batch->leaves.pieces - leaf;
        size_t end = leaf + (left < batch->capacity ? left : batch->capacity);
        batch->first_leaf = leaf;
        loop_run(pool, leaf, end, &(bobbin_loop_limits){0}, fold_leaves, batch);
        for (; leaf < end; leaf++) {
            if (leaf == 0)
                memcpy(batch->values, batch_value(batch, leaf), reduction->value_size);
            else
                reduction->combine(reduction->arg, batch->values, batch_value(batch, leaf));
        }
    }
}

static size_t leaves_wanted(size_t length, size_t grain)
{
    size_t leaves = length / AUTOMATIC_LEAF_LENGTH;
    if (grain != 0 || leaves > MOST_LEAVES)
        return MOST_LEAVES;
    return leaves < FEWEST_AUTOMATIC_LEAVES ? FEWEST_AUTOMATIC_LEAVES : leaves;
}

static struct batch batch_plan(bobbin_pool *pool, size_t begin, size_t end,
                               const bobbin_reduction *reduction)
{
    size_t alignment = _Alignof(max_align_t);
    size_t grain = reduction->grain;
    struct batch batch = {
        .reduction = reduction,
        .leaves = partition_of(begin, end, grain, leaves_wanted(end - begin, grain)),
        .spacing = (reduction->value_size + alignment - 1) / alignment * alignment,
    };
    size_t least = 2 * (size_t)pool_parallelism(pool);
    size_t most =
        MEMORY_FOR_VALUES / batch.spacing > least ? MEMORY_FOR_VALUES / batch.spacing : least;
    batch.capacity = batch.leaves.pieces < most ? batch.leaves.pieces : most;
    return batch;
}

bobbin_status reduce_range(bobbin_pool *pool, size_t begin, size_t end,
                           const bobbin_reduction *reduction, void *result)
{
    if (reduction->value_size > PTRDIFF_MAX)
        return BOBBIN_NO_RESOURCES;
    if (begin >= end) {
        set_to_identity(reduction, result);
        return BOBBIN_OK;
    }
    struct batch batch = batch_plan(pool, begin, end, reduction);
    _Alignas(max_align_t) unsigned char space[STACK_FOR_VALUES];
    size_t size;
    if (product_overflows(batch.capacity + 1, batch.spacing, &size))
        return BOBBIN_NO_RESOURCES;
    batch.values = size <= sizeof space ? space : os_allocate(size);
    if (!batch.values)
        return BOBBIN_NO_RESOURCES;

    reduce_in_batches(pool, &batch);
    memcpy(result, batch.values, reduction->value_size);
    if (batch.values != space)
        os_free(batch.values);
    return BOBBIN_OK;
}
