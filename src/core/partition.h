/* A range cut into pieces whose lengths differ by at most one. */
#ifndef BOBBIN_CORE_PARTITION_H
#define BOBBIN_CORE_PARTITION_H

#include <stddef.h>

struct partition {
    size_t begin;
    size_t pieces;
    size_t shorter_length;
    size_t longer_pieces; /* these come first */
};

/* As many as `wanted`, unless that would make them shorter than `grain`. The range is not empty. */
static inline struct partition partition_of(size_t begin, size_t end, size_t grain, size_t wanted)
{
    size_t length = end - begin;
    size_t most = grain > 1 ? length / grain : length;
    size_t pieces = wanted < most ? wanted : most;
    if (pieces == 0)
        pieces = 1;
    return (struct partition){begin, pieces, length / pieces, length % pieces};
}

/* Where that piece begins, which is where the one before ends. */
static inline size_t partition_edge(const struct partition *partition, size_t piece)
{
    size_t longer = piece < partition->longer_pieces ? piece : partition->longer_pieces;
    return partition->begin + piece * partition->shorter_length + longer;
}

#endif
