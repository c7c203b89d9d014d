/* Fork-join and parallel loops, on the same workers that serve the queue.
 *
 * Forks and ranges bypass the queue, its policy, a pause and the task hooks, start workers up to
 * bobbin_parallelism, and always run: they see their root task's bobbin_cancelled() and stop
 * themselves. A thread that waits for them runs nothing but them and what they fork. It must not
 * exit among unjoined forks or inside a loop's body, nor may the child of a fork() made there
 * return. A fork that is not stolen shares its forker's bobbin_on_cancel.
 *
 * They have their caller's floating-point mode, which must not change while it has forks to join.
 */
#ifndef BOBBIN_PARALLEL_H
#define BOBBIN_PARALLEL_H

#include <bobbin/base.h>

/** A fork. Its fields are private. It lives on the forker's stack, and must not move until it is
 * joined or taken back. */
typedef struct bobbin_subtask {
    bobbin_fn *run_;
    void *arg_;
    struct bobbin_subtask *older_;
    void *reserved_[6];
} bobbin_subtask;

/* The library exports each of these too, for other languages. A program on Windows calls those, as
 * it cannot reach the thread-locals of a DLL. */
#if defined(_WIN32) && !defined(BOBBIN_SOURCE_)
#define BOBBIN_FORKS_ARE_CALLS_
#define BOBBIN_INLINE BOBBIN_API
#elif defined(__cplusplus)
#define BOBBIN_INLINE extern "C" BOBBIN_ALWAYS_INLINE_
#else
#define BOBBIN_INLINE BOBBIN_ALWAYS_INLINE_ BOBBIN_VISIBLE_
#endif

/** Offers `run(arg)` to idle workers of the pool that called the caller, who can steal it even
 * while the caller is stuck in a long call. It never fails. Outside a pool it runs at the join. */
BOBBIN_INLINE void bobbin_fork(bobbin_subtask *subtask, bobbin_fn *run, void *arg);

/** Returns the fork's result, running it here if nobody has started it. Every fork is joined, or
 * taken back, by its forker: in any order, but newest first is fastest. */
BOBBIN_INLINE int bobbin_join(bobbin_subtask *subtask);

/** Takes a fork back. True if nobody started it: do its work yourself, and do not join it. If
 * false, join it. */
BOBBIN_INLINE bool bobbin_unfork(bobbin_subtask *subtask);

/** An automatic cutoff: false while enough of the caller's forks wait unstolen, or nobody could
 * steal one. */
BOBBIN_INLINE bool bobbin_should_fork(void);

/** How many threads a loop uses at most: core_threads, or if that is 0, the CPU count capped by
 * max_threads. 1 for a NULL pool. */
BOBBIN_API unsigned bobbin_parallelism(bobbin_pool *pool);

/** Calls `body` on ranges that together cover [begin, end) once, and returns 0 or the first error
 * from `body`, after which no new range starts. A range is no shorter than `grain` unless the whole
 * is; 0 is automatic. A NULL `body` is BOBBIN_INVALID.
 *
 * The caller takes part, as one of at most bobbin_parallelism threads. Each has a `slot` of its
 * own, below that number as the call began. Loops nest freely. With a NULL pool, or from outside a
 * pool that is shut down, the caller does it all. */
BOBBIN_API int bobbin_for(bobbin_pool *pool, size_t begin, size_t end, size_t grain,
                          int (*body)(void *arg, size_t begin, size_t end, unsigned slot),
                          void *arg);

/** Limits on how a loop is divided. Zero is the default for every field. */
typedef struct bobbin_loop_limits {
    /** As for bobbin_for. */
    size_t grain;
    /** No range is longer than this, even if that makes it shorter than `grain`. */
    size_t max_range;
    /** At most this many threads take part, the caller included, and each `slot` is below it. */
    unsigned max_threads;
    void *reserved_[2] BOBBIN_ZEROED_;
} bobbin_loop_limits;

/** bobbin_for, within `limits`, which may be NULL. */
BOBBIN_API int bobbin_for_with(bobbin_pool *pool, size_t begin, size_t end,
                               const bobbin_loop_limits *limits,
                               int (*body)(void *arg, size_t begin, size_t end, unsigned slot),
                               void *arg);

/** How bobbin_reduce turns a range into one value. The operation must be associative. */
typedef struct bobbin_reduction {
    /** Adds a range to `*value`, which starts as a copy of the identity, aligned as malloc does. */
    void (*fold)(void *arg, size_t begin, size_t end, void *value);
    /** Adds `*right` to `*left`. They are neighbours, in order, so it need not commute. */
    void (*combine)(void *arg, void *left, const void *right);
    /** Passed to `fold` and `combine`. */
    void *arg;
    /** The value of an empty range. NULL is a value whose bytes are all 0. */
    const void *identity;
    /** The size of a value, of the identity and of the result. */
    size_t value_size;
    /** As for bobbin_for. */
    size_t grain;
    void *reserved_[4] BOBBIN_ZEROED_;
} bobbin_reduction;

/** Reduces [begin, end) into `*result`, with the same bits for any number of threads and for a NULL
 * pool: the ranges and their combining depend only on `begin`, `end` and the grain. An empty range
 * gives the identity. BOBBIN_INVALID without `fold`, `combine`, value_size or `result`. On that and
 * on BOBBIN_NO_RESOURCES, `*result` is untouched. */
