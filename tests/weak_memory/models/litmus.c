/* The checker itself: it finds each kind of fault, and accepts the cure. */
#include "model.h"

struct message {
    os_word sent;
    int text[8];
};

static void *overwrite(void *subject)
{
    struct message *message = subject;
    *message = (struct message){.text = {1}};
    return NULL;
}

FAULTY_MODEL(finds_an_atomic_racing_its_initialisation, 1000, "DATA RACE")
{
    struct message message = {0};
    os_thread sender = model_start(overwrite, &message);
    load_relaxed(&message.sent);
    os_thread_join(sender);
}

static void *send_through_gate(void *subject)
{
    struct message *message = subject;
    message->text[0] = 1;
    gate_open(&message->sent);
    return NULL;
}

FAULTY_MODEL(finds_a_message_with_no_ordering, 1000, "DATA RACE")
{
    struct message message = {0};
    os_thread sender = model_start(send_through_gate, &message);
    gate_pass(&message.sent);
    CHECK(message.text[0] == 1);
    os_thread_join(sender);
}

static void *send_with_release(void *subject)
{
    struct message *message = subject;
    message->text[0] = 1;
    store_release(&message->sent, 1);
    return NULL;
}

static void receive(bool acquire)
{
    struct message message = {0};
    os_thread sender = model_start(send_with_release, &message);
    if (acquire ? load_acquire(&message.sent) : load_relaxed(&message.sent))
        CHECK(message.text[0] == 1);
    os_thread_join(sender);
}

FAULTY_MODEL(finds_a_release_with_no_acquire, 1000, "DATA RACE")
{
    receive(false);
}

MODEL(a_release_pairs_with_an_acquire, 1000)
{
    receive(true);
}

FAULTY_MODEL(finds_a_use_after_free, 1, "ACCESS TO FREED MEMORY")
{
    int *number = os_allocate(sizeof *number);
    os_free(number);
    *number = 1;
}

FAULTY_MODEL(finds_a_leak, 1, "MEMORY LEAK")
{
    os_allocate(1);
}

FAULTY_MODEL(finds_a_lost_wake_up, 1, "DEADLOCK")
{
    os_word gate = 0;
    gate_pass(&gate);
}

struct standoff {
    os_word first, second;
    bool other_saw;
};

static void *store_then_load(void *subject)
{
    struct standoff *standoff = subject;
    store_relaxed(&standoff->second, 1);
    BOBBIN_LIGHT_FENCE_();
    standoff->other_saw = load_relaxed(&standoff->first);
    return NULL;
}

static void one_side_sees_the_other(bool heavy)
{
    struct standoff standoff = {0};
    os_thread other = model_start(store_then_load, &standoff);
    store_relaxed(&standoff.first, 1);
    if (heavy)
        os_heavy_fence();
    else
        BOBBIN_LIGHT_FENCE_();
    bool saw = load_relaxed(&standoff.second);
    os_thread_join(other);
    CHECK(saw || standoff.other_saw);
}

FAULTY_MODEL(finds_that_two_light_fences_order_nothing, 1000, "USER ASSERT FAILED")
{
    one_side_sees_the_other(false);
}

MODEL(a_heavy_fence_pairs_with_a_light_one, 1000)
{
    one_side_sees_the_other(true);
}

static void *store_then_load_in_order(void *subject)
{
    struct standoff *standoff = subject;
    store_seq_cst(&standoff->second, 1);
    standoff->other_saw = load_seq_cst(&standoff->first);
    return NULL;
}

static void one_side_sees_the_other_in_order(bool store_is_weak, bool load_is_weak)
{
    struct standoff standoff = {0};
    os_thread other = model_start(store_then_load_in_order, &standoff);
    if (store_is_weak)
        add_acq_rel(&standoff.first, 1);
    else
        add_seq_cst(&standoff.first, 1);
    bool saw = load_is_weak ? load_acquire(&standoff.second) : load_seq_cst(&standoff.second);
    os_thread_join(other);
    CHECK(saw || standoff.other_saw);
}

FAULTY_MODEL(finds_a_write_that_is_not_sequentially_consistent, 1000, "USER ASSERT FAILED")
{
    one_side_sees_the_other_in_order(true, false);
}

FAULTY_MODEL(finds_a_read_that_is_not_sequentially_consistent, 1000, "USER ASSERT FAILED")
{
    one_side_sees_the_other_in_order(false, true);
}

MODEL(sequentially_consistent_sides_see_each_other, 1000)
{
    one_side_sees_the_other_in_order(false, false);
}

static void *read_number(void *number)
{
    CHECK(*(int *)number == 0);
    return NULL;
}

FAULTY_MODEL(finds_a_free_that_races_a_use, 1, "DATA RACE")
{
    int *numbers = os_allocate_lines(8 * sizeof *numbers);
    model_start(read_number, &numbers[7]);
    for (int turn = 0; turn < 100; turn++)
        checker_yield();
    os_free(numbers);
}
