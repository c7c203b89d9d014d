/* Numbers, times and choices from what people type, which includes all that the command and the
 * page print: "1,000", "10 ms", "435 µs", "4 ticks", "75%". */
#ifndef MODEL_PARSE_H
#define MODEL_PARSE_H

#include "model/text.h"

#define LONGEST_DURATION (1000000 * TICK)

/* Reads the number that `text` starts with, as in 1234.5, 1,234.5, 1.234,5, 1 234,5 or 1'234.5.
 * `decimal_mark` is '.' or ',', and the other may only stand between thousands. Too large a number
 * is infinite. Returns what follows it and any spaces, or NULL if there is no number. */
const char *read_number(const char *text, char decimal_mark, double *number);

/* Each reads the whole of `text`, or leaves its output alone and says what is wrong with `name`. */
bool parse_number(const char *name, const char *text, double least, double most, double *number,
                  sentence *error);
bool parse_count(const char *name, const char *text, uint64_t least, uint64_t most, uint64_t *count,
                 sentence *error);
/* "75%" or "0.75": above none, and below all. */
bool parse_share(const char *name, const char *text, double *share, sentence *error);
/* "250us", "10 ms", "1.5s", "2m", or a bare number of seconds. */
bool parse_duration(const char *name, const char *text, int64_t *time, sentence *error);
/* The same for a simulation, where a bare number is ticks. A unit sets `*style` to IN_UNITS. */
bool parse_ticks(const char *name, const char *text, int64_t *time, time_style *style,
                 sentence *error);
/* `choices` ends with NULL. Case does not matter, and '_' is '-'. */
bool parse_choice(const char *name, const char *text, const char *const *choices, unsigned *index,
                  sentence *error);

#endif
