/* Waiting tasks, in one of the orders, each operation but removal in constant time. Tasks that
 * differ only in their consecutive ids take one entry, so a burst of any size fits. */
#ifndef MODEL_SIM_QUEUE_H
#define MODEL_SIM_QUEUE_H

#include "model/event.h"
#include "model/source.h"

typedef struct {
    sim_task first;
    uint32_t count;
} task_range;

typedef struct {
    task_range *ranges;
    size_t capacity; /* 0, or a power of two */
    size_t head, length;
} range_ring;

/* Zeroed, it is empty and FIFO. With one submitter, BOBBIN_ANY_ORDER is FIFO too. */
typedef struct {
    bobbin_order order;
    uint64_t occupied; /* a bit for each level that has tasks */
    size_t tasks, ranges;
    range_ring levels[PRIORITY_LEVELS]; /* only BOBBIN_PRIORITY uses more than the first */
} task_queue;

void task_queue_init(task_queue *queue, bobbin_order order);
void task_queue_free(task_queue *queue);

/* False if it has outgrown its limit or memory. */
bool task_queue_push(task_queue *queue, const sim_task *task);

/* The queue must not be empty. The victim is the one that discard-oldest would drop. */
sim_task task_queue_take(task_queue *queue);
sim_task task_queue_take_victim(task_queue *queue);
int task_queue_least_priority(const task_queue *queue);

/* False if it is not there, or if memory ran out. */
bool task_queue_remove(task_queue *queue, uint32_t id, sim_task *removed);

/* The first `room` in taking order. Returns how many. */
size_t task_queue_list(const task_queue *queue, sim_task *tasks, size_t room);

#endif
