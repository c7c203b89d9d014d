/* Text for people, on standard output. Colour only adds to what the characters already say. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdio.h>

typedef enum {
    INK_PLAIN,
    INK_STRONG,
    INK_FAINT,
    INK_RED,
    INK_GREEN,
    INK_YELLOW,
    INK_BLUE,
    INK_MAGENTA,
    INK_CYAN
} ink;

/* The escape that switches to it. Empty in a pipe, on a dumb terminal and under NO_COLOR. */
const char *ink_code(ink colour);

/* The columns to fill. */
int terminal_width(void);

/* For all that may hold a user's text: each control character or stray byte becomes a '?'.
 * Headings, wrapped text and facts are printed this way too. */
void print_plain(FILE *stream, const char *text);

void print_title(const char *title);
/* A title after an empty line. */
void print_heading(const char *title);

/* Ends the line with `text`. The cursor is in column `indent`, where further lines start too. */
void print_wrapped(int indent, const char *text);

/* A labelled line. */
void print_fact(const char *label, const char *text);
/* Nothing if `text` is empty. */
void print_fact_if_any(const char *label, const char *text);

#endif
