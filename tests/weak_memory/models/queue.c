/* The queue with no pool, over blocks of three entries that are reused behind the head. */
#include "model.h"
#include "queue/push.h"
#include "queue/take.h"

enum {
    STRIPES = 3,
    MOST_TASKS = 16
};

static struct scene {
    struct heap heap;
    struct heap_stripe heap_stripes[STRIPES];
    struct queue queue;
    struct lane lanes[STRIPES];
    int takes[MOST_TASKS]; /* each task's argument */
    ATOMIC(int) left;      /* tasks that have yet to leave the queue */
} scene;

static void set_scene(bobbin_order order, size_t bound, int tasks)
{
    heap_init(&scene.heap, scene.heap_stripes, STRIPES);
    queue_init(&scene.queue, order, &scene.heap, scene.lanes, STRIPES, STRIPES - 1);
    queue_set_rules(&scene.queue, (struct queue_rules){bound, PASS_ACCEPTED, FLOW_OPEN});
    store_relaxed(&scene.left, tasks);
}

static void do_nothing(struct pages *pages)
{
    (void)pages;
}

static void end_scene(int tasks)
{
    for (int task = 0; task < tasks; task++)
        CHECK(scene.takes[task] == 1);
    CHECK(queue_length(&scene.queue) == 0);
    queue_free(&scene.queue);
    heap_close(&scene.heap, do_nothing);
}

static bool push(unsigned stripe, enum pass pass, struct entry task)
{
    struct reservation reservation = queue_reserve(&scene.queue, stripe, pass, 0);
    if (reservation.entry)
        queue_commit(reservation, &task);
    return reservation.entry != NULL;
}

static void note_taken(int *takes)
{
    increment(takes);
    sub_relaxed(&scene.left, 1);
}

static void take_until_none_is_left(unsigned stripe)
{
    struct queue *queue = &scene.queue;
    struct taker taker = {.stripe = stripe};
    for (const int *last = NULL; load_relaxed(&scene.left) != 0 || taker.holds_lock;) {
        struct entry task;
        if (queue_finish_take(queue, &taker, queue_draw(queue, &taker, &task), &task)) {
            int *takes = entry_arg(&task);
            CHECK(queue->order != BOBBIN_FIFO || !last || takes > last);
            last = takes;
            note_taken(takes);
        } else if (!queue_refill(queue, &taker, true)) {
            taker_let_go(&taker);
            if (checker_choose(8) == 0)
                queue_trim(queue);
            checker_yield();
        }
    }
    taker_let_go(&taker);
}

static void *take_at_own_stripe(void *unused)
{
    take_until_none_is_left(checker_self() - 1);
    return unused;
}

static void stream_through(bobbin_order order)
{
    set_scene(order, 1 + checker_choose(12), 12);
    os_thread first = model_start(take_at_own_stripe, NULL);
    os_thread second = model_start(take_at_own_stripe, NULL);
    for (int task = 0; task < 12; task++) {
        scene.takes[task] = 0;
        while (!push(checker_choose(STRIPES), PASS_NONE, (struct entry){.arg = &scene.takes[task]}))
            checker_yield();
    }
    os_thread_join(first);
    os_thread_join(second);
    end_scene(12);
}

MODEL(lane_delivers_in_order_through_reused_blocks, 600)
{
    stream_through(BOBBIN_FIFO);
}

MODEL(thieves_deliver_each_task_once, 600)
{
    stream_through(BOBBIN_ANY_ORDER);
}

MODEL(sorted_queue_delivers_each_task_once, 300)
{
    stream_through(BOBBIN_LIFO);
}

static void *push_until_full(void *pushed)
{
    unsigned stripe = checker_choose(STRIPES);
    while (push(stripe, PASS_NONE, (struct entry){.arg = scene.takes}))
        increment(pushed);
    return NULL;
}

