#include "sched/memory.h"

enum {
    /* Few, since each may be all that keeps its slab. */
    RECORDS_KEPT_IDLE = 2,
    MOST_CASUAL_RETURNS = 4,
    /* A small copy stays with its spare record, for the next submitter to free. malloc is far
     * quicker when a block comes back on the thread that will ask for the next. */
    LARGEST_LINGERING_COPY = 512
};

/* Stands at the top of `returned_records` once the pool is disposed of. Only its address is used.
 */
static bobbin_future returns_closed;

void pool_retain(bobbin_pool *pool)
{
    add_relaxed(&pool->references, 1);
}

/* acq_rel, here and for a slab, orders every use before the free. */
void pool_release(bobbin_pool *pool)
{
    if (sub_acq_rel(&pool->references, 1) == 1)
        os_free(pool);
}

/* The acquire pairs with the release in record_return. */
static bobbin_future *collect_returns(bobbin_pool *pool)
{
    if (!load_relaxed(&pool->returned_records))
        return NULL;
    store_relaxed(&pool->casual_returns, 0);
    return exchange_acquire(&pool->returned_records, NULL);
}

/* Returns a list of new records. */
static bobbin_future *slab_allocate(bobbin_pool *pool)
{
    struct slab *slab = os_allocate(sizeof *slab);
    if (!slab)
        return NULL;
    pool_retain(pool);
    slab->pool = pool;
    store_relaxed(&slab->unretired, SLAB_RECORDS);
    for (unsigned index = 0; index < SLAB_RECORDS; index++) {
        bobbin_future *record = &slab->records[index];
        record->slab_index = (uint8_t)index;
        record->has_outside_copy = false;
        /* In a burst the next slab usually comes right after this one. */
        record->reused_later = (const void *)((uintptr_t)record + sizeof *slab + sizeof(size_t));
        record->next = index + 1 < SLAB_RECORDS ? record + 1 : NULL;
    }
    return slab->records;
}

static void record_free_copy(bobbin_future *record)
{
    if (record->has_outside_copy)
        os_free(record->task.arg);
    record->has_outside_copy = false;
}

static void record_retire(bobbin_future *record)
{
    record_free_copy(record);
    bobbin_pool *pool = record_pool(record);
    struct slab *slab = record_slab(record);
    if (sub_acq_rel(&slab->unretired, 1) == 1) {
        os_free(slab);
        pool_release(pool);
    }
}

bobbin_future *record_obtain(bobbin_pool *pool)
{
    bobbin_future *record = pool->spare_records ? pool->spare_records : collect_returns(pool);
    if (!record)
        record = slab_allocate(pool);
    if (!record)
        return NULL;
    pool->spare_records = record->next;
    record_prefetch(record->reused_later);
    record_free_copy(record);
    return record;
}

/* Once it has succeeded, the record and the pool may be freed at any moment. */
static bool record_return(bobbin_pool *pool, bobbin_future *record)
{
    bobbin_future *top = load_relaxed(&pool->returned_records);
    do {
        if (top == &returns_closed)
            return false;
        record->next = top;
    } while (!cas_release(&pool->returned_records, &top, record));
    return true;
}

/* Records are reused in the reverse of the order in which they come back. Following `next` would
 * cost a submitter one cache miss after another, so each also points well down the list. */
static void note_what_follows(bobbin_future *record, struct worker *worker)
{
    record->reused_later = record;
    if (!worker)
        return;
    const bobbin_future **oldest = &worker->last_returned[worker->returns++ % RETURNS_REMEMBERED];
    if (*oldest)
        record->reused_later = *oldest;
    *oldest = record;
}

static bool casual_return_is_welcome(bobbin_pool *pool)
{
    return load_relaxed(&pool->casual_returns) < MOST_CASUAL_RETURNS &&
           add_relaxed(&pool->casual_returns, 1) < MOST_CASUAL_RETURNS;
}

void record_recycle(bobbin_future *record, struct worker *between_tasks)
{
    bobbin_pool *pool = record_pool(record);
    if (!between_tasks || record->task.arg_size > LARGEST_LINGERING_COPY)
        record_free_copy(record);
    note_what_follows(record, between_tasks);
    if ((between_tasks || casual_return_is_welcome(pool)) && record_return(pool, record))
        return;
    record_retire(record);
}

bool record_reuse_at_once(bobbin_future *record, struct worker *between_tasks)
{
    if (record->task.release || record->has_outside_copy)
        return false;
    note_what_follows(record, between_tasks);
    record->next = record_pool(record)->spare_records;
    record_pool(record)->spare_records = record;
    return true;
}

void record_dispose(bobbin_future *record, struct worker *between_tasks)
{
    if (record->task.release)
        record->task.release(record->task.arg);
    record_recycle(record, between_tasks);
}

/* Makes `*kept` spare records at most `limit`, from `records`, and retires the rest. */
static void records_sift(bobbin_pool *pool, bobbin_future *records, size_t *kept, size_t limit)
{
    while (records) {
        bobbin_future *record = records;
        records = record->next;
        record_prefetch(record->reused_later); /* a burst's records are out of cache */
        if (*kept < limit) {
            record->next = pool->spare_records;
            pool->spare_records = record;
            ++*kept;
        } else {
            record_retire(record);
        }
    }
}

static void pool_trim_to(bobbin_pool *pool, bobbin_future *returned, size_t records)
{
    bobbin_future *spare = pool->spare_records;
    size_t kept = 0;
    pool->spare_records = NULL;
    records_sift(pool, spare, &kept, records);
    records_sift(pool, returned, &kept, records);

    head_lock(pool);
    if (queue_length(&pool->queue) == 0)
        queue_trim(&pool->queue);
    head_unlock(pool);
}

void pool_trim(bobbin_pool *pool)
{
    pool_trim_to(pool, collect_returns(pool), RECORDS_KEPT_IDLE);
}

void pool_dispose(bobbin_pool *pool)
{
    if (pool->has_unjoined)
        os_thread_join(pool->unjoined);

    pool_lock(pool);
    pool_trim_to(pool, exchange_acquire(&pool->returned_records, &returns_closed), 0);
    pool_unlock(pool);

    if (pool->exit_entry && exchange_relaxed(pool->exit_entry, NULL))
        pool_release(pool);
    os_free(pool->gauges);
    os_attributes_free(pool->attributes);
    os_free((void *)pool->config.name);
    os_free((void *)pool->config.cpus);
    pool_release(pool);
}
