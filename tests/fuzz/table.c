/* A table is refused with a reason, or gives points within the limits and a law that is too. */
#include "fuzz.h"

#include "cli/least_squares.h"
#include "cli/measurements.h"

#include <math.h>

static bool is_lawful(law curve)
{
    return isfinite(curve.throughput_1) && curve.throughput_1 >= 0 && curve.contention >= 0 &&
           curve.contention <= 1 && isfinite(curve.coherency) && curve.coherency >= 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static scaling fit;
    sentence origin;
    sentence error = {""};
    if (!measurements_read(&fit.measured, &(table_source){.path = file_of(data, size)}, &origin,
                           &error) ||
        !fit_laws(&fit, &error)) {
        REQUIRE(error.text[0]);
        return 0;
    }
    for (size_t i = 0; i < fit.measured.count; i++) {
        measurement point = fit.measured.points[i];
        REQUIRE(point.threads >= 1 && point.threads <= MOST_MEASURED_THREADS);
        REQUIRE(point.throughput >= 0 && point.throughput <= MOST_THROUGHPUT);
    }
    REQUIRE(is_lawful(fit.universal) && is_lawful(fit.amdahl));
    REQUIRE(story_of_scaling(&fit).best.text[0]);
    return 0;
}
