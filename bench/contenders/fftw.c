/* FFTW on its own threads. */
#include "contender.h"

#include <fftw3.h>

static void serve_fftw(unsigned threads)
{
    require(fftw_init_threads() != 0, "cannot set up FFTW");
    fftw_plan_with_nthreads((int)threads);
}

const struct contender contender = {.serve_fftw = serve_fftw};
