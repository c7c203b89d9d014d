/* The textbook pool: a ring under a mutex, and semaphores. It never spins or yields. */
#include "contender.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum {
    PLACES = 1 << 16
};

struct job {
    task_fn *run; /* NULL tells a worker to exit */
    void *arg;
    bool replies;
};

static struct job ring[PLACES];
static size_t head, tail;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for those three */
static sem_t filled, vacant, replied;

static pthread_t *workers;
static unsigned worker_count;

static void acquire(sem_t *semaphore)
{
    require(sem_wait(semaphore) == 0, "a wait failed");
}

static void put(struct job job)
{
    acquire(&vacant);
    pthread_mutex_lock(&lock);
    ring[tail++ % PLACES] = job;
    pthread_mutex_unlock(&lock);
    sem_post(&filled);
}

static struct job take(void)
{
    acquire(&filled);
    pthread_mutex_lock(&lock);
    const struct job job = ring[head++ % PLACES];
    pthread_mutex_unlock(&lock);
    sem_post(&vacant);
    return job;
}

static void *work(void *unused)
{
    for (struct job job = take(); job.run; job = take()) {
        job.run(job.arg);
        if (job.replies)
            sem_post(&replied);
    }
    return unused;
}

static void start(unsigned threads)
{
    require(sem_init(&filled, 0, 0) == 0 && sem_init(&vacant, 0, PLACES) == 0 &&
                sem_init(&replied, 0, 0) == 0,
            "cannot make a semaphore");
    worker_count = threads;
    workers = allocate(threads, sizeof *workers);
    for (unsigned i = 0; i < threads; i++)
        require(pthread_create(&workers[i], NULL, work, NULL) == 0, "cannot start a thread");
}

static void stop(void)
{
    for (unsigned i = 0; i < worker_count; i++)
        put((struct job){0});
    for (unsigned i = 0; i < worker_count; i++)
        pthread_join(workers[i], NULL);
    free(workers);
    sem_destroy(&filled);
    sem_destroy(&vacant);
    sem_destroy(&replied);
}

static void submit(struct producer *producer, void *arg)
{
    put((struct job){.run = producer->run, .arg = arg});
}

static void call(struct producer *producer, void *arg)
{
    put((struct job){.run = producer->run, .arg = arg, .replies = true});
    acquire(&replied);
}

const struct contender contender = {.start = start, .stop = stop, .submit = submit, .call = call};