MODEL(pushers_fill_the_queue_to_its_bound_and_no_further, 1500)
{
    /* The larger start far from the bound, where blocks are counted and not tasks. */
    int bound = 1 + (int)checker_choose(MOST_TASKS);
    int pushed[2] = {0};
    set_scene(either() ? BOBBIN_FIFO : BOBBIN_ANY_ORDER, (size_t)bound, 0);
    os_thread other = model_start(push_until_full, &pushed[0]);
    push_until_full(&pushed[1]);
    os_thread_join(other);
    CHECK(pushed[0] + pushed[1] <= bound);
    push_until_full(&pushed[1]);
    CHECK(pushed[0] + pushed[1] == bound);

    struct entry task;
    for (struct taker taker = {0}; queue_drain(&scene.queue, &taker, &task);)
        bound--;
    CHECK(bound == 0);
    end_scene(0);
}

static void open_head(void)
{
    CHECK(queue_refill(&scene.queue, &(struct taker){0}, false));
}

static bool queue_seems_to_have_work(void)
{
    return queue_has_work(&scene.queue);
}

MODEL(parking_worker_is_seen_or_sees_the_head_that_was_opened, 500)
{
    set_scene(BOBBIN_FIFO, MOST_TASKS, 1);
    CHECK(push(0, PASS_NONE, (struct entry){.arg = scene.takes}));
    check_parker_is_seen_or_sees(open_head, queue_seems_to_have_work);
    take_until_none_is_left(0);
    end_scene(1);
}

static void *push_and_open_head(void *unused)
{
    CHECK(push(0, PASS_NONE, (struct entry){.arg = scene.takes}));
    queue_refill(&scene.queue, &(struct taker){0}, false);
    return unused;
}

MODEL(thief_sees_the_block_of_a_head_that_another_opened, 200)
{
    set_scene(BOBBIN_ANY_ORDER, MOST_TASKS, 1);
    os_thread opener = model_start(push_and_open_head, NULL);
    while (!window_is_open(load_relaxed(&scene.lanes[0].head)))
        checker_yield();
    take_until_none_is_left(1);
    os_thread_join(opener);
    end_scene(1);
}

static bobbin_future *headers[MOST_TASKS];

static void push_headers(int count)
{
    for (int task = 0; task < count; task++) {
        headers[task] = os_allocate_lines(sizeof *headers[task]);
        headers[task]->arg = &scene.takes[task];
        CHECK(push(1, PASS_NONE, entry_for_header(headers[task])));
    }
}

static void free_headers(int count)
{
    for (int task = 0; task < count; task++)
        os_free(headers[task]);
}

static void *claim_most(void *unused)
{
    for (int task = MOST_TASKS - 1; task >= 0; task--) {
        if (checker_choose(4) != 0 && queue_claim(&scene.queue, headers[task], false))
            note_taken(&scene.takes[task]);
    }
    return unused;
}

MODEL(task_is_taken_or_claimed_once_while_blocks_merge, 1500)
{
    set_scene(either() ? BOBBIN_FIFO : BOBBIN_ANY_ORDER, MOST_TASKS, MOST_TASKS);
    push_headers(MOST_TASKS);
    os_thread taker = model_start(take_at_own_stripe, NULL);
    os_thread claimer = model_start(claim_most, NULL);
    claim_most(NULL);
    os_thread_join(claimer);
    os_thread_join(taker);
    end_scene(MOST_TASKS);
    free_headers(MOST_TASKS);
}

static void *take_onto_a_list(void *unused)
{
    struct taker taker = {0};
    struct task_list list = {0};
    struct entry task;
    for (int draw = 0; draw < 2; draw++) {
        if (!queue_finish_take(&scene.queue, &taker, queue_draw(&scene.queue, &taker, &task),
                               &task))
            continue;
        note_taken(task.header->arg);
        (either() ? task_list_append : task_list_prepend)(&list, task.header);
    }
    taker_let_go(&taker);
    return unused;
}

MODEL(claim_never_mistakes_a_list_link_for_an_entry, 1500)
{
    set_scene(BOBBIN_FIFO, MOST_TASKS, 2);
    push_headers(2);
    open_head();
    os_thread taker = model_start(take_onto_a_list, NULL);
    dawdle();
    if (queue_claim(&scene.queue, headers[0], false))
        note_taken(headers[0]->arg);
    os_thread_join(taker);
    end_scene(2);
    free_headers(2);
}
