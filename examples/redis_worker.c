/* redis_worker: one of any number of processes that share the jobs of a Redis stream.
 *
 *     redis_worker [-p THREADS] [-r SECONDS] [-t SECONDS] SOCKET_PATH|HOST:PORT STREAM NAME
 *
 * `XADD STREAM * file F` asks for the lines of F to be counted. The count goes into the hash
 * STREAM:done, under the entry's ID.
 *
 * The main thread makes every call to Redis, and takes a job only when the pool has a thread for
 * it, so a backlog stays in Redis for whichever worker is free first. Redis lists a job as pending
 * until it is acknowledged, which happens only after its result is stored. Each second a worker
 * renews its running jobs, and looks for pending ones that nobody has renewed for -r seconds: their
 * worker died, or they failed.
 *
 * So delivery is AT LEAST ONCE. A worker that dies just before acknowledging, or stalls for -r
 * seconds, has its job run again, and jobs must be safe to repeat. */
#include "service.h"

#include <hiredis.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/queue.h>
#include <time.h>

enum {
    MOST_DELIVERIES = 3,
    TICK_MS = 100, /* The longest wait for Redis or for the pool, before looking at the other. */
    REDIS_TIMEOUT_SECONDS = 30
};

struct job {
    LIST_ENTRY(job) link;
    char *id, *file;
    size_t lines;
};

struct worker {
    const char *stream, *name;
    int threads, reclaim_seconds, timeout_seconds;
    redisContext *redis;
    bobbin_pool *pool;
    bobbin_group *group;
    LIST_HEAD(, job) jobs; /* Submitted, and not yet collected. */
    time_t last_renewal;
    bool reclaim_due;
};

/* The task. */
static int run_job(void *arg)
{
    struct job *job = arg;
    return count_lines(job->file, &job->lines);
}

/* Returns a reply for the caller to free. Any error ends the process: that is as safe as being
 * killed, and leaves one way to recover instead of two. */
static redisReply *ask(const struct worker *worker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    redisReply *reply = redisvCommand(worker->redis, format, arguments);
    va_end(arguments);
    if (!reply && worker->redis->err == REDIS_ERR_IO && errno == EAGAIN)
        errx(EXIT_FAILURE, "lost Redis: no answer in %d seconds", REDIS_TIMEOUT_SECONDS);
    if (!reply)
        errx(EXIT_FAILURE, "lost Redis: %s", worker->redis->errstr);
    /* BUSYGROUP only says that the consumer group was made earlier. */
    if (reply->type == REDIS_REPLY_ERROR && !strstr(reply->str, "BUSYGROUP")) {
        warnx("Redis refused: %s", reply->str);
        freeReplyObject(reply);
        exit(EXIT_FAILURE);
    }
    return reply;
}

/* In this order: dying between the two repeats the job, where the other order would lose it. If a
 * job ends twice, its first result stands. */
static void store_and_acknowledge(const struct worker *worker, const char *hash, const char *id,
                                  const char *value)
{
    freeReplyObject(ask(worker, "HSETNX %s:%s %s %s", worker->stream, hash, id, value));
    freeReplyObject(ask(worker, "XACK %s workers %s", worker->stream, id));
}

static void set_aside(const struct worker *worker, const char *id, const char *reason)
{
    warnx("job %s is set aside: %s", id, reason);
    store_and_acknowledge(worker, "failed", id, reason);
}

/* XCLAIM silently forgets a pending job whose entry has been trimmed or deleted. This script leaves
 * such a job pending, and answers nil. Its arguments are XCLAIM's, from the consumer on. */
static const char CLAIM[] = "if #redis.call('XRANGE', KEYS[1], ARGV[3], ARGV[3]) > 0 then"
                            "  return redis.call('XCLAIM', KEYS[1], 'workers', unpack(ARGV)) "
                            "end";

static size_t free_threads(const struct worker *worker)
{
    return (size_t)worker->threads - bobbin_group_pending(worker->group);
}

