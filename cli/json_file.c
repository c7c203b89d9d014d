#include "cli/json_file.h"

#include "cli/progress.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define MEGABYTE UINT64_C(1000000)
#define MOST_BYTES (MOST_JSON_GIGABYTES * 1000 * MEGABYTE)

enum {
    CHUNK = 1 << 18,
    /* yajl scans an unfinished token afresh with each chunk, which would take quadratic time. */
    MOST_TOKEN_MEGABYTES = 4
};

typedef struct {
    FILE *file;
    yajl_handle parser;
    const uint64_t *tokens;
    uint64_t offset, offset_at_token;
    bool is_cut_short;
    sentence *error;
} stream;

static bool check_size(uint64_t bytes, sentence *error)
{
    return bytes <= MOST_BYTES ||
           fail(error, "it is larger than the limit of %d GB; record a shorter trace",
                MOST_JSON_GIGABYTES);
}

static bool starts_with(const unsigned char *bytes, size_t length, const char *mark)
{
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static bool check_encoding(const unsigned char *bytes, size_t length, sentence *error)
{
    if (starts_with(bytes, length, "\x1F\x8B"))
        return fail(error, "it is compressed; gunzip it first");
    if (starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF"))
        return fail(error, "it is in UTF-16; save it as UTF-8");
    return true;
}

static bool fail_to_parse(const stream *input, uint64_t offset)
{
    unsigned char *cause = yajl_get_error(input->parser, 0, NULL, 0);
    const char *text = cause ? (const char *)cause : "";
    fail(input->error, "it is not JSON at byte %s (%.*s)", format_count(offset).text,
         (int)strcspn(text, ".\n"), text);
    yajl_free_error(input->parser, cause);
    return false;
}

static bool parse_chunk(stream *input, const unsigned char *bytes, size_t length)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    bool is_first = input->offset == 0;
    if (is_first && !check_encoding(bytes, length, input->error))
        return false;
    size_t skip =
        is_first && starts_with(bytes, length, byte_order_mark) ? strlen(byte_order_mark) : 0;
    uint64_t tokens = *input->tokens;
    yajl_status status = yajl_parse(input->parser, bytes + skip, length - skip);
    if (status == yajl_status_error)
        return fail_to_parse(input, input->offset + skip + yajl_get_bytes_consumed(input->parser));
    input->offset += length;
    if (*input->tokens != tokens)
        input->offset_at_token = input->offset;
    if (input->offset - input->offset_at_token > MOST_TOKEN_MEGABYTES * MEGABYTE)
        return fail(input->error, "it has a value of over %d MB", MOST_TOKEN_MEGABYTES);
    return status == yajl_status_ok && check_size(input->offset, input->error);
}

static bool parse_end(stream *input)
{
    if (ferror(input->file))
        return fail(input->error, "%s", strerror(errno));
    yajl_status status = yajl_complete_parse(input->parser);
    if (status != yajl_status_error)
        return status == yajl_status_ok;
    if (*input->tokens == 0)
        return fail(input->error, "it is empty");
    input->is_cut_short = true;
    return fail(input->error, "it is cut short after %s",
                format_amount(input->offset, "byte").text);
}

static bool parse_file(stream *input)
{
    static unsigned char chunk[CHUNK];
    struct stat facts;
    uint64_t size = fstat(fileno(input->file), &facts) == 0 ? (uint64_t)facts.st_size : 0;
    bool going = check_size(size, input->error);
    progress meter = progress_start(size / MEGABYTE, "megabyte");
    while (going && !feof(input->file) && !ferror(input->file)) {
        going = parse_chunk(input, chunk, fread(chunk, 1, sizeof chunk, input->file));
        progress_show(&meter, input->offset / MEGABYTE);
    }
    going = going && parse_end(input);
    progress_end(&meter);
    return going;
}

bool json_file_read(const char *path, json_listener listener, bool *is_cut_short, sentence *error)
{
    stream input = {.file = fopen(path, "rb"), .tokens = listener.tokens, .error = error};
    if (!input.file)
        return fail(error, "%s", strerror(errno));
    input.parser = yajl_alloc(listener.callbacks, NULL, listener.context);
    bool parsed = input.parser ? parse_file(&input) : fail(error, "there is no memory");
    *is_cut_short = input.is_cut_short;
    if (input.parser)
        yajl_free(input.parser);
    return (fclose(input.file) == 0 || fail(error, "%s", strerror(errno))) && parsed;
}
