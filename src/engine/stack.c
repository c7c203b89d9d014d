#include "engine/stack.h"

/* The size of another thread's stack is not known, so count only what a chain has used. */
enum {
    OUTSIDE_BUDGET = 32 << 10,
    OUTSIDE_NESTING = 8
};

static ALWAYS_INLINE uintptr_t stack_position(void)
{
    return (uintptr_t)FRAME_ADDRESS();
}

void stack_begin(size_t size)
{
    this_thread()->stack_base = stack_position();
    this_thread()->stack_budget = size / 2;
}

ALWAYS_INLINE bool stack_is_low(void)
{
    const struct thread_state *thread = this_thread();
    /* On a stack of the user's own, such as a coroutine's, this is beyond any budget. */
    size_t used = thread->stack_base - stack_position();
    if (thread->stack_budget != 0)
        return used > thread->stack_budget &&
               (used / 2 <= thread->stack_budget || thread->nesting >= OUTSIDE_NESTING);
    return thread->nesting >= OUTSIDE_NESTING && used > OUTSIDE_BUDGET;
}

ALWAYS_INLINE void call_finally(void (*body)(void *), void (*finish)(void *), void *arg)
{
    os_guard(body, finish, arg);
    finish(arg);
}

struct continuation {
    void (*body)(void *);
    void (*finish)(void *);
    void *arg;
    struct thread_state caller;
    size_t stack_size;
    bool returned;
};

static void *continuation_main(void *subject)
{
    struct continuation *call = subject;
    struct thread_state *thread = this_thread();
    *thread = call->caller;
    thread->must_not_exit = false;
    thread->nesting = 0;
    stack_begin(call->stack_size);
    call_finally(call->body, call->finish, call->arg);
    call->returned = true;
    return NULL;
}

/* False if the system refuses one. */
static OUT_OF_LINE bool call_in_new_thread(void (*body)(void *), void (*finish)(void *), void *arg)
{
    frame_suspend_forks();
    size_t size = 2 * this_thread()->stack_budget;
    struct continuation call = {.body = body,
                                .finish = finish,
                                .arg = arg,
                                .caller = *this_thread(),
                                .stack_size =
                                    size > OS_DEFAULT_STACK_SIZE ? size : OS_DEFAULT_STACK_SIZE};
    os_thread thread;
    if (!os_thread_start_inheriting(&thread, call.stack_size, continuation_main, &call))
        return false;
    os_thread_join(thread);
    if (!call.returned && !this_thread()->must_not_exit)
        os_thread_exit();
    return true;
}

ALWAYS_INLINE void call_nested(void (*body)(void *), void (*finish)(void *), void *arg,
                               bool may_exit)
{
    struct thread_state *thread = this_thread();
    if (UNLIKELY(stack_is_low() || (may_exit && thread->must_not_exit)) &&
        call_in_new_thread(body, finish, arg))
        return;
    if (thread->nesting++ == 0 && thread->stack_budget == 0)
        thread->stack_base = stack_position();
    call_finally(body, finish, arg);
    thread->nesting--;
}
