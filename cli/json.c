#include "cli/json.h"

#include "cli/utf8.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_gen.h>

/* yajl escapes only what is below a space. Any other character that needs it is in a string, where
 * an escape may stand. A failure to write is reported once, when the stream is flushed. */
static void write_escaped(FILE *stream, const char *text, size_t length, bool is_in_html)
{
    for (size_t at = 0; at < length;) {
        character next = first_character(&text[at], length - at);
        if ((!next.is_plain && next.code != '\n') || (is_in_html && next.code == '<'))
            (void)fprintf(stream, "\\u%04x", next.code);
        else if (next.length == 1)
            (void)putc_unlocked(text[at], stream);
        else
            (void)fwrite(&text[at], 1, next.length, stream);
        at += next.length;
    }
}

static void write_text(void *stream, const char *text, size_t length)
{
    write_escaped(stream, text, length, false);
}

static void write_html_text(void *stream, const char *text, size_t length)
{
    write_escaped(stream, text, length, true);
}

static json *start(yajl_print_t write, FILE *stream, bool is_indented, sentence *error)
{
    json *out = yajl_gen_alloc(NULL);
    if (!out) {
        fail(error, "there is no memory to write JSON");
        return NULL;
    }
    yajl_gen_config(out, yajl_gen_beautify, is_indented);
    yajl_gen_config(out, yajl_gen_indent_string, "  ");
    yajl_gen_config(out, yajl_gen_print_callback, write, stream);
    return out;
}

json *json_start(sentence *error)
{
    return start(write_text, stdout, true, error);
}

json *json_start_in_html(FILE *page, sentence *error)
{
    return start(write_html_text, page, false, error);
}

void json_finish(json *out)
{
    yajl_gen_free(out);
}

static void put_string(json *out, const char *text)
{
    yajl_gen_string(out, (const unsigned char *)text, strlen(text));
}

static json *under(json *out, const char *key)
{
    if (key)
        put_string(out, key);
    return out;
}

void json_open_object(json *out, const char *key)
{
    yajl_gen_map_open(under(out, key));
}

void json_close_object(json *out)
{
    yajl_gen_map_close(out);
}

void json_open_array(json *out, const char *key)
{
    yajl_gen_array_open(under(out, key));
}

void json_close_array(json *out)
{
    yajl_gen_array_close(out);
}

void json_null(json *out, const char *key)
{
    yajl_gen_null(under(out, key));
}

void json_boolean(json *out, const char *key, bool value)
{
    yajl_gen_bool(under(out, key), value);
}

void json_string(json *out, const char *key, const char *text)
{
    put_string(under(out, key), text);
}

void json_integer(json *out, const char *key, int64_t integer)
{
    yajl_gen_integer(under(out, key), integer);
}

void json_count(json *out, const char *key, uint64_t count)
{
    json_integer(out, key, (int64_t)count);
}

void json_number(json *out, const char *key, double number)
{
    /* yajl_gen_double would write 0.1 with twenty digits. */
    word digits = word_of("%.15g", number);
    if (isfinite(number))
        yajl_gen_number(under(out, key), digits.text, strlen(digits.text));
    else
        json_null(out, key);
}

void json_time(json *out, const char *key, int64_t time)
{
    json_number(out, key, time == BOBBIN_FOREVER ? (double)INFINITY : seconds_of((double)time));
}
