/* No call of the library is a cancellation point: a pthread_cancel would abandon it half done. */
#ifndef BOBBIN_OS_UNIX_CANCELLATION_H
#define BOBBIN_OS_UNIX_CANCELLATION_H

#include <pthread.h>

/* Returns what cancellation_restore takes. */
static inline int cancellation_suspend(void)
{
    int state = PTHREAD_CANCEL_ENABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

static inline void cancellation_restore(int state)
{
    pthread_setcancelstate(state, &state);
}

#endif
