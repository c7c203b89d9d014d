#include "model/scaling.h"

#include <math.h>
#include <stdlib.h>

static const double GOOD_FIT = 0.9;
/* That of two series which are a fifth apart. */
static const double WIDE_SCATTER = 0.1;

static int compare_points(const void *left, const void *right)
{
    const measurement *one = left;
    const measurement *other = right;
    double difference = one->threads != other->threads ? one->threads - other->threads
                                                       : one->throughput - other->throughput;
    return (difference > 0) - (difference < 0);
}

bool measurements_prepare(measurements *measured, sentence *error)
{
    measurement *points = measured->points;
    qsort(points, measured->count, sizeof *points, compare_points);
    size_t sizes = 0;
    double last_size = 0;
    for (size_t i = 0; i < measured->count; i++) {
        if (points[i].throughput > 0 && points[i].threads != last_size) {
            last_size = points[i].threads;
            sizes++;
        }
    }
    return sizes >= FEWEST_SIZES ||
           fail(error,
                "a fit needs a throughput above 0 at %d or more different thread counts, not %zu",
                FEWEST_SIZES, sizes);
}

double law_throughput(law curve, double threads)
{
    return curve.throughput_1 * threads /
           (1 + (threads - 1) * (curve.contention + curve.coherency * threads));
}

double law_peak_threads(law curve)
{
    return curve.coherency > 0 ? fmax(1, sqrt((1 - curve.contention) / curve.coherency))
                               : (double)NAN;
}

double law_best_threads(law curve)
{
    double below = floor(law_peak_threads(curve));
    return law_throughput(curve, below + 1) > law_throughput(curve, below) ? below + 1 : below;
}

double law_squared_error(law curve, const measurements *measured)
{
    double sum = 0;
    for (size_t i = 0; i < measured->count; i++) {
        measurement point = measured->points[i];
        double miss = law_throughput(curve, point.threads) - point.throughput;
        sum += miss * miss;
    }
    return sum;
}

double law_explained(law curve, const measurements *measured)
{
    law level = {.contention = 1};
    for (size_t i = 0; i < measured->count; i++)
        level.throughput_1 += measured->points[i].throughput / (double)measured->count;
    /* Level points have no variance to explain but that of rounding. */
    double rounding = 1e-18 * level.throughput_1 * level.throughput_1;
    return 1 - law_squared_error(curve, measured) / (law_squared_error(level, measured) + rounding);
}

static double most_measured(const scaling *fit)
{
    return fit->measured.points[fit->measured.count - 1].threads;
}

double scaling_reach(const scaling *fit)
{
    double peak = law_peak_threads(fit->universal);
    double last = most_measured(fit);
    return peak < 2 * last ? fmax(last, ceil(1.2 * peak)) : last;
}

static sentence tell_best(law curve)
{
    double best = law_best_threads(curve);
    if (!isnan(best))
        return sentence_of("%s, for a throughput of %s. With more, it falls.",
                           with_noun(format_rounded(best), "thread").text,
                           format_rounded(law_throughput(curve, best)).text);
    if (curve.contention == 0)
        return sentence_of("There is no peak: throughput grows in step with the threads.");
    if (curve.contention == 1)
        return sentence_of("There is no peak: more threads make no difference.");
    return sentence_of("There is no peak: throughput rises towards %s, and is at 90%% of that with "
                       "%s threads.",
                       format_rounded(curve.throughput_1 / curve.contention).text,
                       format_rounded(ceil(9 * (1 - curve.contention) / curve.contention)).text);
}

static sentence tell_universal(const scaling *fit)
{
    law curve = fit->universal;
    return sentence_of("Contention (taking turns) %.4g, coherency (keeping each other up to date) "
                       "%.4g, throughput of one thread %s. R squared is %.3f.",
                       curve.contention, curve.coherency, format_rounded(curve.throughput_1).text,
                       law_explained(curve, &fit->measured));
}

static sentence tell_amdahl(const scaling *fit)
{
    law curve = fit->amdahl;
    sentence story = sentence_of("%s of the work is serial", format_percent(curve.contention).text);
    if (curve.contention > 0)
        sentence_add(&story, ", which caps the speed-up at %s",
                     format_rounded(1 / curve.contention).text);
    sentence_add(&story, ". R squared is %.3f.", law_explained(curve, &fit->measured));
    return story;
}

/* How far points lie from the mean of those with the same threads, as a share of their size. */
static double scatter_of(const measurements *measured)
{
    const measurement *point = measured->points, *end = point + measured->count;
    double deviations = 0, all_squares = 0;
    while (point < end) {
        double count = 0, sum = 0, squares = 0;
        for (double threads = point->threads; point < end && point->threads == threads; point++) {
            count++;
            sum += point->throughput;
            squares += point->throughput * point->throughput;
        }
        deviations += squares - sum * sum / count;
        all_squares += squares;
    }
    return sqrt(fmax(0, deviations) / all_squares);
}

static sentence tell_note(const scaling *fit)
{
    if (scatter_of(&fit->measured) > WIDE_SCATTER)
        return sentence_of("Several series seem to share the file: points with the same threads "
                           "lie far apart. One curve fits none of them, so fit each on its own. If "
                           "they are repeats of one run, make each longer.");
    if (law_explained(fit->universal, &fit->measured) < GOOD_FIT)
        return sentence_of(
            "The law fits these points poorly, so do not rely on it. Measure again "
            "on a quiet machine, and check that the values are throughputs of one series.");
    if (law_best_threads(fit->universal) <= fit->measured.points[0].threads)
        return sentence_of("Throughput falls from the first point on. Check that the values are "
                           "the work of all threads in a unit of time, and not times.");
    if (law_best_threads(fit->universal) > most_measured(fit))
        return sentence_of("The peak lies beyond the %s threads that were measured, so it is a "
                           "guess. Measure with more.",
                           format_rounded(most_measured(fit)).text);
    return (sentence){""};
}

scaling_story story_of_scaling(const scaling *fit)
{
    return (scaling_story){.best = tell_best(fit->universal),
                           .universal = tell_universal(fit),
                           .amdahl = tell_amdahl(fit),
                           .note = tell_note(fit)};
}
