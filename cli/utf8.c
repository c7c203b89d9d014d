#include "cli/utf8.h"

#include <locale.h>
#include <wchar.h>

/* Whatever the user's locale is. */
static size_t decode(wchar_t *code, const char *text, size_t length)
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    size_t used = mbrtowc(code, text, length, &(mbstate_t){0});
    uselocale(previous);
    return used;
}

character first_character(const char *text, size_t length)
{
    wchar_t code = (unsigned char)*text;
    size_t used = code < 0x80 ? 1 : decode(&code, text, length);
    /* glibc still takes the longer sequences that Unicode has given up. */
    if (used > length || code > 0x10FFFF)
        return (character){0xFFFD, 1, false};
    return (character){(unsigned)code, used, code >= 0xA0 || (code >= ' ' && code <= '~')};
}
