#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static json_t *trace;

const char *trace_path(void)
{
    static char path[32];
    if (*path == '\0') {
        int file = memfd_create("trace", MFD_CLOEXEC);
        EXPECT(file >= 0);
        (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    return path;
}

bobbin_pool *traced_pool(bobbin_config config)
{
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_trace_start(pool, trace_path(), 0));
    return pool;
}

int trace_to_pipe(bobbin_pool *pool)
{
    int ends[2];
    char name[32];
    EXPECT_EQ(pipe(ends), 0);
    (void)snprintf(name, sizeof name, "/proc/self/fd/%d", ends[1]);
    EXPECT_OK(bobbin_trace_start(pool, name, 0));
    EXPECT_EQ(close(ends[1]), 0);
    return ends[0];
}

void trace_parse(void)
{
    json_error_t error;
    json_decref(trace);
    trace = json_load_file(trace_path(), JSON_REJECT_DUPLICATES, &error);
    if (!trace)
        FAIL("line %d of the trace: %s", error.line, error.text);
    EXPECT_STR(string_at(trace_header(), "format"), "bobbin-trace");
    EXPECT_EQ(integer_at(trace_header(), "version"), 2);
}

json_t *trace_header(void)
{
    return json_object_get(trace, "otherData");
}

static size_t find_events(const char *key, const char *value, json_t **last)
{
    json_t *events = json_object_get(trace, "traceEvents");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        if (strcmp(string_at(json_array_get(events, i), key), value) == 0) {
            *last = json_array_get(events, i);
            count++;
        }
    }
    return count;
}

size_t count_events(const char *name)
{
    return find_events("name", name, &(json_t *){NULL});
}

static json_t *only_with(const char *key, const char *value)
{
    json_t *event = NULL;
    size_t count = find_events(key, value, &event);
    if (count != 1)
        FAIL("the trace has %zu events whose %s is \"%s\"", count, key, value);
    return event;
}

json_t *only_event(const char *name)
{
    return only_with("name", name);
}

json_t *only_phase(const char *phase)
{
    return only_with("ph", phase);
}

json_t *args_of(json_t *event)
{
    return json_object_get(event, "args");
}

static json_t *value_at(json_t *object, const char *key, json_type type)
{
    json_t *value = json_object_get(object, key);
    if (!value || json_typeof(value) != type)
        FAIL("\"%s\" is missing, or of another type", key);
    return value;
}

const char *string_at(json_t *object, const char *key)
{
    return json_string_value(value_at(object, key, JSON_STRING));
}

int64_t integer_at(json_t *object, const char *key)
{
    return json_integer_value(value_at(object, key, JSON_INTEGER));
}

int64_t nanoseconds_at(json_t *object, const char *key)
{
    return (int64_t)(json_real_value(value_at(object, key, JSON_REAL)) * 1000 + 0.25);
}

void skip_without_promtool(void)
{
    // NOLINTNEXTLINE(cert-env33-c)
    SKIP_IF(system("command -v promtool >/dev/null") != 0, "no promtool; ./dev test supplies it");
}

const char *scrape(bobbin_pool *const *pools, size_t count)
{
    static char *text;
    free(text);
    EXPECT_OK(bobbin_prometheus(pools, count, &text));
    skip_without_promtool();
    FILE *promtool = popen("promtool check metrics", "w"); // NOLINT(cert-env33-c)
    EXPECT(promtool != NULL);
    EXPECT(fputs(text, promtool) >= 0);
    EXPECT_EQ(pclose(promtool), 0);
    return text;
}

void expect_line(source_site site, const char *text, const char *line)
{
    const char *found = strstr(text, line);
    if (!found || found == text || found[-1] != '\n' || found[strlen(line)] != '\n')
        fail_at(site, " lacks the line %s", line);
}
