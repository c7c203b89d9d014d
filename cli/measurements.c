#include "cli/measurements.h"

#include <math.h>
#include <string.h>

static const char *cell_at(const layout *found, size_t row, role wanted)
{
    return row_cell(&found->rows[row], found->columns[wanted]);
}

/* How many rows, from the first, can be read with that mark. */
static size_t readable_rows(const layout *found, role wanted, char mark)
{
    size_t row = 0;
    while (row < found->count && !isnan(cell_number(cell_at(found, row, wanted), mark)))
        row++;
    return row;
}

/* A column has one mark throughout, so one value such as 64,9 settles another such as 1,652.
 * Only tabs and semicolons come from spreadsheets that may put a point between thousands. */
static bool find_mark(const layout *found, role wanted, char separator, char *mark, sentence *error)
{
    size_t with_point = readable_rows(found, wanted, '.');
    size_t with_comma = readable_rows(found, wanted, ',');
    *mark = with_comma > with_point ? ',' : '.';
    if (with_point < found->count || with_comma < found->count)
        return true;
    for (size_t row = 0; row < found->count; row++) {
        const char *cell = cell_at(found, row, wanted);
        if (strpbrk(cell, strchr(", |", separator) ? "," : ",."))
            return fail(error,
                        "line %zu: %s could be thousands or a fraction; give the decimal mark with "
                        "--decimal point or --decimal comma",
                        found->rows[row].line, format_quoted(cell).text);
    }
    return true;
}

static bool read_value(const layout *found, size_t row, role wanted, char mark, double *value,
                       sentence *error)
{
    const char *cell = cell_at(found, row, wanted);
    bool is_threads = wanted == ROLE_THREADS;
    const char *need = NULL;
    *value = cell_number(cell, mark);
    if (isnan(cell_number(cell, 0)))
        need = "a number";
    else if (isnan(*value))
        need = mark == '.' ? "written with a decimal point" : "written with a decimal comma";
    else if (is_threads &&
             (*value < 1 || *value > MOST_MEASURED_THREADS || *value != floor(*value)))
        need = "a whole number from 1 to 10,000,000";
    else if (*value < 0 || *value > MOST_THROUGHPUT)
        need = "from 0 to 1e18";
    return !need || fail(error, "line %zu: the %s in %s must be %s, not %s", found->rows[row].line,
                         is_threads ? "threads" : "throughput", layout_describe(found, wanted).text,
                         need, *cell ? format_quoted(cell).text : "empty");
}

static bool read_points(measurements *measured, const layout *found, char separator,
                        char given_mark, sentence *error)
{
    if (found->count > MOST_MEASUREMENTS)
        return fail(error, "there are %s, and the limit is %s",
                    format_amount(found->count, "row").text, format_count(MOST_MEASUREMENTS).text);
    char marks[ROLE_COUNT] = {given_mark, given_mark};
    for (role each = 0; !given_mark && each < ROLE_COUNT; each++) {
        if (!find_mark(found, each, separator, &marks[each], error))
            return false;
    }
    measured->count = found->count;
    for (size_t row = 0; row < found->count; row++) {
        measurement *point = &measured->points[row];
        if (!read_value(found, row, ROLE_THREADS, marks[ROLE_THREADS], &point->threads, error) ||
            !read_value(found, row, ROLE_THROUGHPUT, marks[ROLE_THROUGHPUT], &point->throughput,
                        error))
            return false;
    }
    return true;
}

bool measurements_read(measurements *measured, const table_source *file, sentence *origin,
                       sentence *error)
{
    table sheet;
    layout found;
    bool valid = table_read(&sheet, file->path, error) &&
                 layout_find(&found, &sheet, file->columns, error) &&
                 read_points(measured, &found, sheet.separator, file->decimal_mark, error);
    if (valid)
        *origin = sentence_of("%s on lines %zu to %zu: threads in %s, throughput in %s.",
                              format_amount(found.count, "point").text, found.rows->line,
                              found.rows[found.count - 1].line,
                              layout_describe(&found, ROLE_THREADS).text,
                              layout_describe(&found, ROLE_THROUGHPUT).text);
    table_free(&sheet);
    return valid;
}