/* An entry is [ID, [FIELD, VALUE, ...]]. NULL if it does not name a file. */
static const char *file_of(const redisReply *entry)
{
    const redisReply *fields = entry->element[1];
    for (size_t i = 0; i + 1 < fields->elements; i += 2) {
        const redisReply *value = fields->element[i + 1];
        if (strcmp(fields->element[i]->str, "file") == 0 && strlen(value->str) == value->len)
            return value->str;
    }
    return NULL;
}

static void start_job(struct worker *worker, const redisReply *entry)
{
    const char *id = entry->element[0]->str, *file = file_of(entry);
    if (!file) {
        set_aside(worker, id, "it names no file");
        return;
    }
    struct job *job = malloc(sizeof *job);
    if (job)
        *job = (struct job){.id = strdup(id), .file = strdup(file)};
    if (!job || !job->id || !job->file)
        err(EXIT_FAILURE, "cannot start job %s", id);
    LIST_INSERT_HEAD(&worker->jobs, job, link);
    bobbin_task task = {.run = run_job,
                        .arg = job,
                        .group = worker->group,
                        .timeout = BOBBIN_SEC(worker->timeout_seconds)};
    check_pool(bobbin_submit(worker->pool, &task, NULL));
}

/* A job that failed stays pending and is no longer renewed, so it will be reclaimed. */
static void finish_job(const struct worker *worker, bobbin_future *ended)
{
    struct job *job = bobbin_future_arg(ended);
    int error = 0;
    bobbin_status status = bobbin_future_wait(ended, 0, &error);
    bobbin_future_release(ended);
    if (status == BOBBIN_OK) {
        char count[32];
        snprintf(count, sizeof count, "%zu", job->lines);
        store_and_acknowledge(worker, "done", job->id, count);
        /* It may have been set aside while it ran. */
        freeReplyObject(ask(worker, "HDEL %s:failed %s", worker->stream, job->id));
    } else {
        bool timed_out = status == BOBBIN_EXPIRED || error == ECANCELED;
        warnx("job %s failed: %s", job->id, timed_out ? "timed out" : strerror(error));
    }
    LIST_REMOVE(job, link);
    free(job->id);
    free(job->file);
    free(job);
}

/* Claiming a job again resets its idle time, and with JUSTID does not count as a delivery. */
static void renew_each_second(struct worker *worker)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (now.tv_sec == worker->last_renewal)
        return;
    worker->last_renewal = now.tv_sec;
    worker->reclaim_due = true;
    for (const struct job *job = LIST_FIRST(&worker->jobs); job; job = LIST_NEXT(job, link))
        freeReplyObject(ask(worker, "EVAL %s 1 %s %s 0 %s JUSTID", CLAIM, worker->stream,
                            worker->name, job->id));
}

/* If workers race for a job, the first claim resets its idle time and the others get nothing. */
static void reclaim_job(struct worker *worker, const char *id, long long deliveries)
{
    redisReply *claimed = ask(worker, "EVAL %s 1 %s %s %d %s", CLAIM, worker->stream, worker->name,
                              worker->reclaim_seconds * 1000, id);
    if (claimed->type == REDIS_REPLY_NIL)
        set_aside(worker, id, "its entry was deleted");
    else if (claimed->elements > 0 && deliveries >= MOST_DELIVERIES)
        set_aside(worker, id, "it was delivered too often");
    else if (claimed->elements > 0)
        start_job(worker, claimed->element[0]);
    freeReplyObject(claimed);
}

/* The reply is [[ID, CONSUMER, IDLE, DELIVERIES], ...]. */
static void reclaim_idle_jobs(struct worker *worker)
{
    size_t wanted = free_threads(worker);
    redisReply *idle = ask(worker, "XPENDING %s workers IDLE %d - + %d", worker->stream,
                           worker->reclaim_seconds * 1000, (int)wanted);
    for (size_t i = 0; i < idle->elements; i++)
        reclaim_job(worker, idle->element[i]->element[0]->str,
                    idle->element[i]->element[3]->integer);
    worker->reclaim_due = idle->elements == wanted; /* There may be more. */
    freeReplyObject(idle);
}

