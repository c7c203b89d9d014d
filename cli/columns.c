#include "cli/columns.h"

#include "model/scaling.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN SIZE_MAX

#define STARTS(stems) "(^|[^a-z])(" stems ")"
#define WORDS(words) STARTS(words) "($|[^a-z])"

typedef enum {
    NAMES_THREADS,
    NAMES_THROUGHPUT,
    HINTS_THREADS,
    HINTS_THROUGHPUT,
    NAMES_SHARE,
    NAMES_OTHER_MEASURE,
    NAMES_TOTAL,
    PATTERN_COUNT
} pattern;

static const char *const patterns[PATTERN_COUNT] = {
    [NAMES_THREADS] = "thread",
    [NAMES_THROUGHPUT] = "throughput",
    [HINTS_THREADS] =
        "^n$|" STARTS("worker|processor|core|cpu|load|user|client|concurren|connection|pool"),
    [HINTS_THROUGHPUT] = "^x$|(/|per[ _])s(ec|$|[^a-z])|" STARTS("tput|ops|[tqr]ps|speed-?up"),
    [NAMES_SHARE] = "(/|per[ _])(op|thread|worker)",
    [NAMES_OTHER_MEASURE] = "%|µs|\\(s\\)|" WORDS("[mun]s") "|" STARTS(
        "(run)?time|latency|duration|elapsed|wall|p50|p99|[mun]?sec|milli|micros|nanos|usage|util"),
    [NAMES_TOTAL] = "^(grand )?(total|sum)s?:?$"};

static const char *const flags[ROLE_COUNT] = {"--threads-column", "--throughput-column"};

