#include "spawn.h"

#include "workload.h"

#include <assert.h>
#include <stdalign.h>

/* Read by every task, so kept away from anything that is written during a run. */
static struct {
    alignas(ISOLATED) struct producer producer;
    task_fn *leaf;
} tree;

/* A task's numbers travel in its pointer, so that no pool is charged for an allocation. */
static void *pack(uintptr_t first, uintptr_t last)
{
    static_assert(sizeof(void *) >= sizeof(uint64_t), "a pointer must hold two numbers");
    return (void *)(first << 32 | last);
}

static int halve(void *span)
{
    const uintptr_t first = (uintptr_t)span >> 32, last = (uintptr_t)span & UINT32_MAX;
    if (first == last)
        return tree.leaf((void *)first);
    const uintptr_t middle = (first + last) / 2;
    contender.spawn(&tree.producer, pack(first, middle));
    contender.spawn(&tree.producer, pack(middle + 1, last));
    return 0;
}

void spawn_tree(task_fn *leaf, size_t leaves)
{
    require(contender.spawn != NULL, "this contender's tasks cannot submit");
    tree.leaf = leaf;
    open_producer(&tree.producer, halve);
    contender.submit(&tree.producer, pack(1, leaves));
    close_producer(&tree.producer);
}
