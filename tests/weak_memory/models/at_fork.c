/* Registering a fork handler, with a count in place of the C library's list. */
#include "model.h"

static os_word handlers;

#define pthread_atfork(prepare, parent, child) ((void)(child), add_relaxed(&handlers, 1), 0)
#include "os/at_fork.h"

static void *register_and_look(void *registered)
{
    CHECK(at_fork_once(registered, NULL) && load_relaxed(&handlers) != 0);
    return NULL;
}

MODEL(handler_is_in_place_whoever_registered_it, 2000)
{
    ATOMIC(bool) registered = false;
    os_thread other = model_start(register_and_look, &registered);
    register_and_look(&registered);
    os_thread_join(other);
}
