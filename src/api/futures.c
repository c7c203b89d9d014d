/* The calls on futures and promises, and what a task can ask about itself. */
#include "core/deadline.h"
#include "engine/blocking.h"
#include "engine/end.h"
#include "engine/future.h"
#include "engine/interrupt.h"

bobbin_status bobbin_future_wait(bobbin_future *future, int64_t timeout, int *result)
{
    if (!future)
        return BOBBIN_INVALID;
    if (header_has_ended(future)) {
        header_prefetch_successor(future);
        return header_outcome(future, result);
    }
    bobbin_status status =
        future_is_usable(future) ? future_await(future, timeout) : BOBBIN_WRONG_PROCESS;
    return status == BOBBIN_OK ? header_outcome(future, result) : status;
}

bobbin_status bobbin_future_cancel(bobbin_future *future)
{
    if (!future)
        return BOBBIN_INVALID;
    header_prefetch_successor(future);
    return future_is_usable(future) ? future_cancel(future) : BOBBIN_WRONG_PROCESS;
}

void *bobbin_future_arg(bobbin_future *future)
{
    return future ? future->arg : NULL;
}

void bobbin_future_release(bobbin_future *future)
{
    if (future && future_is_usable(future) && header_drop_handle(future))
        header_dispose(future);
}

bobbin_status bobbin_promise_create(bobbin_promise **promise, bobbin_future **future)
{
    bobbin_promise *made = promise && future ? promise_new(NULL) : NULL;
    if (promise)
        *promise = made;
    if (future)
        *future = made ? &made->header : NULL;
    if (!promise || !future)
        return BOBBIN_INVALID;
    return made ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}

void bobbin_promise_end(bobbin_promise *promise, int result)
{
    if (promise && promise_is_usable(promise))
        promise_keep(promise, result == 0 ? BOBBIN_OK : BOBBIN_FAILED, result);
}

bool bobbin_cancelled(void)
{
    const struct frame *frame = this_thread()->frame;
    return frame && frame_is_cancelled(frame);
}

bobbin_status bobbin_sleep(int64_t duration)
{
    return sleep_until_cancelled(deadline_in(duration)) ? BOBBIN_CANCELLED : BOBBIN_OK;
}

void bobbin_on_cancel(void (*wake)(void *arg), void *arg)
{
    struct frame *frame = this_thread()->frame;
    if (!frame || frame->stage != STAGE_RUN)
        return;
    listener_stop(&frame->on_cancel);
    if (wake)
        listener_start(&frame->on_cancel, frame, wake, arg);
}

void bobbin_block_begin(void)
{
    struct frame *frame = this_thread()->frame;
    if (frame && frame->stage == STAGE_RUN)
        frame_begin_block(frame);
}

void bobbin_block_end(void)
{
    struct frame *frame = this_thread()->frame;
    if (frame)
        frame_end_blocks(frame, 1);
}

bobbin_pool *bobbin_current_pool(void)
{
    const struct worker *worker = this_thread()->worker;
    return worker ? worker->pool : NULL;
}

int bobbin_worker_index(void)
{
    const struct worker *worker = this_thread()->worker;
    return worker ? (int)worker->index : -1;
}
