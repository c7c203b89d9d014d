#include "model/sim/queue.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16,
    MOST_RANGES = 1 << 23
};

_Static_assert(PRIORITY_LEVELS <= 64, "each level needs a bit of `occupied`");

static task_range *range_at(const range_ring *ring, size_t index)
{
    return &ring->ranges[(ring->head + index) & (ring->capacity - 1)];
}

static sim_task task_in(const task_range *range, uint32_t index)
{
    sim_task task = range->first;
    task.id += index;
    return task;
}

static bool reserve_range(range_ring *ring)
{
    if (ring->length < ring->capacity)
        return true;
    size_t capacity = ring->capacity ? 2 * ring->capacity : FIRST_CAPACITY;
    task_range *ranges = realloc(ring->ranges, capacity * sizeof *ranges);
    if (!ranges)
        return false;
    /* The part that had wrapped round now follows the rest. */
    memcpy(ranges + ring->capacity, ranges, ring->head * sizeof *ranges);
    ring->ranges = ranges;
    ring->capacity = capacity;
    return true;
}

static bool continues(const task_range *range, const sim_task *task)
{
    const sim_task *first = &range->first;
    return task->arrived == first->arrived && task->duration == first->duration &&
           task->submitted == first->submitted && task->priority == first->priority &&
           task->computing == first->computing && task->group == first->group &&
           task->limit == first->limit && task->id == first->id + range->count;
}

bool task_queue_push(task_queue *queue, const sim_task *task)
{
    int level = queue->order == BOBBIN_PRIORITY ? task->priority : 0;
    range_ring *ring = &queue->levels[level];
    if (ring->length > 0 && continues(range_at(ring, ring->length - 1), task)) {
        range_at(ring, ring->length - 1)->count++;
        queue->tasks++;
        return true;
    }
    if (queue->ranges >= MOST_RANGES || !reserve_range(ring))
        return false;
    *range_at(ring, ring->length++) = (task_range){*task, 1};
    queue->tasks++;
    queue->ranges++;
    queue->occupied |= UINT64_C(1) << level;
    return true;
}

static void forget_range(task_queue *queue, int level)
{
    queue->ranges--;
    if (--queue->levels[level].length == 0)
        queue->occupied &= ~(UINT64_C(1) << level);
}

static sim_task take_oldest(task_queue *queue, int level)
{
    range_ring *ring = &queue->levels[level];
    task_range *range = range_at(ring, 0);
    sim_task task = range->first;
    range->first.id++;
    queue->tasks--;
    if (--range->count == 0) {
        ring->head = (ring->head + 1) & (ring->capacity - 1);
        forget_range(queue, level);
    }
    return task;
}

static sim_task take_newest(task_queue *queue, int level)
{
    range_ring *ring = &queue->levels[level];
    task_range *range = range_at(ring, ring->length - 1);
    queue->tasks--;
    if (--range->count == 0)
        forget_range(queue, level);
    return task_in(range, range->count);
}

sim_task task_queue_take(task_queue *queue)
{
    int level = 63 - __builtin_clzll(queue->occupied);
    return queue->order == BOBBIN_LIFO ? take_newest(queue, level) : take_oldest(queue, level);
}

int task_queue_least_priority(const task_queue *queue)
{
    return __builtin_ctzll(queue->occupied);
}

sim_task task_queue_take_victim(task_queue *queue)
{
    int level = task_queue_least_priority(queue);
    return queue->order == BOBBIN_PRIORITY ? take_newest(queue, level) : take_oldest(queue, level);
}

/* Leaves the first `kept` tasks of a range in it, and puts the rest in a new one after it. */
static bool split_range(task_queue *queue, range_ring *ring, size_t index, uint32_t kept)
{
    if (!reserve_range(ring))
        return false;
    for (size_t i = ring->length; i > index; i--)
        *range_at(ring, i) = *range_at(ring, i - 1);
    ring->length++;
    queue->ranges++;
    range_at(ring, index)->count = kept;
    range_at(ring, index + 1)->first.id += kept;
    range_at(ring, index + 1)->count -= kept;
    return true;
}

static bool remove_from_range(task_queue *queue, int level, size_t index, uint32_t offset)
{
    range_ring *ring = &queue->levels[level];
    if (offset + 1 < range_at(ring, index)->count && !split_range(queue, ring, index, offset + 1))
        return false;
    queue->tasks--;
    if (--range_at(ring, index)->count == 0) {
        for (size_t i = index + 1; i < ring->length; i++)
            *range_at(ring, i - 1) = *range_at(ring, i);
        forget_range(queue, level);
    }
    return true;
}

bool task_queue_remove(task_queue *queue, uint32_t id, sim_task *removed)
{
    for (int level = 0; level < PRIORITY_LEVELS; level++) {
        for (size_t i = 0; i < queue->levels[level].length; i++) {
            const task_range *range = range_at(&queue->levels[level], i);
            uint32_t offset = id - range->first.id;
            if (offset < range->count) {
                *removed = task_in(range, offset);
                return remove_from_range(queue, level, i, offset);
            }
        }
    }
    return false;
}

static size_t list_ring(const range_ring *ring, bool backwards, sim_task *tasks, size_t room)
{
    size_t listed = 0;
    for (size_t i = 0; i < ring->length && listed < room; i++) {
        const task_range *range = range_at(ring, backwards ? ring->length - 1 - i : i);
        for (uint32_t k = 0; k < range->count && listed < room; k++)
            tasks[listed++] = task_in(range, backwards ? range->count - 1 - k : k);
    }
    return listed;
}

size_t task_queue_list(const task_queue *queue, sim_task *tasks, size_t room)
{
    size_t listed = 0;
    for (int level = PRIORITY_LEVELS - 1; level >= 0 && listed < room; level--)
        listed += list_ring(&queue->levels[level], queue->order == BOBBIN_LIFO, tasks + listed,
                            room - listed);
    return listed;
}

void task_queue_init(task_queue *queue, bobbin_order order)
{
    *queue = (task_queue){.order = order};
}

void task_queue_free(task_queue *queue)
{
    for (int level = 0; level < PRIORITY_LEVELS; level++)
        free(queue->levels[level].ranges);
}
