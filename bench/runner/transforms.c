/* Square complex transforms by FFTW. A request's tasks are whole transforms. FFTW estimates its
 * plan, and does not measure it, so every contender runs the same one. */
#include "workload.h"

#include <complex.h>
#include <fftw3.h>
#include <math.h>
#include <string.h>

enum {
    ROW_CYCLES = 3,
    COLUMN_CYCLES = 5
};

static const double TOLERANCE = 1e-6;

/* Its transform is 0 but at one frequency. */
static void draw_wave(fftw_complex *values, size_t side)
{
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++) {
            const size_t phase = (ROW_CYCLES * row + COLUMN_CYCLES * column) % side;
            values[row * side + column] =
                cexp((double complex)I * 2 * M_PI * (double)phase / (double)side);
        }
}

static void check_peak(const fftw_complex *values, size_t side)
{
    for (size_t i = 0; i < side * side; i++) {
        const double expected = i == ROW_CYCLES * side + COLUMN_CYCLES ? (double)(side * side) : 0;
        require(cabs(values[i] - expected) < TOLERANCE, "a transform is wrong");
    }
}

static void transform(const struct request *request, size_t side)
{
    require(contender.serve_fftw != NULL, "this contender cannot run FFTW");
    contender.serve_fftw(request->threads);
    fftw_complex *input = fftw_alloc_complex(side * side);
    fftw_complex *output = fftw_alloc_complex(side * side);
    require(input && output, "out of memory");
    fftw_plan plan =
        fftw_plan_dft_2d((int)side, (int)side, input, output, FFTW_FORWARD, FFTW_ESTIMATE);
    draw_wave(input, side);
    memset(output, 0, side * side * sizeof *output);
    const int64_t start = now();
    for (size_t i = 0; i < request->tasks; i++)
        fftw_execute(plan);
    const int64_t elapsed = now() - start;
    check_peak(output, side);
    fftw_destroy_plan(plan);
    fftw_free(output);
    fftw_free(input);
    report_each(request, elapsed);
}

void run_fft32(const struct request *request)
{
    transform(request, 32);
}

void run_fft128(const struct request *request)
{
    transform(request, 128);
}

void run_fft512(const struct request *request)
{
    transform(request, 512);
}
