/* Plain members (group/plain.h) with no pool, so that nothing else orders the steps of a race. */
#include "group/plain.h"
#include "model.h"
#include "queue/take.h"

#include <limits.h>

static struct scene {
    struct heap heap;
    struct heap_stripe heap_stripe;
    struct queue queue;
    struct lane lane;
    struct groups groups;
    bobbin_group *group;
    struct taker taker;
} scene;

static void set_scene(void)
{
    heap_init(&scene.heap, &scene.heap_stripe, 1);
    queue_init(&scene.queue, BOBBIN_FIFO, &scene.heap, &scene.lane, 1, 1);
    queue_set_rules(&scene.queue, (struct queue_rules){SIZE_MAX, PASS_NOBODY, FLOW_OPEN});
    groups_init(&scene.groups, (struct dispatcher){.queue = &scene.queue});
    scene.group = group_new(&scene.groups, &scene.heap, 0, &(bobbin_group_config){0});
}

static void leave(size_t count)
{
    if (plain_try_to_leave(scene.group, count))
        return;
    group_lock(scene.group);
    plain_leave(scene.group, count);
    group_unlock(scene.group);
}

static void *join(void *unused)
{
    struct reservation reservation = queue_reserve(&scene.queue, 0, PASS_NONE, 0);
    if (plain_join(scene.group, reservation.entry, 0)) {
        queue_commit(reservation, &(struct entry){.group = scene.group, .kind = ENTRY_MEMBER});
    } else {
        queue_abandon(reservation);
        leave(1);
    }
    return unused;
}

static void take(void)
{
    struct entry task;
    while (!queue_finish_take(&scene.queue, &scene.taker,
                              queue_draw(&scene.queue, &scene.taker, &task), &task)) {
        if (!queue_refill(&scene.queue, &scene.taker, true))
            checker_yield();
    }
    taker_let_go(&scene.taker);
}

static void cancel(void)
{
    group_lock(scene.group);
    group_set_flag(scene.group, GROUP_IS_CANCELLED, true);
    size_t count = 0;
    for (struct entry task; plain_claim(scene.group, false, &task);)
        count++;
    if (count != 0)
        plain_leave(scene.group, count);
    group_unlock(scene.group);
}

static void do_nothing(struct pages *pages)
{
    (void)pages;
}

/* A member that was missed is still counted, and a pin that was missed is a leak. */
static void end_scene(void)
{
    CHECK(group_unended(scene.group) == 0);
    group_unref(scene.group);
    queue_free(&scene.queue);
    heap_close(&scene.heap, do_nothing);
}

MODEL(search_finds_a_joining_member_or_it_backs_out, 3000)
{
    set_scene();
    for (unsigned earlier = checker_choose(4); earlier != 0; earlier--)
        join(NULL);
    os_thread first = model_start(join, NULL);
    os_thread second = model_start(join, NULL);
    cancel();
    os_thread_join(first);
    os_thread_join(second);
    end_scene();
}

MODEL(member_that_joins_as_the_last_leaves_is_pinned, 3000)
{
    set_scene();
    join(NULL);
    take();
    os_thread joiner = model_start(join, NULL);
    leave(1);
    os_thread_join(joiner);
    cancel();
    end_scene();
}

static void *take_a_block(void *unused)
{
    for (int entry = 0; entry < BLOCK_ENTRIES; entry++)
        take();
    return unused;
}

static void *fill_a_block(void *unused)
{
    for (int entry = 0; entry < BLOCK_ENTRIES; entry++)
        join(NULL);
    return unused;
}

MODEL(pruning_leaves_nobody_relying_on_a_pin_that_has_gone, 1000)
{
    set_scene();
    os_thread joiner = model_start(fill_a_block, NULL);
    os_thread taker = model_start(take_a_block, NULL);
    for (int round = 0; round < 4; round++) {
        dawdle();
        store_relaxed(&scene.group->pins, UINT_MAX / 2);
        plain_prepare(scene.group);
    }
    os_thread_join(joiner);
    os_thread_join(taker);
    bool has_pin = scene.group->first_pin || load_relaxed(&scene.group->new_pins);
    CHECK(has_pin || !load_relaxed(&scene.group->pinned_entry));
    leave(BLOCK_ENTRIES);
    end_scene();
}

static void *cancel_from_afar(void *unused)
{
    cancel();
    return unused;
}

MODEL(block_is_rearranged_only_after_a_search_has_left_it, 500)
{
    enum {
        ENTRIES = 3 * BLOCK_ENTRIES + 1
    };
    set_scene();
    bobbin_future *headers = os_allocate_lines(ENTRIES * sizeof *headers);
    for (int index = 0; index < ENTRIES; index++) {
        struct entry task = entry_for_header(&headers[index]);
        if (index == BLOCK_ENTRIES)
            join(NULL);
        else
            queue_commit(queue_reserve(&scene.queue, 0, PASS_NONE, 0), &task);
    }
    os_thread canceller = model_start(cancel_from_afar, NULL);
    dawdle();
    /* These leave one task in each of the two inner blocks, which then merge. */
    for (int index = 2 * BLOCK_ENTRIES - 1; index < 3 * BLOCK_ENTRIES - 1; index++)
        CHECK(queue_claim(&scene.queue, &headers[index], false));
    os_thread_join(canceller);
    for (struct entry task; queue_drain(&scene.queue, &scene.taker, &task);)
        continue;
    end_scene();
    os_free(headers);
}