/* The reply is nil, or [[STREAM, [ENTRY, ...]]]. */
static void read_new_jobs(struct worker *worker)
{
    redisReply *streams = ask(worker, "XREADGROUP GROUP workers %s COUNT %d BLOCK %d STREAMS %s >",
                              worker->name, (int)free_threads(worker), TICK_MS, worker->stream);
    const redisReply *entries = streams->elements > 0 ? streams->element[0]->element[1] : NULL;
    for (size_t i = 0; entries && i < entries->elements; i++)
        start_job(worker, entries->element[i]);
    freeReplyObject(streams);
}

/* Returns after a stop signal, once the running jobs have ended. */
static void work(struct worker *worker, int signals)
{
    for (bool draining = false; !draining || !LIST_EMPTY(&worker->jobs);) {
        renew_each_second(worker);
        int64_t patience = 0;
        if (draining || free_threads(worker) == 0)
            patience = BOBBIN_MS(TICK_MS);
        else if (worker->reclaim_due)
            reclaim_idle_jobs(worker);
        else
            read_new_jobs(worker);
        bobbin_future *ended;
        for (; bobbin_group_next(worker->group, patience, &ended) == BOBBIN_OK; patience = 0)
            finish_job(worker, ended);
        if (!draining && poll(&(struct pollfd){.fd = signals, .events = POLLIN}, 1, 0) > 0) {
            draining = true;
            warnx("draining");
        }
    }
}

static redisContext *connect_to(const char *address)
{
    struct timeval timeout = {.tv_sec = REDIS_TIMEOUT_SECONDS};
    const char *colon = strrchr(address, ':');
    redisContext *redis;
    if (!colon || strchr(address, '/')) {
        redis = redisConnectUnixWithTimeout(address, timeout);
    } else {
        int port = number_argument("PORT", colon + 1, 1, UINT16_MAX);
        char *host = strndup(address, (size_t)(colon - address));
        redis = host ? redisConnectWithTimeout(host, port, timeout) : NULL;
        free(host);
    }
    if (redis && !redis->err && redisSetTimeout(redis, timeout) == REDIS_OK)
        return redis;
    warnx("cannot connect to %s: %s", address, redis ? redis->errstr : strerror(ENOMEM));
    redisFree(redis);
    exit(EXIT_FAILURE);
}

/* Returns the address. */
static const char *parse_options(int argc, char **argv, struct worker *worker)
{
    static const char usage[] = "usage: redis_worker [-p THREADS] [-r SECONDS] [-t SECONDS] "
                                "SOCKET_PATH|HOST:PORT STREAM NAME";
    for (int option; (option = getopt(argc, argv, ":p:r:t:")) != -1;) {
        if (option == 'p')
            worker->threads = number_argument("-p", optarg, 1, 256);
        else if (option == 'r') /* Room for a renewal or two to be late. */
            worker->reclaim_seconds = number_argument("-r", optarg, 3, 86400);
        else if (option == 't')
            worker->timeout_seconds = number_argument("-t", optarg, 1, INT_MAX);
        else
            errx(2, "%s", usage);
    }
    if (argc - optind != 3)
        errx(2, "%s", usage);
    worker->stream = argv[optind + 1];
    worker->name = argv[optind + 2];
    return argv[optind];
}

int main(int argc, char **argv)
{
    static struct worker worker = {.threads = 4, .reclaim_seconds = 30, .timeout_seconds = 600};
    worker.redis = connect_to(parse_options(argc, argv, &worker));
    int signals = watch_stop_signals();
    freeReplyObject(ask(&worker, "XGROUP CREATE %s workers 0 MKSTREAM", worker.stream));

    bobbin_config config = bobbin_config_fixed((unsigned)worker.threads);
    config.queue_capacity = 0; /* The stream is the queue. */
    config.policy = BOBBIN_POLICY_BLOCK;
    bobbin_group_config collecting = {.collect = BOBBIN_COLLECT_AS_COMPLETED};
    check_pool(bobbin_create(&worker.pool, &config));
    check_pool(bobbin_group_create(&worker.group, worker.pool, &collecting));
    work(&worker, signals);

    bobbin_group_destroy(worker.group);
    bobbin_destroy(worker.pool);
    redisFree(worker.redis);
    return EXIT_SUCCESS;
}
