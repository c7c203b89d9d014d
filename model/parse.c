#include "model/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    LONGEST_NUMBER = 400
};

/* The length of the space that `text` starts with, or 0. Typeset numbers have the last two. */
static size_t space_at(const char *text)
{
    static const char *const spaces[] = {" ", "\u00A0", "\u202F"};
    for (size_t i = 0; i < LENGTH_OF(spaces); i++) {
        if (strncmp(text, spaces[i], strlen(spaces[i])) == 0)
            return strlen(spaces[i]);
    }
    return 0;
}

static const char *skip_spaces(const char *text)
{
    while (space_at(text) > 0)
        text += space_at(text);
    return text;
}

/* The length of the mark that `text` starts with, if exactly three digits follow it; or 0. */
static size_t thousands_mark_at(const char *text, char decimal_mark)
{
    size_t length =
        *text == (decimal_mark == '.' ? ',' : '.') || *text == '\'' ? 1 : space_at(text);
    return strspn(&text[length], DIGITS) == 3 ? length : 0;
}

const char *read_number(const char *text, char decimal_mark, double *number)
{
    char plain[LONGEST_NUMBER + 1];
    text = skip_spaces(text);
    if (strlen(text) > LONGEST_NUMBER)
        return NULL;
    size_t whole = strspn(text, DIGITS);
    bool may_be_grouped = whole >= 1 && whole <= 3 && *text != '0';
    memcpy(plain, text, whole);
    for (text += whole; may_be_grouped && thousands_mark_at(text, decimal_mark) > 0; text += 3) {
        text += thousands_mark_at(text, decimal_mark);
        memcpy(&plain[whole], text, 3);
        whole += 3;
    }
    /* strtod sees no letter but an exponent's, since it would take "inf" and "0x10" too. */
    size_t rest = strspn(text, decimal_mark == '.' ? DIGITS "eE+-." : DIGITS "eE+-,");
    for (size_t i = 0; i < rest; i++)
        plain[whole + i] = (char)(text[i] == decimal_mark ? '.' : text[i]);
    plain[whole + rest] = '\0';
    char *end = NULL;
    *number = strtod(plain, &end);
    return end > plain ? skip_spaces(text + (end - &plain[whole])) : NULL;
}

bool parse_number(const char *name, const char *text, double least, double most, double *number,
                  sentence *error)
{
    double value = 0;
    const char *rest = read_number(text, '.', &value);
    if (!rest || *rest)
        return fail(error, "%s must be a number, not %s%s", name, format_quoted(text).text,
                    rest && *rest == ',' ? "; write a fraction with a point" : "");
    if (value < least || value > most)
        return fail(error, "%s must be at %s %s, not %s", name, value < least ? "least" : "most",
                    format_number(value < least ? least : most).text, format_quoted(text).text);
    *number = value;
    return true;
}

bool parse_count(const char *name, const char *text, uint64_t least, uint64_t most, uint64_t *count,
                 sentence *error)
{
    double value = 0;
    if (!parse_number(name, text, (double)least, (double)most, &value, error))
        return false;
    if (value != floor(value))
        return fail(error, "%s must be a whole number, not %s", name, format_quoted(text).text);
    *count = (uint64_t)value;
    return true;
}

static bool is_symbol(const char *text, const char *symbol)
{
    return strncmp(text, symbol, strlen(symbol)) == 0 && !*skip_spaces(text + strlen(symbol));
}

bool parse_share(const char *name, const char *text, double *share, sentence *error)
{
    double part = 0;
    const char *rest = read_number(text, '.', &part);
    double whole = !rest ? 0 : is_symbol(rest, "%") ? 100 : !*rest;
    if (part <= 0 || part >= whole)
        return fail(error, "%s must be above 0 and below 100%%, as in 75%% or 0.75, not %s", name,
                    format_quoted(text).text);
    *share = part / whole;
    return true;
}

/* 0 if there is no such unit. */
static int64_t length_of_unit(const char *text)
{
    /* The micro sign and the Greek letter look alike. */
    static const struct {
        const char *symbol;
        int64_t length;
    } units[] = {{"ns", 1},
                 {"us", BOBBIN_US(1)},
                 {"\u00B5s", BOBBIN_US(1)},
                 {"\u03BCs", BOBBIN_US(1)},
                 {"ms", BOBBIN_MS(1)},
                 {"s", BOBBIN_SEC(1)},
                 {"m", BOBBIN_SEC(60)},
                 {"min", BOBBIN_SEC(60)},
                 {"h", BOBBIN_SEC(3600)}};
    for (size_t i = 0; i < LENGTH_OF(units); i++) {
        if (is_symbol(text, units[i].symbol))
            return units[i].length;
    }
    return 0;
}

/* `style` is NULL where there are no ticks. */
static bool parse_time(const char *name, const char *text, int64_t *time, time_style *style,
                       sentence *error)
{
    double value = 0;
    const char *unit = read_number(text, '.', &value);
    bool is_bare =
        unit && (!*unit || (style && (is_symbol(unit, "tick") || is_symbol(unit, "ticks"))));
    int64_t length = is_bare ? TICK : unit ? length_of_unit(unit) : 0;
    word quoted = format_quoted(text);
    if (length == 0)
        return fail(error, "%s must be a time such as %s250us, 10ms or 1.5s, not %s", name,
                    style ? "4 ticks, " : "", quoted.text);
    double nanoseconds = value * (double)length;
    if (nanoseconds < 0)
        return fail(error, "%s must not be negative, as %s is", name, quoted.text);
    if (nanoseconds > 0 && nanoseconds < 0.5)
        return fail(error, "%s must be 0 or at least 1ns, not %s", name, quoted.text);
    if (nanoseconds > (double)LONGEST_DURATION)
        return fail(error, "%s must be at most %s %sseconds, not %s", name,
                    format_count(LONGEST_DURATION / TICK).text, style ? "ticks or " : "",
                    quoted.text);
    *time = llround(nanoseconds);
    if (style && !is_bare)
        *style = IN_UNITS;
    return true;
}

bool parse_duration(const char *name, const char *text, int64_t *time, sentence *error)
{
    return parse_time(name, text, time, NULL, error);
}

bool parse_ticks(const char *name, const char *text, int64_t *time, time_style *style,
                 sentence *error)
{
    return parse_time(name, text, time, style, error);
}

static bool spells(const char *text, const char *choice)
{
    for (; *choice; text++, choice++) {
        if ((*text == '_' ? '-' : tolower((unsigned char)*text)) != *choice)
            return false;
    }
    return *text == '\0';
}

bool parse_choice(const char *name, const char *text, const char *const *choices, unsigned *index,
                  sentence *error)
{
    for (unsigned i = 0; choices[i]; i++) {
        if (spells(text, choices[i])) {
            *index = i;
            return true;
        }
    }
    return fail(error, "%s must be %s, not %s", name, format_choices(choices).text,
                format_quoted(text).text);
}
