#include "observe/text.h"

#include <errno.h>
#include <string.h>

void text_flush(struct text *text)
{
    if (text->error == 0)
        text->error = os_file_write(text->file, text->bytes, text->length);
    text->length = 0;
}

static void text_make_room(struct text *text)
{
    if (text->file >= 0) {
        text_flush(text);
        return;
    }
    size_t capacity = 2 * text->capacity + 4096;
    char *bytes = os_reallocate(text->bytes, capacity);
    if (!bytes) {
        text->error = ENOMEM;
        return;
    }
    text->bytes = bytes;
    text->capacity = capacity;
}

void text_add_bytes(struct text *text, const char *bytes, size_t size)
{
    while (size > 0 && text->error == 0) {
        size_t room = text->capacity - text->length;
        size_t part = size < room ? size : room;
        if (part == 0) {
            text_make_room(text);
            continue;
        }
        memcpy(text->bytes + text->length, bytes, part);
        text->length += part;
        bytes += part;
        size -= part;
    }
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

/* printf would take most of the time that writing a trace does. */
static void text_add_digits(struct text *text, uint64_t value, unsigned decimals)
{
    char digits[32];
    char *first = digits + sizeof digits;
    for (unsigned place = 0; value != 0 || place <= decimals; place++, value /= 10) {
        if (place == decimals && place != 0)
            *--first = '.';
        *--first = (char)('0' + value % 10);
    }
    text_add_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

void text_add_count(struct text *text, uint64_t count)
{
    text_add_digits(text, count, 0);
}

void text_add_fixed(struct text *text, int64_t value, unsigned decimals)
{
    if (value < 0)
        text_add(text, "-");
    text_add_digits(text, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, decimals);
}

void text_add_seconds(struct text *text, uint64_t seconds, uint64_t nanoseconds)
{
    /* Together they could pass 64 bits, so the last digit of the seconds goes with the decimals. */
    if (seconds >= 10)
        text_add_count(text, seconds / 10);
    text_add_digits(text, seconds % 10 * (uint64_t)BOBBIN_SEC(1) + nanoseconds, 9);
}

/* The length of the well-formed character of two or more bytes that starts there, or 0. */
static size_t utf8_length(const unsigned char *bytes)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

static void text_add_ascii(struct text *text, char character, bool json)
{
    if (character == '"' || character == '\\') {
        text_add_bytes(text, (char[]){'\\', character}, 2);
    } else if (character == '\n') {
        text_add(text, "\\n");
    } else if (json && character < ' ') {
        text_add(text, character < 0x10 ? "\\u000" : "\\u001");
        text_add_bytes(text, &"0123456789abcdef"[character % 0x10], 1);
    } else {
        text_add_bytes(text, &character, 1);
    }
}

void text_add_escaped(struct text *text, const char *string, bool json)
{
    while (*string != '\0') {
        size_t length = utf8_length((const unsigned char *)string);
        if (length != 0)
            text_add_bytes(text, string, length);
        else if ((unsigned char)*string < 0x80)
            text_add_ascii(text, *string, json);
        else
            text_add(text, "\xEF\xBF\xBD");
        string += length != 0 ? length : 1;
    }
}

void text_add_key(struct text *text, const char *key)
{
    text_add(text, ",\"");
    text_add(text, key);
    text_add(text, "\":");
}

void text_add_number(struct text *text, const char *key, int64_t number)
{
    text_add_key(text, key);
    text_add_fixed(text, number, 0);
}

void text_add_string(struct text *text, const char *key, const char *string)
{
    text_add_key(text, key);
    text_add(text, "\"");
    text_add_escaped(text, string, true);
    text_add(text, "\"");
}

bool text_is_sound(const char *string)
{
    for (const unsigned char *byte = (const unsigned char *)string; *byte != '\0';) {
        size_t length = *byte < 0x80 ? 1 : utf8_length(byte);
        if (length == 0)
            return false;
        byte += length;
    }
    return true;
}

const char *status_word(bobbin_status status)
{
    switch (status) {
    case BOBBIN_OK:
        return "ok";
    case BOBBIN_FAILED:
        return "failed";
    case BOBBIN_NO_RESOURCES:
        return "no_resources";
    case BOBBIN_REJECTED:
        return "rejected";
    case BOBBIN_SHUTDOWN:
        return "shutdown";
    case BOBBIN_TIMEOUT:
        return "timeout";
    case BOBBIN_CANCELLED:
        return "cancelled";
    case BOBBIN_DISCARDED:
        return "discarded";
    case BOBBIN_EXPIRED:
        return "expired";
    case BOBBIN_SKIPPED:
        return "skipped";
    case BOBBIN_THREAD_EXITED:
        return "thread_exited";
    default:
        return "invalid";
    }
}
