/* A trace is refused with a reason, or is tuned to a pool within the limits. */
#include "fuzz.h"

#include "cli/trace_reader.h"
#include "model/tune.h"

#include <math.h>

static void check_advice(const recording *past, const tuning *result)
{
    sentence notes[MOST_TUNING_NOTES];
    REQUIRE(story_of_recording(past, result).text[0] && story_of_advice(result).text[0]);
    REQUIRE(story_of_notes(past, result, notes) <= MOST_TUNING_NOTES);
    REQUIRE(result->by_name.has_hold_up == (story_of_hold_up(past, result).text[0] != '\0'));
    if (result->withheld)
        return;
    REQUIRE(result->advised.threads >= 1 && result->advised.threads <= MOST_TUNED_THREADS);
    REQUIRE(isfinite(result->advised.figures.mean_wait_s));
    REQUIRE(result->trial_count >= 1 && result->trial_count <= MOST_TRIALS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    recording past;
    tuning result;
    sentence error = {""};
    if (trace_read(file_of(data, size), &past, &error) &&
        tune(&past, (tuning_goal){.cpus = past.cpus, .p99_wait = NO_TARGET}, &result, &error))
        check_advice(&past, &result);
    else
        REQUIRE(error.text[0]);
    recording_free(&past);
    return 0;
}
