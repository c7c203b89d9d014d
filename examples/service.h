/* What http_server and redis_worker share: a little plumbing, and the work that they offer. */
#ifndef EXAMPLES_SERVICE_H
#define EXAMPLES_SERVICE_H

#include <bobbin/bobbin.h>

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline void check_pool(bobbin_status status)
{
    if (status != BOBBIN_OK)
        errx(EXIT_FAILURE, "the pool failed: %s", bobbin_strerror(status));
}

/* -1 unless the text is a number from `least` (0 or more) to `most`. */
static inline int parse_number(const char *text, int least, int most)
{
    char *rest = NULL;
    long number = strtol(text, &rest, 10);
    return rest == text || *rest || number < least || number > most ? -1 : (int)number;
}

static inline int number_argument(const char *name, const char *text, int least, int most)
{
    int number = parse_number(text, least, most);
    if (number < 0)
        errx(2, "%s takes a number from %d to %d, not '%s'", name, least, most, text);
    return number;
}

/* A bell is a pipe, which a thread can watch beside other descriptors. It is rung once. */
enum {
    HEARD,
    RUNG
};

static inline void ring_bell(void *bell)
{
    if (write(((const int *)bell)[RUNG], "", 1) < 0)
        err(EXIT_FAILURE, "cannot wake a thread");
}

static inline sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

static inline void *ring_at_stop_signal(void *bell)
{
    sigset_t signals = stop_signals();
    int caught;
    sigwait(&signals, &caught);
    ring_bell(bell);
    return NULL;
}

/* Returns a descriptor that SIGTERM or SIGINT makes readable. A thread waits for them, as a handler
 * would interrupt other calls. Call it before creating the pool, whose threads inherit the mask. */
static inline int watch_stop_signals(void)
{
    static int bell[2];
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    (void)signal(SIGPIPE, SIG_IGN); /* A peer that has gone is an error like any other. */
    if (pipe(bell) < 0)
        err(EXIT_FAILURE, "cannot watch for signals");
    pthread_t thread;
    int error = pthread_create(&thread, NULL, ring_at_stop_signal, bell);
    if (error)
        errx(EXIT_FAILURE, "cannot watch for signals: %s", strerror(error));
    pthread_detach(thread);
    return bell[HEARD];
}

static inline int count_until_bell(int file, int bell, size_t *lines)
{
    struct pollfd watched[] = {{.fd = file, .events = POLLIN}, {.fd = bell, .events = POLLIN}};
    char block[1 << 16];
    for (;;) {
        if (poll(watched, 2, -1) < 0)
            return errno;
        if (watched[1].revents)
            return ECANCELED;
        ssize_t size = read(file, block, sizeof block);
        if (size == 0)
            return 0;
        if (size < 0 && errno != EAGAIN)
            return errno;
        for (ssize_t i = 0; i < size; i++)
            *lines += block[i] == '\n';
    }
}

enum {
    DESCRIPTORS_TO_COUNT_LINES = 3 /* The file and the bell. */
};

/* Counts the lines of a file or named pipe in the current folder. Returns 0 or an errno value:
 * ECANCELED if the calling task is asked to stop, which rings a bell that wakes it from poll. */
static inline int count_lines(const char *name, size_t *lines)
{
    if (strchr(name, '/'))
        return ENOENT;
    int file = open(name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return errno;
    int bell[2];
    int error = pipe(bell) < 0 ? errno : 0;
    if (!error) {
        bobbin_on_cancel(ring_bell, bell);
        error = count_until_bell(file, bell[HEARD], lines);
        bobbin_on_cancel(NULL, NULL); /* From here on nobody rings it, so it can be closed. */
        close(bell[HEARD]);
        close(bell[RUNG]);
    }
    close(file);
    return error;
}

#endif
