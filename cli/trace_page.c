#include "cli/trace_page.h"

#include "cli/tuning.h"

/* One flat array of whole numbers is what a browser parses fastest. */
static void put_runs(json *out, const recording *past)
{
    int64_t previous = 0;
    json_open_array(out, "runs");
    for (size_t i = 0; i < past->count; i++) {
        const recorded *entry = &past->entries[i];
        if (!recorded_is_span(entry))
            continue;
        json_integer(out, NULL, entry->at - previous);
        json_integer(out, NULL, entry->duration);
        json_integer(out, NULL, entry->kind == RECORDED_RUN ? entry->wait : UNKNOWN_WAIT);
        json_integer(out, NULL, entry->lane);
        json_integer(out, NULL, entry->name);
        previous = entry->at;
    }
    json_close_array(out);
}

/* They were in the queue too, until they were discarded, expired or cancelled. */
static void put_drops(json *out, const recording *past)
{
    json_open_array(out, "drops");
    for (size_t i = 0; i < past->count; i++) {
        const recorded *entry = &past->entries[i];
        if ((entry->kind == RECORDED_LOSS || entry->kind == RECORDED_UNWANTED) && entry->wait > 0) {
            json_integer(out, NULL, recorded_arrival(entry));
            json_integer(out, NULL, entry->at);
        }
    }
    json_close_array(out);
}

/* The recorded pool, to plot beside the others. A trace does not measure these as a replay does. */
static void put_replay(json *out, const tuning *result)
{
    json_open_object(out, "as_recorded");
    json_count(out, "threads", result->recorded.workers);
    json_number(out, "utilization", result->as_recorded.utilization);
    json_number(out, "mean_response_s", result->as_recorded.mean_response_s);
    json_close_object(out);
}

bool trace_page_append(FILE *page, const recording *past, const tuning *result, sentence *error)
{
    json *out = json_start_in_html(page, error);
    if (!out)
        return false;
    (void)fputs("<script type=\"application/json\" id=\"trace\">", page);
    json_open_object(out, NULL);
    put_tuning(out, past, result);
    put_replay(out, result);
    json_open_array(out, "names");
    for (size_t i = 0; i < past->name_count; i++)
        json_string(out, NULL, past->names[i]);
    json_close_array(out);
    put_runs(out, past);
    put_drops(out, past);
    json_close_object(out);
    json_finish(out);
    (void)fputs("</script>\n", page);
    return true;
}
