#include "queue/priority_queue.h"

#include <limits.h>

enum side {
    SIDE_LOWER,
    SIDE_HIGHER
};

/* Top-down. Returns the tree's new root: the node with that priority, or else a neighbour of it. */
static struct node *splay(struct node *root, int priority)
{
    struct node *passed[2] = {NULL, NULL};
    struct node **hook[2] = {&passed[SIDE_LOWER], &passed[SIDE_HIGHER]};
    while (root->entry.priority != priority) {
        bool side = priority > root->entry.priority;
        struct node *next = root->child[side];
        if (next && priority != next->entry.priority && (priority > next->entry.priority) == side) {
            root->child[side] = next->child[!side];
            next->child[!side] = root;
            root = next;
            next = root->child[side];
        }
        if (!next)
            break;
        *hook[!side] = root;
        hook[!side] = &root->child[side];
        root = next;
    }
    for (int side = SIDE_LOWER; side <= SIDE_HIGHER; side++) {
        *hook[side] = root->child[side];
        root->child[side] = passed[side];
    }
    return root;
}

static ALWAYS_INLINE struct node *priority_queue_seek(struct priority_queue *queue, int priority)
{
    if (queue->root && queue->root->entry.priority != priority)
        queue->root = splay(queue->root, priority);
    return queue->root;
}

static void priority_queue_start_ring(struct priority_queue *queue, struct node *node)
{
    struct node *neighbour = queue->root;
    node->newer = node->older = node;
    node->child[SIDE_LOWER] = node->child[SIDE_HIGHER] = NULL;
    if (neighbour) {
        bool side = node->entry.priority > neighbour->entry.priority;
        node->child[side] = neighbour->child[side];
        node->child[!side] = neighbour;
        neighbour->child[side] = NULL;
    }
    queue->root = node;
}

void priority_queue_add(struct priority_queue *queue, struct node *node)
{
    struct node *oldest = priority_queue_seek(queue, node->entry.priority);
    if (!oldest || oldest->entry.priority != node->entry.priority) {
        priority_queue_start_ring(queue, node);
        return;
    }
    node->newer = oldest;
    node->older = oldest->older;
    oldest->older->newer = node;
    oldest->older = node;
}

/* Returns the node that takes the root's place: the next of its ring, or else the next lower. */
static struct node *succeed_root(struct node *root)
{
    struct node *heir = root->newer;
    struct node *lower = root->child[SIDE_LOWER];
    if (heir != root)
        heir->child[SIDE_LOWER] = lower;
    else if (lower)
        heir = splay(lower, INT_MAX);
    else
        return root->child[SIDE_HIGHER];
    heir->child[SIDE_HIGHER] = root->child[SIDE_HIGHER];
    return heir;
}

void priority_queue_remove(struct priority_queue *queue, struct node *node)
{
    if (priority_queue_seek(queue, node->entry.priority) == node)
        queue->root = succeed_root(node);
    node->older->newer = node->newer;
    node->newer->older = node->older;
    node->newer = NULL;
}

struct node *priority_queue_highest(struct priority_queue *queue)
{
    bool at_root = queue->root && !queue->root->child[SIDE_HIGHER];
    return at_root ? queue->root : priority_queue_seek(queue, INT_MAX);
}

struct node *priority_queue_lowest(struct priority_queue *queue)
{
    return priority_queue_seek(queue, INT_MIN);
}

struct node *priority_queue_next_below(struct priority_queue *queue, int priority)
{
    struct node *root = priority_queue_seek(queue, priority);
    if (!root || root->entry.priority < priority)
        return root;
    if (root->child[SIDE_LOWER])
        root->child[SIDE_LOWER] = splay(root->child[SIDE_LOWER], INT_MAX);
    return root->child[SIDE_LOWER];
}
