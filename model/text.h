/* Numbers and times as text. What is returned by value needs no freeing. */
#ifndef MODEL_TEXT_H
#define MODEL_TEXT_H

#include <bobbin/base.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Times are nanoseconds, as in the library. A tick is a second by a name that suits a lesson. */
#define TICK BOBBIN_SEC(1)

static inline double seconds_of(double nanoseconds)
{
    return nanoseconds / (double)BOBBIN_SEC(1);
}

typedef enum {
    IN_TICKS,
    IN_UNITS /* ns, us, ms or s, whichever fits */
} time_style;

typedef struct {
    char text[40];
} word;

/* A sentence. As an error it names the cause, and is empty if there is none. */
typedef struct {
    char text[400];
} sentence;

__attribute__((format(printf, 1, 2))) word word_of(const char *format, ...);
__attribute__((format(printf, 1, 2))) sentence sentence_of(const char *format, ...);
__attribute__((format(printf, 2, 3))) void sentence_add(sentence *start, const char *format, ...);

/* Sets `*error`, and returns false. */
__attribute__((format(printf, 2, 3))) bool fail(sentence *error, const char *format, ...);

word format_count(uint64_t count);                      /* "1,000" */
word format_number(double number);                      /* "1,000", "2.5" */
word format_rounded(double number);                     /* "1,235", "2.53": three digits or more */
word format_percent(double share);                      /* "12.5%" */
word format_amount(uint64_t count, const char *noun);   /* "1 task", "1,000 tasks" */
word with_noun(word number, const char *noun);          /* "1 task", "1.5 tasks" */
word format_instant(int64_t time, time_style style);    /* "4", "10.0025s": for telling apart */
word format_duration(int64_t time, time_style style);   /* "4 ticks", "2.5ms": three digits */
word format_seconds(double seconds);                    /* the same, in units */
word format_exact_time(int64_t time, time_style style); /* what parse_ticks reads back */
word format_thread(uint32_t thread);                    /* "T1", and "main" for 0 */
word format_quoted(const char *text);                   /* a user's text: short, on one line */
word format_path(const char *path);                     /* the same, but it keeps the end */
sentence format_choices(const char *const *choices);    /* "a, b or c"; they end with NULL */

#endif
