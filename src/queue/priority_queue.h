/* Entries by priority, in the order of their coming among equals. Its owner's lock guards it.
 *
 * The entries of one priority form a ring, whose oldest stands for it in a splay tree. Most
 * programs use a few priorities, and then each operation takes constant time however long the queue
 * is. With many it is logarithmic, on average over a run. A LIFO queue is one such ring. */
#ifndef BOBBIN_QUEUE_PRIORITY_QUEUE_H
#define BOBBIN_QUEUE_PRIORITY_QUEUE_H

#include "task/entry.h"

struct node {
    struct entry entry;
    struct node *newer, *older; /* in its ring; `newer` is NULL once it has been removed */
    struct node *child[2];      /* the lower and the higher, if it is its ring's oldest */
};

/* Start from zero. */
struct priority_queue {
    struct node *root;
};

INTERNAL void priority_queue_add(struct priority_queue *queue, struct node *node);
INTERNAL void priority_queue_remove(struct priority_queue *queue, struct node *node);

/* The oldest node of a priority, or NULL if there is none. Its `older` is the newest. */
INTERNAL struct node *priority_queue_highest(struct priority_queue *queue);
INTERNAL struct node *priority_queue_lowest(struct priority_queue *queue);
INTERNAL struct node *priority_queue_next_below(struct priority_queue *queue, int priority);

#endif