BOBBIN_API bobbin_status bobbin_reduce(bobbin_pool *pool, size_t begin, size_t end,
                                       const bobbin_reduction *reduction, void *result);

/* All that follows is private: the forker's side of the protocol in the library's sharing/deque.h.
 */

#ifndef BOBBIN_FORKS_ARE_CALLS_

/* A checker can supply its own. */
#ifndef BOBBIN_LOAD_
#define BOBBIN_LOAD_(object) __atomic_load_n(object, __ATOMIC_RELAXED)
#define BOBBIN_STORE_(object, value) __atomic_store_n(object, value, __ATOMIC_RELAXED)
#define BOBBIN_LIGHT_FENCE_() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#endif
#ifndef BOBBIN_PUBLISH_
#define BOBBIN_PUBLISH_(object, value) __atomic_store_n(object, value, __ATOMIC_RELEASE)
#endif

/* Initial-exec TLS is one load, not a call, and an executable gets it unasked. But it puts all of a
 * shared object's thread-locals in the little room that glibc reserves for dlopen, which other
 * libcs lack. So only libbobbin.so asks for it, as a process has one of those and its needs are
 * small. */
#if defined(BOBBIN_SHARED_LIBRARY_) && defined(__GLIBC__)
#define BOBBIN_THREAD_LOCAL_ __thread __attribute__((tls_model("initial-exec")))
#elif defined(_MSC_VER)
#define BOBBIN_THREAD_LOCAL_ __declspec(thread)
#else
#define BOBBIN_THREAD_LOCAL_ __thread
#endif

/* Programs have this code compiled in, so its symbols name the release in which it last changed. A
 * library that works another way then fails to link, static or shared. */
#ifdef _WIN32
#define BOBBIN_FORK_SYMBOL_(name)
#elif !defined(BOBBIN_FORK_SYMBOL_)
#define BOBBIN_FORK_SYMBOL_(name) __asm__(BOBBIN_EXPAND_(__USER_LABEL_PREFIX__) #name "0_2")
#define BOBBIN_EXPAND_(macro) BOBBIN_QUOTE_(macro)
#define BOBBIN_QUOTE_(text) #text
#endif

struct bobbin_fork_stack_ {
    bobbin_subtask *newest;
    bobbin_subtask *enough; /* while this is `newest`, bobbin_should_fork is false */
    unsigned requested;
};

#ifdef _WIN32
extern BOBBIN_THREAD_LOCAL_ struct bobbin_fork_stack_ bobbin_forks_;
#else
BOBBIN_API BOBBIN_THREAD_LOCAL_ struct bobbin_fork_stack_
    bobbin_forks_ BOBBIN_FORK_SYMBOL_(bobbin_forks_);
#endif
BOBBIN_API void bobbin_share_forks_(void) BOBBIN_FORK_SYMBOL_(bobbin_share_forks_) BOBBIN_COLD_;
BOBBIN_API bool bobbin_reclaim_fork_(bobbin_subtask *subtask)
    BOBBIN_FORK_SYMBOL_(bobbin_reclaim_fork_) BOBBIN_COLD_;
BOBBIN_API int bobbin_await_fork_(bobbin_subtask *subtask)
    BOBBIN_FORK_SYMBOL_(bobbin_await_fork_) BOBBIN_COLD_;
BOBBIN_API bool bobbin_forks_are_few_(void) BOBBIN_FORK_SYMBOL_(bobbin_forks_are_few_);

BOBBIN_INLINE void bobbin_fork(bobbin_subtask *subtask, bobbin_fn *run, void *arg)
{
    subtask->run_ = run;
    subtask->arg_ = arg;
    subtask->older_ = BOBBIN_LOAD_(&bobbin_forks_.newest);
    BOBBIN_PUBLISH_(&bobbin_forks_.newest, subtask);
    BOBBIN_LIGHT_FENCE_();
    if (BOBBIN_EXPECT_(BOBBIN_LOAD_(&bobbin_forks_.requested) != 0, 0))
        bobbin_share_forks_();
}

BOBBIN_INLINE bool bobbin_unfork(bobbin_subtask *subtask)
{
    if (BOBBIN_EXPECT_(BOBBIN_LOAD_(&bobbin_forks_.newest) == subtask, 1)) {
        BOBBIN_STORE_(&bobbin_forks_.newest, subtask->older_);
        BOBBIN_LIGHT_FENCE_();
        if (BOBBIN_EXPECT_(BOBBIN_LOAD_(&bobbin_forks_.requested) == 0, 1))
            return true;
        BOBBIN_STORE_(&bobbin_forks_.newest, subtask);
    }
    return bobbin_reclaim_fork_(subtask);
}

BOBBIN_INLINE int bobbin_join(bobbin_subtask *subtask)
{
    return bobbin_unfork(subtask) ? subtask->run_(subtask->arg_) : bobbin_await_fork_(subtask);
}

BOBBIN_INLINE bool bobbin_should_fork(void)
{
    return BOBBIN_LOAD_(&bobbin_forks_.newest) != BOBBIN_LOAD_(&bobbin_forks_.enough) &&
           bobbin_forks_are_few_();
}

#endif

#endif
