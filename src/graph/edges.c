#include "graph/edges.h"

struct dependency {
    /* Under the lock of the source's list. `back` is what points to this one. */
    ATOMIC(struct dependency *) next, *back;
    /* The two headers' addresses, XORed, or 0 once it is cut. Each end knows its own address, and
     * this way a task with two sources takes two cache lines. */
    uintptr_t ends;
};

struct sources {
    _Alignas(struct dependency) ATOMIC(bool) is_locked;
    uint32_t count; /* constant */
    uint32_t uncut;
    /* The edges follow, or if there are too many, a pointer to them. */
};

enum {
    MOST_INLINE_EDGES = 64
};

static ALWAYS_INLINE struct sources *sources_of(const bobbin_future *dependent)
{
    assert(dependent->parts & HAS_SOURCES);
    /* Mostly the next line, which can then be fetched without waiting for this one. */
    if (LIKELY(!(dependent->parts & (HAS_DETAILS | HAS_MEMBERSHIP))))
        return (struct sources *)((uintptr_t)dependent + HEADER_BYTES);
    return (struct sources *)((uintptr_t)dependent + header_size(dependent->parts));
}

/* Nobody sleeps on it, so that an unlock can be a plain store. These two pair with each other. */
static ALWAYS_INLINE void sources_lock(struct sources *sources)
{
    for (unsigned turns = 0; UNLIKELY(exchange_acquire(&sources->is_locked, true));)
        spin_or_nap(&turns);
}

static ALWAYS_INLINE void sources_unlock(struct sources *sources)
{
    store_release(&sources->is_locked, false);
}

static ALWAYS_INLINE struct dependency **outside_edges(struct sources *sources)
{
    return (void *)(sources + 1);
}

static ALWAYS_INLINE struct dependency *edges_of(struct sources *sources)
{
    return LIKELY(sources->count <= MOST_INLINE_EDGES) ? (void *)(sources + 1)
                                                       : *outside_edges(sources);
}

static ALWAYS_INLINE bobbin_future *other_end(const struct dependency *edge,
                                              const bobbin_future *end)
{
    return (bobbin_future *)(edge->ends ^ (uintptr_t)end);
}

static ALWAYS_INLINE size_t sources_size(size_t count)
{
    const size_t alignment = _Alignof(max_align_t);
    size_t size =
        sizeof(struct sources) + (count <= MOST_INLINE_EDGES ? count * sizeof(struct dependency)
                                                             : sizeof(struct dependency *));
    return (size + alignment - 1) / alignment * alignment;
}

ALWAYS_INLINE bobbin_future *dependent_new(struct heap *heap, unsigned stripe,
                                           const bobbin_task *task, int64_t now, bool has_handle)
{
    size_t count = task->after_count;
    struct dependency *outside = NULL;
    if (UNLIKELY(count > MOST_INLINE_EDGES)) {
        outside =
            count <= PTRDIFF_MAX / sizeof *outside ? os_allocate(count * sizeof *outside) : NULL;
        if (!outside)
            return NULL;
    }
    bobbin_future *dependent =
        header_new_dependent(heap, stripe, task, now, has_handle, sources_size(count));
    if (UNLIKELY(!dependent)) {
        os_free(outside);
        return NULL;
    }
    struct sources *sources = sources_of(dependent);
    store_relaxed(&dependent->dependents, NULL);
    sources->count = sources->uncut = (uint32_t)count;
    /* Until sources_join has made the edges. */
    store_relaxed(&sources->is_locked, true);
    if (outside)
        *outside_edges(sources) = outside;
    struct dependency *edges = edges_of(sources);
    for (size_t index = 0; index < count; index++)
        edges[index].ends = (uintptr_t)task->after[index] ^ (uintptr_t)dependent;
    return dependent;
}

ALWAYS_INLINE void sources_free(bobbin_future *dependent)
{
    struct sources *sources = sources_of(dependent);
    if (UNLIKELY(sources->count > MOST_INLINE_EDGES))
        os_free(*outside_edges(sources));
}

bool sources_include_outsider(bobbin_future *dependent)
{
    struct sources *sources = sources_of(dependent);
    const struct dependency *edges = edges_of(sources);
    for (uint32_t index = 0; index < sources->count; index++) {
        bobbin_future *source = other_end(&edges[index], dependent);
        if (header_group(source) != header_group(dependent) && !header_has_ended(source))
            return true;
    }
    return false;
}

static ALWAYS_INLINE void edge_cut(struct sources *sources, struct dependency *edge)
{
    assert(load_relaxed(&sources->is_locked) && edge->ends != 0);
    edge->ends = 0;
    sources->uncut--;
}

/* What becomes of a task when one of its sources has ended so, and `uncut` others have not.
 * BOBBIN_BUSY if it goes on waiting. */
static ALWAYS_INLINE bobbin_status verdict_after(bobbin_after mode, bobbin_status ending,
                                                 uint32_t uncut)
{
    bobbin_status verdict =
        ending == BOBBIN_OK || mode == BOBBIN_AFTER_ALL ? BOBBIN_OK : BOBBIN_SKIPPED;
    bool is_enough = verdict == (mode == BOBBIN_AFTER_ANY ? BOBBIN_OK : BOBBIN_SKIPPED);
    return is_enough || uncut == 0 ? verdict : BOBBIN_BUSY;
}