/* The patterns are constant, so only a want of memory could fail one. */
static bool matches(const char *name, pattern which)
{
    static regex_t compiled[PATTERN_COUNT];
    static bool is_compiled[PATTERN_COUNT];
    if (!is_compiled[which] &&
        regcomp(&compiled[which], patterns[which], REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        abort();
    is_compiled[which] = true;
    return regexec(&compiled[which], name, 0, NULL, 0) == 0;
}

/* How surely a name is that of the role: 2, 1 or 0. "cpu %" is not a count of threads, and
 * "ops/s per thread" has neither role. */
static int likeness(const char *name, role wanted)
{
    if (matches(name, NAMES_SHARE))
        return 0;
    if (wanted == ROLE_THROUGHPUT)
        return matches(name, NAMES_THROUGHPUT) ? 2 : matches(name, HINTS_THROUGHPUT);
    if (likeness(name, ROLE_THROUGHPUT) > 0 || matches(name, NAMES_OTHER_MEASURE))
        return 0;
    return matches(name, NAMES_THREADS) ? 2 : matches(name, HINTS_THREADS);
}

/* The column called `choice`, or with no choice the one most like the role. NO_COLUMN for a tie. */
static size_t column_named(const table_row *header, role wanted, const char *choice)
{
    size_t column = NO_COLUMN;
    int best = 0;
    for (size_t i = 0; header && i < header->width; i++) {
        const char *name = header->cells[i];
        int score = choice ? strcasecmp(name, choice) == 0 : likeness(name, wanted);
        if (score >= best)
            column = score > best ? i : NO_COLUMN;
        best = score > best ? score : best;
    }
    return column;
}

static bool has_two_numbers(const table_row *row)
{
    return !row->is_comment && row->numbers >= 2;
}

/* The row that names the most roles; of equals the last, since titles come first. One that names
 * both may follow a few rows of numbers. Prose splits at spaces too, so there a header must be as
 * wide as the numbers. */
static table_row *find_header(table *sheet, const char *const chosen[ROLE_COUNT])
{
    table_row *header = NULL, *end = sheet->rows + sheet->count;
    size_t width = 0, passed = 0;
    for (const table_row *row = sheet->rows; row < end; row++)
        width = has_two_numbers(row) ? row->width : width;
    int best = 0;
    for (table_row *row = sheet->rows; row < end && passed < FEWEST_SIZES; row++) {
        passed += has_two_numbers(row);
        bool may_be_prose = row->is_comment || sheet->separator == ' ';
        if (row->numbers > 0 || row->width < 2 || (may_be_prose && row->width != width))
            continue;
        int score = 0;
        for (role each = 0; each < ROLE_COUNT; each++)
            score += column_named(row, each, chosen[each]) != NO_COLUMN;
        if (passed == 0 ? score >= best : score == ROLE_COUNT && score > best) {
            header = row;
            best = score;
        }
    }
    return header;
}

/* A row with even one number is a measurement, good or bad, and so is a later "8x,470ops". */
static bool find_rows(layout *found, table *sheet, const char *const chosen[ROLE_COUNT],
                      sentence *error)
{
    table_row *header = find_header(sheet, chosen);
    *found = (layout){.header = header, .rows = header ? header + 1 : sheet->rows};
    for (const table_row *row = found->rows; row < sheet->rows + sheet->count; row++) {
        bool is_garbled = found->count > 0 && isdigit((unsigned char)*row->cells[0]);
        if (!row->is_comment && (row->numbers > 0 || is_garbled) &&
            !matches(row->cells[0], NAMES_TOTAL))
            found->rows[found->count++] = *row;
    }
    return found->count > 0 ||
           fail(error, sheet->count == 0 ? "the file is empty"
                                         : "there are no rows of numbers; each needs threads and "
                                           "throughput, with a comma, tab or space between them");
}

/* A separator too many or too few would shift a value into the wrong column. */
static bool check_widths(const layout *found, char separator, sentence *error)
{
    const table_row *end = found->rows + found->count, *shortest = found->rows;
    for (const table_row *row = found->rows; row < end; row++)
        shortest = row->count < shortest->count ? row : shortest;
    for (const table_row *row = found->rows; row < end; row++) {
        bool is_split = strchr(", ", separator) && row->count > shortest->count &&
                        row->numbers > shortest->numbers;
        const table_row *other = is_split ? shortest : found->header;
        if (is_split || (other && row->width > other->width))
            return fail(error, "line %zu has %zu values, but line %zu has %zu%s", row->line,
                        row->count, other->line, other->count,
                        separator == ',' ? "; a number with a comma in it needs quotation marks"
                                         : "");
    }
    return true;
}

/* A role that is chosen keeps its column, even if that is named like the other role. */
static bool find_named(layout *found, const char *const chosen[ROLE_COUNT], sentence *error)
{
    const table_row *top = found->header ? found->header : found->rows;
    size_t *columns = found->columns;
    for (role each = 0; each < ROLE_COUNT; each++) {
        double number = chosen[each] ? cell_number(chosen[each], '.') : 0;
        bool is_numbered = number >= 1 && number <= (double)top->count && number == floor(number);
        columns[each] =
            is_numbered ? (size_t)number - 1 : column_named(found->header, each, chosen[each]);
        if (chosen[each] && columns[each] == NO_COLUMN)
            return fail(error, "line %zu has no column %s; give a name, or a number from 1 to %zu",
                        top->line, format_quoted(chosen[each]).text, top->count);
    }
    if (columns[ROLE_THREADS] != columns[ROLE_THROUGHPUT])
        return true;
    columns[chosen[ROLE_THREADS] ? ROLE_THROUGHPUT : ROLE_THREADS] = NO_COLUMN;
    return !chosen[ROLE_THREADS] || !chosen[ROLE_THROUGHPUT] ||
           fail(error, "threads and throughput cannot be the same column");
}

/* The largest value of a column, or NaN if one of them cannot be a count of threads. */
static double largest_count(const layout *found, size_t column)
{
    double largest = 0;
    for (size_t i = 0; i < found->count; i++) {
        double value = cell_number(row_cell(&found->rows[i], column), 0);
        if (value < 1 || value > floor(value))
            return (double)NAN;
        largest = fmax(largest, value);
    }
    return largest;
}

/* Roles that no name settles go to the other columns of numbers, if those are just enough. Threads
 * come first, unless the values say otherwise. */
static bool find_unnamed(layout *found, sentence *error)
{
    size_t *columns = found->columns, spares[ROLE_COUNT + 1] = {0}, count = 0;
    role first = columns[ROLE_THREADS] == NO_COLUMN ? ROLE_THREADS : ROLE_THROUGHPUT;
    size_t wanted = columns[ROLE_THREADS] == columns[ROLE_THROUGHPUT] ? 2 : 1;
    if (columns[first] != NO_COLUMN)
        return true;
    const table_row *row = found->rows;
    for (const table_row *other = row; other < found->rows + found->count; other++)
        row = other->numbers > row->numbers ? other : row;
    for (size_t i = 0; i < row->count && count <= wanted; i++) {
        if (i != columns[1 - first] && !isnan(cell_number(row->cells[i], 0)))
            spares[count++] = i;
    }
    if (count < wanted)
        return fail(error, "line %zu needs two numbers: threads and throughput", row->line);
    double left = largest_count(found, spares[0]), right = largest_count(found, spares[wanted - 1]);
    if (count > wanted || left > right)
        return fail(error, "line %zu%s; choose with %s%s", row->line,
                    count > wanted ? " has numbers in several columns, as if of several series"
                                   : ": either column could be the threads",
                    flags[first], wanted == 2 ? " and --throughput-column" : "");
    bool is_swapped = isnan(left) && !isnan(right);
    columns[first] = spares[is_swapped];
    if (wanted == 2)
        columns[ROLE_THROUGHPUT] = spares[!is_swapped];
    return true;
}

static bool check_not_time(const layout *found, sentence *error)
{
    const char *name = row_cell(found->header, found->columns[ROLE_THROUGHPUT]);
    return likeness(name, ROLE_THROUGHPUT) > 0 ||
           !(matches(name, NAMES_OTHER_MEASURE) || matches(name, NAMES_SHARE)) ||
           fail(error,
                "line %zu: %s does not look like a throughput, which is the work of all threads "
                "in a unit of time; if it is one, choose it with --throughput-column",
                found->header->line, format_quoted(name).text);
}

bool layout_find(layout *found, table *sheet, const char *const chosen[ROLE_COUNT], sentence *error)
{
    return find_rows(found, sheet, chosen, error) && check_widths(found, sheet->separator, error) &&
           find_named(found, chosen, error) && find_unnamed(found, error) &&
           (chosen[ROLE_THROUGHPUT] || !found->header || check_not_time(found, error));
}

sentence layout_describe(const layout *found, role wanted)
{
    size_t column = found->columns[wanted];
    sentence text = sentence_of("column %zu", column + 1);
    if (found->header)
        sentence_add(&text, " (%s)", format_quoted(row_cell(found->header, column)).text);
    return text;
}
