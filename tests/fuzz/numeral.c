/* A cell of a spreadsheet reads the same with its marks swapped. */
#include "fuzz.h"

#include "cli/table.h"

#include <math.h>

static void swap_marks(char *text)
{
    while ((text = strpbrk(text, ".,"))) {
        *text = *text == '.' ? ',' : '.';
        text++;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_of(data, size);
    double with_point = cell_number(text, '.');
    swap_marks(text);
    double with_comma = cell_number(text, ',');
    REQUIRE(isnan(with_point) ? isnan(with_comma) : with_point == with_comma);
    free(text);
    return 0;
}
