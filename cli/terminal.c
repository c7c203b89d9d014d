#include "cli/terminal.h"

#include "cli/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    NARROWEST = 40,
    WIDEST = 110,
    PIPE_WIDTH = 100,
    LABEL_WIDTH = 9
};

typedef struct {
    bool has_colour;
    int width;
} screen;

static screen measure_screen(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    screen found = {.width = PIPE_WIDTH};
    found.has_colour =
        isatty(STDOUT_FILENO) && !(no_color && *no_color) && kind && strcmp(kind, "dumb") != 0;
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col >= NARROWEST)
        found.width = size.ws_col < WIDEST ? size.ws_col : WIDEST;
    return found;
}

static screen the_screen(void)
{
    static screen measured;
    if (measured.width == 0)
        measured = measure_screen();
    return measured;
}

const char *ink_code(ink colour)
{
    static const char *const codes[] = {"\033[0m",    "\033[0;1m",  "\033[0;2m",
                                        "\033[0;31m", "\033[0;32m", "\033[0;33m",
                                        "\033[0;34m", "\033[0;35m", "\033[0;36m"};
    return the_screen().has_colour ? codes[colour] : "";
}

int terminal_width(void)
{
    return the_screen().width;
}

/* Returns how many characters there were. */
static int print_part(FILE *stream, const char *text, size_t length)
{
    int count = 0;
    for (size_t at = 0; at < length; count++) {
        character next = first_character(&text[at], length - at);
        (void)fprintf(stream, "%.*s", (int)next.length, next.is_plain ? &text[at] : "?");
        at += next.length;
    }
    return count;
}

void print_plain(FILE *stream, const char *text)
{
    print_part(stream, text, strlen(text));
}

void print_title(const char *title)
{
    printf("%s", ink_code(INK_STRONG));
    print_plain(stdout, title);
    printf("%s\n", ink_code(INK_PLAIN));
}

void print_heading(const char *title)
{
    printf("\n");
    print_title(title);
}

void print_wrapped(int indent, const char *text)
{
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > terminal_width()) {
            printf("\n%*s", indent, "");
            column = indent;
        }
        column += printf("%s", column > indent ? " " : "");
        column += print_part(stdout, text, (size_t)length);
        text += length;
        text += strspn(text, " ");
    }
    printf("\n");
}

void print_fact(const char *label, const char *text)
{
    printf("  %s%-*s%s ", ink_code(INK_FAINT), LABEL_WIDTH, label, ink_code(INK_PLAIN));
    print_wrapped(2 + LABEL_WIDTH + 1, text);
}

void print_fact_if_any(const char *label, const char *text)
{
    if (*text)
        print_fact(label, text);
}
