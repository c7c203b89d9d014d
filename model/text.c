#include "model/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Appends a variadic function's arguments to a word or a sentence. */
#define APPEND_ARGUMENTS(buffer, format)                                            \
    do {                                                                            \
        size_t used = strlen(buffer);                                               \
        va_list arguments;                                                          \
        va_start(arguments, format);                                                \
        (void)vsnprintf(&(buffer)[used], sizeof(buffer) - used, format, arguments); \
        va_end(arguments);                                                          \
    } while (0)

typedef struct {
    const char *symbol;
    int64_t length;
} unit;

/* Shortest first. */
static const unit units[] = {
    {"ns", 1}, {"us", BOBBIN_US(1)}, {"ms", BOBBIN_MS(1)}, {"s", BOBBIN_SEC(1)}};

word word_of(const char *format, ...)
{
    word result = {""};
    APPEND_ARGUMENTS(result.text, format);
    return result;
}

sentence sentence_of(const char *format, ...)
{
    sentence result = {""};
    APPEND_ARGUMENTS(result.text, format);
    return result;
}

void sentence_add(sentence *start, const char *format, ...)
{
    APPEND_ARGUMENTS(start->text, format);
}

bool fail(sentence *error, const char *format, ...)
{
    error->text[0] = '\0';
    APPEND_ARGUMENTS(error->text, format);
    return false;
}

word format_count(uint64_t count)
{
    if (count < 1000)
        return word_of("%" PRIu64, count);
    return word_of("%s,%03" PRIu64, format_count(count / 1000).text, count % 1000);
}

word format_number(double number)
{
    bool is_count = number == floor(number) && number >= 0 && number < 0x1p63;
    return is_count ? format_count((uint64_t)number) : word_of("%g", number);
}

word format_rounded(double number)
{
    return number >= 100 && number < 1e15 ? format_number(round(number)) : word_of("%.3g", number);
}

/* A small share must not read as none, nor a large one as all. */
word format_percent(double share)
{
    if (share > 0.999 && share < 1)
        return word_of("over 99.9%%");
    if (share > 0 && share < 1e-5)
        return word_of("under 0.001%%");
    return word_of("%s%%", format_rounded(100 * share).text);
}

word with_noun(word number, const char *noun)
{
    return word_of("%s %s%s", number.text, noun, strcmp(number.text, "1") == 0 ? "" : "s");
}

word format_amount(uint64_t count, const char *noun)
{
    return with_noun(format_count(count), noun);
}

static unit unit_for(int64_t time, time_style style)
{
    if (style == IN_TICKS)
        return (unit){"", TICK};
    const unit *fitting = units;
    while (fitting->length < BOBBIN_SEC(1) && (time == 0 || time >= fitting[1].length))
        fitting++;
    return *fitting;
}

static word format_in(unit measure, int64_t time, int most_decimals)
{
    word digits = word_of("%.*f", most_decimals, (double)time / (double)measure.length);
    int length = (int)strlen(digits.text);
    if (most_decimals > 0) {
        while (digits.text[length - 1] == '0')
            length--;
        length -= digits.text[length - 1] == '.';
    }
    return word_of("%.*s%s", length, digits.text, measure.symbol);
}

word format_instant(int64_t time, time_style style)
{
    bool in_seconds = style == IN_UNITS && time >= BOBBIN_SEC(1);
    return format_in(unit_for(time, style), time, in_seconds ? 6 : 3);
}

word format_duration(int64_t time, time_style style)
{
    unit measure = unit_for(time, style);
    int decimals = 0;
    for (int64_t limit = 100 * measure.length; time < limit && decimals < 9; limit /= 10)
        decimals++;
    word amount = format_in(measure, time, decimals);
    if (style == IN_UNITS)
        return amount;
    return word_of("%s tick%s", amount.text, strcmp(amount.text, "1") == 0 ? "" : "s");
}

word format_seconds(double seconds)
{
    if (seconds >= 1000)
        return isinf(seconds) ? word_of("for ever") : word_of("%ss", format_rounded(seconds).text);
    return format_duration(llround(seconds * (double)BOBBIN_SEC(1)), IN_UNITS);
}

word format_exact_time(int64_t time, time_style style)
{
    return format_in(unit_for(time, style), time, 9);
}

word format_thread(uint32_t thread)
{
    return thread == 0 ? word_of("main") : word_of("T%" PRIu32, thread);
}

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

enum {
    LONGEST_QUOTATION = 30
};

static word on_one_line(word quoted)
{
    for (char *at = quoted.text; *at; at++) {
        if (iscntrl((unsigned char)*at))
            *at = '?';
    }
    return quoted;
}

word format_quoted(const char *text)
{
    size_t length = strlen(text);
    size_t shown = length < LONGEST_QUOTATION ? length : LONGEST_QUOTATION;
    while (shown > 0 && continues_a_character(text[shown]))
        shown--;
    return on_one_line(word_of("'%.*s%s'", (int)shown, text, shown < length ? "..." : ""));
}

word format_path(const char *path)
{
    size_t length = strlen(path);
    size_t hidden = length < LONGEST_QUOTATION ? 0 : length - LONGEST_QUOTATION;
    while (continues_a_character(path[hidden]))
        hidden++;
    return on_one_line(word_of("'%s%s'", hidden > 0 ? "..." : "", path + hidden));
}

sentence format_choices(const char *const *choices)
{
    sentence list = sentence_of("%s", choices[0]);
    for (size_t i = 1; choices[i]; i++)
        sentence_add(&list, "%s%s", choices[i + 1] ? ", " : " or ", choices[i]);
    return list;
}
