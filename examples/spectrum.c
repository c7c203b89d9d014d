/* spectrum: the discrete Fourier transform of a square of numbers, by FFTW on a pool.
 *
 *     spectrum SIDE < numbers
 *
 * It reads SIDE x SIDE real numbers, row by row, with any white space between them. For each
 * frequency, in the same order, it prints a line with the real and the imaginary part.
 *
 * fftw_adapter.h is the part to copy. */
#include "fftw_adapter.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SIDE = 8192
};

/* Returns how many it found in the line. `count` is the room that is left. */
static size_t parse_line(char *line, fftw_complex *values, size_t count)
{
    static const char spaces[] = " \t\r\n";
    size_t found = 0;
    for (char *word = strtok(line, spaces), *rest; word; word = strtok(NULL, spaces), found++) {
        double number = strtod(word, &rest);
        if (*rest || !isfinite(number))
            errx(EXIT_FAILURE, "'%s' is not a number", word);
        if (found == count)
            errx(EXIT_FAILURE, "there are too many numbers");
        values[found][0] = number;
        values[found][1] = 0;
    }
    return found;
}

static void read_numbers(fftw_complex *values, size_t count)
{
    static char *line; /* Static, so that a leak checker does not blame an early exit. */
    size_t size = 0, found = 0;
    while (getline(&line, &size, stdin) > 0)
        found += parse_line(line, values + found, count - found);
    if (!feof(stdin))
        err(EXIT_FAILURE, "cannot read the input");
    if (found < count)
        errx(EXIT_FAILURE, "there are %zu numbers, not %zu", found, count);
    free(line);
}

int main(int argc, char **argv)
{
    char *rest = NULL;
    long side = argc == 2 ? strtol(argv[1], &rest, 10) : 0;
    if (side < 1 || side > LONGEST_SIDE || *rest)
        errx(2, "usage: spectrum SIDE, from 1 to %d", LONGEST_SIDE);

    bobbin_pool *pool;
    bobbin_status status = bobbin_create(&pool, NULL);
    if (status != BOBBIN_OK)
        errx(EXIT_FAILURE, "cannot make a pool: %s", bobbin_strerror(status));
    if (!use_pool_for_fftw(pool))
        errx(EXIT_FAILURE, "cannot set up FFTW");

    size_t count = (size_t)(side * side);
    fftw_complex *values = fftw_alloc_complex(count);
    if (!values)
        err(EXIT_FAILURE, "cannot hold the input");
    fftw_plan plan =
        fftw_plan_dft_2d((int)side, (int)side, values, values, FFTW_FORWARD, FFTW_ESTIMATE);
    read_numbers(values, count);
    fftw_execute(plan);
    for (size_t i = 0; i < count; i++)
        printf("%.17g %.17g\n", values[i][0], values[i][1]);

    fftw_destroy_plan(plan);
    fftw_free(values);
    fftw_cleanup_threads();
    bobbin_destroy(pool);
    if (ferror(stdout) || fclose(stdout) != 0)
        err(EXIT_FAILURE, "cannot write the output");
    return EXIT_SUCCESS;
}
