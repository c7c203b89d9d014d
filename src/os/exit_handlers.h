/* The handlers that os_at_exit has been given, for each platform's loader.c. */
#ifndef BOBBIN_OS_EXIT_HANDLERS_H
#define BOBBIN_OS_EXIT_HANDLERS_H

#include "os/os.h"

#include <assert.h>

enum {
    MOST_EXIT_HANDLERS = 2
};

struct exit_handlers {
    ATOMIC(os_exit_handler *) slots[MOST_EXIT_HANDLERS];
};

/* True for the call that adds the first. */
static inline bool exit_handlers_add(struct exit_handlers *handlers, os_exit_handler *handler)
{
    for (size_t i = 0; i < MOST_EXIT_HANDLERS; i++) {
        os_exit_handler *present = NULL;
        if (cas_relaxed(&handlers->slots[i], &present, handler) || present == handler)
            return i == 0 && !present;
    }
    assert(false); /* MOST_EXIT_HANDLERS is too few. */
    return false;
}

static inline void exit_handlers_call(struct exit_handlers *handlers)
{
    for (size_t i = 0; i < MOST_EXIT_HANDLERS; i++) {
        os_exit_handler *handler = load_relaxed(&handlers->slots[i]);
        if (handler)
            handler();
    }
}

#endif
