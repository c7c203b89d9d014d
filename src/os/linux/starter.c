/* Whoever holds the lock may make a request: it sets `request`, posts `asked`, and waits for
 * `answered`. The starter itself never takes the lock. */
#include "os/linux/starter.h"

#include "os/linux/priority.h"
#include "os/unix/at_fork.h"
#include "os/unix/cancellation.h"

#include <semaphore.h>
#include <sys/prctl.h>

#define STARTER_STACK_SIZE ((size_t)64 << 10)

static struct starter {
    pthread_mutex_t lock;        /* guards the rest */
    int clients[PRIORITY_RANKS]; /* by their worst rank */
    bool exists;
    int rank;
    os_thread thread;
    sem_t asked, answered;
    const struct spawn *request; /* NULL asks it to exit */
    bool started;                /* the answer */
} starter = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The child of a fork() has no starter, and cannot use its parent's pools. */
static void starter_forget(void)
{
    starter = (struct starter){.lock = PTHREAD_MUTEX_INITIALIZER};
}

static void semaphore_wait(sem_t *semaphore)
{
    int cancel_state = cancellation_suspend();
    while (sem_wait(semaphore) != 0)
        continue; /* a signal came */
    cancellation_restore(cancel_state);
}

static void *starter_main(void *unused)
{
    prctl(PR_SET_NAME, "bobbin-starter");
    for (semaphore_wait(&starter.asked); starter.request; semaphore_wait(&starter.asked)) {
        starter.started = spawn_without_signals(starter.request);
        sem_post(&starter.answered);
    }
    return unused;
}

static bool starter_ask(const struct spawn *spawn)
{
    starter.request = spawn;
    sem_post(&starter.asked);
    semaphore_wait(&starter.answered);
    return starter.started;
}

static void starter_stop(void)
{
    starter.request = NULL;
    sem_post(&starter.asked);
    os_thread_join(starter.thread);
    sem_destroy(&starter.asked);
    sem_destroy(&starter.answered);
    starter.exists = false;
}

static bool starter_has_client_behind(int rank)
{
    for (int worse = rank + 1; worse < PRIORITY_RANKS; worse++) {
        if (starter.clients[worse] > 0)
            return true;
    }
    return false;
}

/* Makes one of the caller's rank, if that would help. If it cannot, a later caller tries again. */
static void starter_renew(int callers_rank)
{
    if ((starter.exists && starter.rank <= callers_rank) ||
        !starter_has_client_behind(callers_rank))
        return;
    if (starter.exists)
        starter_stop();
    sem_init(&starter.asked, 0, 0);
    sem_init(&starter.answered, 0, 0);
    starter.rank = callers_rank;
    starter.exists = spawn_without_signals(
        &(struct spawn){&starter.thread, STARTER_STACK_SIZE, starter_main, NULL});
}

bool starter_add_client(struct starter_client *client, int rank, int callers_rank)
{
    static ATOMIC(bool) watching_forks;
    if (!at_fork_once(&watching_forks, starter_forget))
        return false;
    *client = (struct starter_client){.rank = rank, .worst_rank = rank};
    pthread_mutex_lock(&starter.lock);
    starter.clients[rank]++;
    starter_renew(callers_rank);
    pthread_mutex_unlock(&starter.lock);
    return true;
}

void starter_remove_client(struct starter_client *client)
{
    pthread_mutex_lock(&starter.lock);
    starter.clients[client->worst_rank]--;
    if (starter.exists && !starter_has_client_behind(starter.rank))
        starter_stop();
    pthread_mutex_unlock(&starter.lock);
}

bool starter_spawn(struct starter_client *client, int callers_rank, const struct spawn *spawn)
{
    pthread_mutex_lock(&starter.lock);
    if (callers_rank > client->worst_rank) {
        starter.clients[client->worst_rank]--;
        starter.clients[callers_rank]++;
        client->worst_rank = callers_rank;
    }
    starter_renew(callers_rank);
    bool helps = starter.exists && starter.rank < callers_rank && client->rank < callers_rank;
    bool started = helps && starter_ask(spawn);
    pthread_mutex_unlock(&starter.lock);
    return helps ? started : spawn_without_signals(spawn);
}
