#include "kernels.h"

#include <stdlib.h>
#include <string.h>

/* Below a full crown, a branch has just under one child on average. So most subtrees die at once,
 * and a few are hundreds of levels deep. */
enum {
    CROWN_DEPTH = 9,
    FERTILE_PER_MILLE = 498,
    STEPS_PER_BRANCH = 64
};

static const uint64_t ODD_MULTIPLIER = 0x9e3779b97f4a7c15;

uint64_t scramble(uint64_t value, size_t steps)
{
    for (size_t step = 0; step < steps; step++) {
        value = (value + 1) * ODD_MULTIPLIER;
        value ^= value >> 32;
    }
    return value;
}

uint64_t churn(uint64_t value, size_t steps)
{
    for (size_t step = 0; step < steps; step++) {
        value ^= value << 13;
        value ^= value >> 7;
        value ^= value << 17;
    }
    return value;
}

bool expand(struct branch branch, struct branch *left, struct branch *right)
{
    const uint64_t state = scramble(branch.state, STEPS_PER_BRANCH);
    *left = (struct branch){state, branch.depth + 1};
    *right = (struct branch){~state, branch.depth + 1};
    return branch.depth < CROWN_DEPTH || state % 1000 < FERTILE_PER_MILLE;
}

static int by_value(const void *left, const void *right)
{
    const uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

void sort_leaf(struct keys keys)
{
    qsort(keys.items, keys.count, sizeof *keys.items, by_value);
}

void merge(struct keys keys, size_t middle)
{
    memcpy(keys.scratch, keys.items, middle * sizeof *keys.items);
    size_t left = 0, right = middle, out = 0;
    while (left < middle && right < keys.count)
        keys.items[out++] =
            keys.items[right] < keys.scratch[left] ? keys.items[right++] : keys.scratch[left++];
    memcpy(keys.items + out, keys.scratch + left, (middle - left) * sizeof *keys.items);
}