/* These two are false if the source has ended. */

static ALWAYS_INLINE bool edge_list(struct dependency *edge, bobbin_future *source)
{
    if (!header_lock_dependents(source))
        return false;
    struct dependency *next = load_relaxed(&source->dependents);
    store_relaxed(&edge->next, next);
    edge->back = &source->dependents;
    if (next)
        next->back = &edge->next;
    store_relaxed(&source->dependents, edge);
    header_unlock_dependents(source);
    return true;
}

static bool edge_unlist(struct dependency *edge, bobbin_future *source)
{
    if (!header_lock_dependents(source))
        return false;
    struct dependency *next = load_relaxed(&edge->next);
    store_relaxed(edge->back, next);
    if (next)
        next->back = edge->back;
    header_unlock_dependents(source);
    return true;
}

ALWAYS_INLINE bool sources_join(bobbin_future *dependent)
{
    struct sources *sources = sources_of(dependent);
    struct dependency *edge = edges_of(sources);
    bobbin_status verdict = BOBBIN_BUSY;
    for (const struct dependency *end = edge + sources->count; edge != end; edge++) {
        bobbin_future *source = other_end(edge, dependent);
        if (verdict == BOBBIN_BUSY && edge_list(edge, source))
            continue;
        edge_cut(sources, edge);
        if (verdict == BOBBIN_BUSY)
            verdict = verdict_after(header_after_mode(dependent), header_outcome(source, NULL),
                                    sources->uncut);
    }
    dependent->drop_status = (uint8_t)verdict;
    header_move(dependent, verdict == BOBBIN_BUSY ? PLACE_WAITING : PLACE_DECIDED);
    sources_unlock(sources);
    return verdict != BOBBIN_BUSY;
}

static OUT_OF_LINE void sources_cut_all(bobbin_future *dependent)
{
    struct sources *sources = sources_of(dependent);
    struct dependency *edges = edges_of(sources);
    sources_lock(sources);
    for (uint32_t index = 0; sources->uncut != 0 && index < sources->count; index++) {
        if (edges[index].ends != 0 &&
            edge_unlist(&edges[index], other_end(&edges[index], dependent)))
            edge_cut(sources, &edges[index]);
    }
    for (unsigned turns = 0; sources->uncut != 0;) {
        sources_unlock(sources);
        spin_or_nap(&turns);
        sources_lock(sources);
    }
    sources_unlock(sources);
}

ALWAYS_INLINE void sources_leave(bobbin_future *dependent, bool has_run)
{
    /* Otherwise it was moved on by whoever cut its last edge, after that one's unlock. */
    if (!has_run || header_after_mode(dependent) == BOBBIN_AFTER_ANY)
        sources_cut_all(dependent);
    sources_free(dependent);
}

bobbin_future *sources_next(bobbin_future *dependent, uint32_t *index)
{
    struct sources *sources = sources_of(dependent);
    bobbin_future *source = NULL;
    sources_lock(sources);
    while (!source && *index < sources->count && header_is_waiting(dependent)) {
        const struct dependency *edge = &edges_of(sources)[(*index)++];
        if (edge->ends != 0 && header_try_to_add_handle(other_end(edge, dependent)))
            source = other_end(edge, dependent);
    }
    sources_unlock(sources);
    return source;
}

/* With few sources and no other parts, its dependent's header is on the line before. */
static ALWAYS_INLINE void edge_prefetch(const struct dependency *edge)
{
    cpu_prefetch_for_write(edge);
    cpu_prefetch_for_write((const void *)((uintptr_t)edge - HEADER_BYTES));
}

ALWAYS_INLINE void dependents_prefetch(bobbin_future *dependent)
{
    assert(dependent->parts & HAS_SOURCES);
    const struct dependency *first = load_relaxed(&dependent->dependents);
    if (first)
        edge_prefetch(first);
}

ALWAYS_INLINE struct task_list dependents_decide(bobbin_future *source,
                                                 void (*on_edge)(bobbin_future *dependent))
{
    struct task_list decided = {0};
    bobbin_status ending = header_outcome(source, NULL);
    for (struct dependency *edge = header_take_dependents(source), *next; edge; edge = next) {
        next = load_relaxed(&edge->next);
        if (next)
            edge_prefetch(next);
        bobbin_future *dependent = other_end(edge, source);
        struct sources *sources = sources_of(dependent);
        sources_lock(sources);
        edge_cut(sources, edge);
        if (header_place(dependent) == PLACE_WAITING)
            on_edge(dependent);
        bobbin_status verdict = verdict_after(header_after_mode(dependent), ending, sources->uncut);
        if (verdict != BOBBIN_BUSY && header_decide(dependent)) {
            dependent->drop_status = (uint8_t)verdict;
            task_list_prepend(&decided, dependent);
        }
        sources_unlock(sources);
    }
    return decided;
}
