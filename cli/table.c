#include "cli/table.h"

#include "model/parse.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 1000000
};

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    table *sheet;
    table_row row;
    char *free_text;
} builder;

const char *row_cell(const table_row *row, size_t column)
{
    return column < row->count ? row->cells[column] : "";
}

double cell_number(const char *cell, char decimal_mark)
{
    if (!decimal_mark)
        return fmin(cell_number(cell, '.'), cell_number(cell, ','));
    double number = 0;
    const char *rest = read_number(cell, decimal_mark, &number);
    return rest && !*rest ? number : (double)NAN;
}

/* Markdown's bold, italics and code put the same mark at each end. */
static char *without_emphasis(char *cell, size_t length)
{
    for (; length > 2 && strchr("*_`", *cell) && cell[length - 1] == *cell; length -= 2, cell++)
        cell[length - 1] = '\0';
    return cell;
}

static void add_cell(void *text, size_t length, void *context)
{
    builder *build = context;
    table_row *row = &build->row;
    if (length == 0 && build->sheet->separator == ' ')
        return;
    char *cell = memcpy(build->free_text, text, length + 1);
    build->free_text += length + 1;
    if (build->sheet->separator == '|')
        cell = without_emphasis(cell, length);
    row->cells[row->count++] = cell;
    row->width = strspn(text, "-=:+") < length ? row->count : row->width;
    row->numbers += isnan(cell_number(cell, 0)) ? 0 : 1;
}

static void end_row(int ending, void *context)
{
    (void)ending;
    builder *build = context;
    if (build->row.width > 0)
        build->sheet->rows[build->sheet->count++] = build->row;
    build->row = (table_row){.cells = build->row.cells + build->row.count};
}

/* Skips what opens a comment or a row of Markdown. */
static const char *begin_row(table_row *row, size_t line, const char *text)
{
    const char *first = text + strspn(text, " \t");
    row->line = line;
    row->is_comment = *first == '#';
    return row->is_comment ? first + strspn(first, "#") : *first == '|' ? first + 1 : text;
}

/* libcsv knows nothing of lines, comments or blanks, so it is fed a byte at a time. */
static bool split(table *sheet, const char *text, char separator, sentence *error)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    sheet->separator = separator;
    sheet->count = 0;
    builder build = {.sheet = sheet, .row = {.cells = sheet->cells}, .free_text = sheet->text};
    bool valid = true;
    for (size_t line = 1; valid && *text; text += *text != '\0') {
        if (build.row.line == 0)
            text = begin_row(&build.row, line, text);
        if (separator == ' ' && (strncmp(text, " #", 2) == 0 || strncmp(text, "\t#", 2) == 0))
            text += strcspn(text, "\r\n");
        const char *byte = separator == ' ' && *text == '\t' ? " " : text;
        if (*byte && !(build.row.is_comment && *byte == '"'))
            valid = csv_parse(&parser, byte, 1, add_cell, end_row, &build) == 1;
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    }
    valid = valid && csv_fini(&parser, add_cell, end_row, &build) == 0;
    int cause = csv_error(&parser);
    csv_free(&parser);
    return valid || fail(error, "line %zu: %s", build.row.line,
                         cause == CSV_EPARSE ? "a quotation mark is not closed, or is out of place"
                                             : csv_strerror(cause));
}

/* "2 188,5" is two numbers with a space between them, and not 2,188 and 5. */
static bool speaks_for(const table_row *row, char separator)
{
    return !row->is_comment && row->numbers >= 2 &&
           !(separator == ',' && strchr(row->cells[0], ' ') && cell_number(row->cells[0], 0) > 0);
}

static char likeliest_separator(table *sheet, const char *text)
{
    char best = ',';
    size_t most = 0;
    /* Commas and spaces are also found in numbers and in prose, so they must win clearly. */
    for (const char *separator = "\t;|, "; *separator; separator++) {
        sentence ignored;
        split(sheet, text, *separator, &ignored);
        size_t score = 0;
        for (size_t i = 0; i < sheet->count; i++)
            score += speaks_for(&sheet->rows[i], *separator);
        if (score > 2 * most) {
            most = score;
            best = *separator;
        }
    }
    return best;
}

/* `text` has room for MOST_BYTES and two more, and is zeroed. */
static bool read_text(char *text, const char *path, sentence *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    size_t size = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;
    bool was_read = file && !ferror(file);
    if ((file && fclose(file) != 0) || !was_read)
        return fail(error, "cannot read %s: %s", format_path(path).text, strerror(errno));
    if (size > MOST_BYTES)
        return fail(error, "the file is larger than the limit of 1 MB");
    return strlen(text) == size ||
           fail(error, "the file is a workbook, UTF-16 or not text; save it as CSV in UTF-8");
}

static bool parse(table *sheet, const char *text, sentence *error)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    /* Each cell but the last takes a byte or more of the file. */
    size_t most = strlen(text) + 1;
    sheet->rows = malloc(most * sizeof *sheet->rows);
    sheet->cells = malloc(most * sizeof *sheet->cells);
    sheet->text = malloc(most);
    if (!sheet->rows || !sheet->cells || !sheet->text)
        return fail(error, "there is no memory for the table");
    return split(sheet, text, likeliest_separator(sheet, text), error);
}

bool table_read(table *sheet, const char *path, sentence *error)
{
    *sheet = (table){0};
    char *text = calloc(MOST_BYTES + 2, 1);
    if (!text)
        return fail(error, "there is no memory to read the file");
    bool valid = read_text(text, path, error) && parse(sheet, text, error);
    free(text);
    return valid;
}

void table_free(table *sheet)
{
    free(sheet->rows);
    free(sheet->cells);
    free(sheet->text);
}
