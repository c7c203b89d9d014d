#include "cli/numeral.h"

#include "model/parse.h"

#include <math.h>

bool read_numeral(const char *text, char decimal_mark, double *number)
{
    const char *rest = read_number(text, decimal_mark, number);
    return rest && !*rest && isfinite(*number);
}

bool is_numeral(const char *text)
{
    double ignored = 0;
    return read_numeral(text, '.', &ignored) || read_numeral(text, ',', &ignored);
}
