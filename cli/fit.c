/* bobbin fit: how throughput scales with threads, from measurements. */
#include "cli/commands.h"
#include "cli/fit_plot.h"
#include "cli/json.h"
#include "cli/least_squares.h"
#include "cli/measurements.h"
#include "cli/page_file.h"
#include "cli/terminal.h"

#include <stdlib.h>

static void print_answer(const scaling *fit, const char *origin)
{
    scaling_story story = story_of_scaling(fit);
    print_heading("Fit");
    print_fact("Read", origin);
    print_fact("Best", story.best.text);
    print_fact("USL", story.universal.text);
    print_fact("Amdahl", story.amdahl.text);
    print_fact_if_any("Note", story.note.text);
    print_fit_plot(fit);
}

static void put_law(json *out, law curve, const measurements *measured)
{
    json_number(out, "contention", curve.contention);
    json_number(out, "throughput_1", curve.throughput_1);
    json_number(out, "r_squared", law_explained(curve, measured));
}

static bool print_as_json(const scaling *fit, sentence *error)
{
    json *out = json_start(error);
    if (!out)
        return false;
    double peak = law_peak_threads(fit->universal);
    json_open_object(out, NULL);
    json_count(out, "points", fit->measured.count);
    put_law(out, fit->universal, &fit->measured);
    json_number(out, "coherency", fit->universal.coherency);
    json_number(out, "peak_threads", peak);
    json_number(out, "peak_throughput", law_throughput(fit->universal, peak));
    json_number(out, "best_threads", law_best_threads(fit->universal));
    json_open_object(out, "amdahl");
    put_law(out, fit->amdahl, &fit->measured);
    json_number(out, "most_speedup", 1 / fit->amdahl.contention);
    json_close_object(out);
    sentence note = story_of_scaling(fit).note;
    if (note.text[0])
        json_string(out, "note", note.text);
    json_close_object(out);
    json_finish(out);
    return true;
}

/* The page gets the fit as a link's settings, and nothing of the file but its numbers.
 * web/script/sizing/fit.ts is the other side. */
static bool write_page(const scaling *fit, const char *path, sentence *error)
{
    FILE *page = page_file_open(path, error);
    if (!page)
        return false;
    fputs("<script id=\"fit\" type=\"text/plain\">", page);
    fprintf(page, "usl=%.12g,%.12g,%.12g&amdahl=%.12g,%.12g", fit->universal.throughput_1,
            fit->universal.contention, fit->universal.coherency, fit->amdahl.throughput_1,
            fit->amdahl.contention);
    for (size_t i = 0; i < fit->measured.count; i++)
        fprintf(page, "%s%.0f:%.12g", i == 0 ? "&points=" : ",", fit->measured.points[i].threads,
                fit->measured.points[i].throughput);
    fputs("</script>\n", page);
    return page_file_close(page, path, error);
}

static bool choose_source(table_source *file, const arguments *given, sentence *error)
{
    static const char *const marks[] = {"point", "comma", NULL};
    const char *decimal = arguments_get(given, "decimal");
    const char *output = arguments_get(given, "output");
    *file =
        (table_source){.path = given->operand,
                       .columns = {[ROLE_THREADS] = arguments_get(given, "threads-column"),
                                   [ROLE_THROUGHPUT] = arguments_get(given, "throughput-column")}};
    if (!file->path)
        return fail(error, "name a table of threads and throughput; see bobbin fit --help");
    if (output && are_one_file(file->path, output))
        return fail(error, "the page would overwrite the measurements; give -o another name");
    unsigned mark = 0;
    if (decimal && !parse_choice("decimal", decimal, marks, &mark, error))
        return false;
    if (decimal)
        file->decimal_mark = ".,"[mark];
    return true;
}

static bool fit_and_show(scaling *fit, const arguments *given, sentence *error)
{
    const char *output = arguments_get(given, "output");
    table_source file;
    sentence origin;
    if (!choose_source(&file, given, error) ||
        !measurements_read(&fit->measured, &file, &origin, error) || !fit_laws(fit, error) ||
        (output && !write_page(fit, output, error)))
        return false;
    if (arguments_get(given, "json"))
        return print_as_json(fit, error);
    print_answer(fit, origin.text);
    if (output) {
        printf("\nWrote ");
        print_plain(stdout, output);
        printf(". Open it in a browser.\n");
    }
    return true;
}

static bool run_fit(const arguments *given, sentence *error)
{
    scaling *fit = malloc(sizeof *fit);
    bool succeeded =
        fit ? fit_and_show(fit, given, error) : fail(error, "there is no memory for the points");
    free(fit);
    return succeeded;
}

static const option fit_options[] = {
    {"output", "FILE", "also write a page with the plot", 'o'},
    {"threads-column", "COLUMN", "its name, or its number from 1, if it is not clear", 0},
    {"throughput-column", "COLUMN", "likewise", 0},
    {"decimal", "MARK", "point or comma, if it is not clear", 0},
    {0},
};

const command fit_command = {
    .syntax = {.name = "fit",
               .operand = "FILE",
               .summary = "Find the best thread count from measured throughput",
               .examples =
                   "  bobbin fit runs.csv -o runs.html\n"
                   "  printf 'threads,throughput\\n1,100\\n2,188\\n4,327\\n8,471\\n16,496\\n'"
                   " | bobbin fit -\n",
               .options = fit_options},
    .run = run_fit};
