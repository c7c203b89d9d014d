/* Has FFTW run its parallel loops on a Bobbin pool, in place of threads of its own. Its transforms
 * then share the pool's threads with the rest of the program, and tasks may call them. */
#ifndef EXAMPLES_FFTW_ADAPTER_H
#define EXAMPLES_FFTW_ADAPTER_H

#include <bobbin/bobbin.h>

#include <fftw3.h>

/* FFTW's loop: `work` is to be called on each element of an array. */
struct transform_jobs {
    void *(*work)(char *job);
    char *array;
    size_t job_size;
};

static inline int run_transform_jobs(void *arg, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const struct transform_jobs *jobs = arg;
    for (size_t i = begin; i < end; i++)
        jobs->work(jobs->array + i * jobs->job_size);
    return 0;
}

/* FFTW has made about one job for each thread, so the grain is 1. Its jobs start loops of their
 * own, which is fine, as Bobbin's loops nest. */
static inline void run_transform_loop(void *(*work)(char *job), char *array, size_t job_size,
                                      int count, void *pool)
{
    struct transform_jobs jobs = {work, array, job_size};
    bobbin_for(pool, 0, (size_t)count, 1, run_transform_jobs, &jobs);
}

/* Call it before any other function of FFTW's, and keep the pool until the last transform has
 * ended. Returns false if FFTW could not be set up. */
static inline bool use_pool_for_fftw(bobbin_pool *pool)
{
    if (!fftw_init_threads())
        return false;
    fftw_threads_set_callback(run_transform_loop, pool);
    fftw_plan_with_nthreads((int)bobbin_parallelism(pool));
    return true;
}

#endif
