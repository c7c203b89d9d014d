#include "cli/live/top_screen.h"

#include "cli/live/top_report.h"

#include <curses.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SAMPLE_PERIOD_MS = 1000,
    SAMPLES_KEPT = 6 /* so the figures are of the last five seconds */
};

typedef struct {
    const watched *process;
    yajl_val samples[SAMPLES_KEPT]; /* oldest first */
    size_t count;
    int scrolled, lines;
} top_screen;

static chtype attribute_of(ink colour)
{
    switch (colour) {
    case INK_STRONG:
        return A_BOLD;
    case INK_FAINT:
        return A_DIM;
    case INK_PLAIN:
        return A_NORMAL;
    default:
        return A_BOLD | (chtype)COLOR_PAIR((int)colour);
    }
}

/* A line that is too long runs on into the next, which is then drawn over it. */
static void draw_line(void *context, ink colour, const char *line)
{
    top_screen *screen = context;
    int row = screen->lines++ - screen->scrolled;
    sentence plain = {""};
    FILE *stream = row >= 0 && row < LINES ? fmemopen(plain.text, sizeof plain.text, "w") : NULL;
    if (!stream)
        return;
    print_plain(stream, line);
    (void)fclose(stream);
    move(row, 0);
    clrtobot();
    attrset((int)attribute_of(colour));
    addstr(plain.text);
}

static void draw(top_screen *screen)
{
    top_samples samples = {screen->process, screen->samples[0], screen->samples[screen->count - 1]};
    screen->lines = 0;
    top_report_lines(&samples, draw_line, screen);
    draw_line(screen, INK_PLAIN, "");
    draw_line(screen, INK_FAINT, "q quits, and the arrow keys scroll.");
    refresh();
}

static bool take_sample(top_screen *screen, sentence *error)
{
    yajl_val sample = watched_ask(screen->process, WATCH_SAMPLE, -1, error);
    if (!sample)
        return false;
    if (screen->count == SAMPLES_KEPT) {
        yajl_tree_free(screen->samples[0]);
        memmove((void *)screen->samples, (void *)(screen->samples + 1),
                --screen->count * sizeof(yajl_val));
    }
    screen->samples[screen->count++] = sample;
    return true;
}

static void scroll_for_key(top_screen *screen, int key)
{
    int step = key == KEY_DOWN    ? 1
               : key == KEY_UP    ? -1
               : key == KEY_NPAGE ? LINES
               : key == KEY_PPAGE ? -LINES
                                  : 0;
    int wanted = screen->scrolled + step, most = screen->lines - LINES;
    screen->scrolled = wanted < 0 || most < 0 ? 0 : wanted < most ? wanted : most;
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / BOBBIN_MS(1);
}

/* False if the user quits. */
static bool show_until_next_sample(top_screen *screen)
{
    int64_t due = now_ms() + SAMPLE_PERIOD_MS;
    for (int64_t left = SAMPLE_PERIOD_MS; left > 0; left = due - now_ms()) {
        draw(screen);
        timeout((int)left);
        int key = getch();
        if (key == 'q' || key == 'Q')
            return false;
        scroll_for_key(screen, key);
    }
    return true;
}

static void prepare_terminal(void)
{
    cbreak();
    noecho();
    keypad(stdscr, true);
    curs_set(0);
    if (*ink_code(INK_RED) != '\0' && start_color() == OK && use_default_colors() == OK) {
        init_pair(INK_RED, COLOR_RED, -1);
        init_pair(INK_CYAN, COLOR_CYAN, -1);
    }
}

bool top_screen_run(const watched *process, sentence *error)
{
    (void)setlocale(LC_CTYPE, "");
    SCREEN *terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return fail(error, "this kind of terminal is not known; set TERM, or use --json");
    prepare_terminal();
    top_screen screen = {.process = process};
    bool answers = take_sample(&screen, error);
    while (answers && show_until_next_sample(&screen))
        answers = take_sample(&screen, error);
    endwin();
    delscreen(terminal);
    for (size_t i = 0; i < screen.count; i++)
        yajl_tree_free(screen.samples[i]);
    if (answers || !watched_is_gone(process))
        return answers;
    printf("Process %d has ended, or is no longer watchable.\n", process->pid);
    return true;
}
