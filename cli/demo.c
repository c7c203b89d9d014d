/* bobbin demo: lists the demos, or plays one. */
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/play.h"
#include "cli/terminal.h"
#include "model/demos.h"

#include <stdio.h>
#include <string.h>

static bool list_as_json(sentence *error)
{
    json *out = json_start(error);
    if (!out)
        return false;
    json_open_object(out, NULL);
    json_open_array(out, "demos");
    for (size_t i = 0; demo_at(i); i++) {
        json_open_object(out, NULL);
        json_string(out, "name", demo_at(i)->name);
        json_string(out, "title", demo_at(i)->title);
        json_string(out, "lesson", demo_at(i)->lesson);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
    json_finish(out);
    return true;
}

static bool list_as_table(void)
{
    print_title("Demos");
    for (size_t i = 0; demo_at(i); i++)
        printf("  %s%-12s%s %s\n", ink_code(INK_CYAN), demo_at(i)->name, ink_code(INK_PLAIN),
               demo_at(i)->title);
    printf("\nPlay one, as in: bobbin demo %s\n", demo_at(0)->name);
    return true;
}

/* NULL, or an option that changes what happens. */
static const char *first_change(const arguments *given)
{
    for (size_t i = 0; i < given->count; i++) {
        const char *name = given->options[i].name;
        if (parameter_named(name) || strcmp(name, "at") == 0)
            return name;
    }
    return NULL;
}

static bool list_or_play(const arguments *given, sentence *error)
{
    const char *change = first_change(given);
    if (!given->operand && change)
        return fail(error, "--%s needs the name of a demo; bobbin demo lists them", change);
    if (!given->operand)
        return arguments_get(given, "json") ? list_as_json(error) : list_as_table();

    const demo *chosen = demo_named(given->operand, error);
    if (!chosen)
        return false;
    settings all = demo_settings(chosen);
    /* The title and the lesson may not hold of a demo that has been changed. */
    sentence title = change ? sentence_of("%s, with your changes", chosen->name)
                            : sentence_of("%s: %s", chosen->name, chosen->title);
    return arguments_apply(given, &all, error) &&
           play(&all, given, title.text, change ? NULL : chosen->lesson, error);
}

const command demo_command = {
    .syntax = {.name = "demo",
               .operand = "NAME",
               .summary = "List six short lessons in how a pool behaves, or play one",
               .examples = "  bobbin demo\n"
                           "  bobbin demo grow\n"
                           "  bobbin demo light-load --wake most-recent\n",
               .options = play_options,
               .takes_settings = true},
    .run = list_or_play};
