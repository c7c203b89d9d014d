/* FFTW on Bobbin, through the adapter in examples/. */
#include "contender.h"
#include "fftw_adapter.h"

static bobbin_pool *fftw_pool;

static void start(unsigned threads)
{
    bobbin_config config = bobbin_config_default();
    config.core_threads = config.max_threads = threads;
    require(bobbin_create(&fftw_pool, &config) == BOBBIN_OK, "cannot make the pool");
}

static void stop(void)
{
    bobbin_destroy(fftw_pool);
}

static void serve_fftw(unsigned threads)
{
    (void)threads;
    require(use_pool_for_fftw(fftw_pool), "cannot set up FFTW");
}

const struct contender contender = {.start = start, .stop = stop, .serve_fftw = serve_fftw};
