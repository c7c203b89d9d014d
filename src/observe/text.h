/* Text that is built up in memory, or streamed to a file. Numbers do not depend on the locale. */
#ifndef BOBBIN_OBSERVE_TEXT_H
#define BOBBIN_OBSERVE_TEXT_H

#include "os/os.h"

/* To stream, give it a buffer and a file. To build, start with none and a `file` of -1; `bytes` is
 * then the caller's to free. After a failure the other calls do nothing. */
struct text {
    char *bytes;
    size_t length, capacity;
    int file;
    int error; /* an errno, or 0 */
};

INTERNAL void text_add_bytes(struct text *text, const char *bytes, size_t size);
INTERNAL void text_add(struct text *text, const char *string);
INTERNAL void text_add_count(struct text *text, uint64_t count);
/* `value` divided by ten to the power of `decimals`. */
INTERNAL void text_add_fixed(struct text *text, int64_t value, unsigned decimals);
INTERNAL void text_add_seconds(struct text *text, uint64_t seconds, uint64_t nanoseconds);

/* The inside of a quoted string, in JSON or else as a Prometheus label. Bytes that are not UTF-8
 * become U+FFFD. */
INTERNAL void text_add_escaped(struct text *text, const char *string, bool json);

/* A member of a JSON object that already has one. */
INTERNAL void text_add_key(struct text *text, const char *key);
INTERNAL void text_add_number(struct text *text, const char *key, int64_t number);
INTERNAL void text_add_string(struct text *text, const char *key, const char *string);

/* Whether it is all UTF-8, and so is escaped with no loss. */
INTERNAL bool text_is_sound(const char *string);

INTERNAL void text_flush(struct text *text);

/* One word for a status, as traces and metrics give it. */
INTERNAL const char *status_word(bobbin_status status);

#endif
