/* Reading what a pool exports, with other people's parsers. */
#ifndef TESTS_OBSERVE_OUTPUT_H
#define TESTS_OBSERVE_OUTPUT_H

#include "support/support.h"

#include <jansson.h>

/* The path of this test's own file, which has no name in any folder. */
const char *trace_path(void);
/* Starts a trace to that file, which must succeed. */
bobbin_pool *traced_pool(bobbin_config config);
/* Starts one to a new pipe, and returns the end to read. */
int trace_to_pipe(bobbin_pool *pool);

/* Parses the file. The other calls look at the result, which lasts until the next parse. */
void trace_parse(void);
json_t *trace_header(void);
size_t count_events(const char *name);
/* There must be just one. */
json_t *only_event(const char *name);
json_t *only_phase(const char *phase);
json_t *args_of(json_t *event);

/* The key must be there, with a value of that type. */
const char *string_at(json_t *object, const char *key);
int64_t integer_at(json_t *object, const char *key);
int64_t nanoseconds_at(json_t *object, const char *key);

/* The pools' Prometheus text, which promtool must accept. It lasts until the next scrape. */
const char *scrape(bobbin_pool *const *pools, size_t count);
void skip_without_promtool(void);
#define EXPECT_LINE(text, line) expect_line(SITE(#text), (text), (line))
void expect_line(source_site site, const char *text, const char *line);

#endif
