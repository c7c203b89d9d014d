#include "cli/options.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPTIONS = 48
};

typedef enum {
    GROUP_POOL,
    GROUP_LOAD,
    GROUP_OTHER,
    GROUP_COUNT
} group;

/* A syntax as popt wants it. Each option's `val` is its place in `names`, plus one. */
typedef struct {
    struct poptOption root[GROUP_COUNT + 1];
    struct poptOption groups[GROUP_COUNT][MOST_OPTIONS + 1];
    size_t group_sizes[GROUP_COUNT];
    const char *names[MOST_OPTIONS];
    sentence helps[MOST_OPTIONS];
    int count;
} option_table;

static void add_option(option_table *table, group place, option entry)
{
    if (table->count == MOST_OPTIONS)
        abort();
    table->names[table->count] = entry.name;
    sentence *help = &table->helps[table->count++];
    *help = sentence_of("%s", entry.help);
    table->groups[place][table->group_sizes[place]++] =
        (struct poptOption){.longName = entry.name,
                            .shortName = entry.letter,
                            .argInfo = entry.value ? POPT_ARG_STRING : POPT_ARG_NONE,
                            .val = table->count,
                            .descrip = help->text,
                            .argDescrip = entry.value};
}

static void add_parameter(option_table *table, const parameter *about)
{
    settings defaults = settings_default();
    word initial = settings_get(&defaults, about->name);
    sentence help = sentence_of("%s", about->help);
    if (about->value && about->choices)
        sentence_add(&help, ": %s", format_choices(about->choices).text);
    if (about->value && about->scope != SCOPE_LOAD && initial.text[0])
        sentence_add(&help, " [%s]", initial.text);
    add_option(table, about->scope == SCOPE_LOAD ? GROUP_LOAD : GROUP_POOL,
               (option){about->name, about->value, help.text, 0});
}

static void fill_table(option_table *table, const syntax *form)
{
    static const char *const headings[GROUP_COUNT] = {
        "The pool, with [defaults]:",
        "The load. A TIME is 250us, 10ms, 1.5s, or a bare number of ticks:", "Options:"};
    for (size_t i = 0; form->takes_settings && parameter_at(i); i++)
        add_parameter(table, parameter_at(i));
    for (const option *entry = form->options; entry && entry->name; entry++)
        add_option(table, GROUP_OTHER, *entry);
    add_option(table, GROUP_OTHER, (option){"json", NULL, "print JSON", 0});
    add_option(table, GROUP_OTHER, (option){"help", NULL, "show this", 'h'});

    struct poptOption *next = table->root;
    for (group place = 0; place < GROUP_COUNT; place++) {
        if (table->group_sizes[place] > 0)
            *next++ = (struct poptOption){.argInfo = POPT_ARG_INCLUDE_TABLE,
                                          .arg = table->groups[place],
                                          .descrip = headings[place]};
    }
}

static void print_help(poptContext parser, const syntax *form)
{
    word operand = form->operand ? word_of(" [%s]", form->operand) : (word){""};
    sentence usage =
        sentence_of("bobbin %s%s [OPTION...]\n\n%s.", form->name, operand.text, form->summary);
    poptSetOtherOptionHelp(parser, usage.text);
    poptPrintHelp(parser, stdout, 0);
    printf("\nExamples:\n%s", form->examples);
}

static bool read_options(arguments *given, poptContext parser, const option_table *table,
                         const syntax *form, sentence *error)
{
    int found = poptGetNextOpt(parser);
    for (; found > 0; found = poptGetNextOpt(parser)) {
        if (given->count == MOST_ARGUMENTS)
            return fail(error, "there are more than %d options", MOST_ARGUMENTS);
        char *text = poptGetOptArg(parser);
        given->options[given->count].name = table->names[found - 1];
        given->options[given->count].text = text ? text : strdup("on");
        if (!given->options[given->count++].text)
            return fail(error, "there is no memory for the options");
    }
    return found == -1 ||
           fail(error, "%s: %s; see bobbin %s --help", format_quoted(poptBadOption(parser, 0)).text,
                poptStrerror(found), form->name);
}

static bool read_operand(arguments *given, poptContext parser, const syntax *form, sentence *error)
{
    const char *operand = form->operand ? poptGetArg(parser) : NULL;
    if (poptPeekArg(parser))
        return fail(error, "%s: unexpected argument; see bobbin %s --help",
                    format_quoted(poptPeekArg(parser)).text, form->name);
    given->operand = operand ? strdup(operand) : NULL;
    return !operand || given->operand || fail(error, "there is no memory for the arguments");
}

bool arguments_parse(arguments *given, const syntax *form, int argc, const char **argv,
                     sentence *error)
{
    *given = (arguments){0};
    option_table table = {0};
    fill_table(&table, form);
    /* With either of these, popt would take an option after the operand for another operand. */
    unsetenv("POSIXLY_CORRECT");
    unsetenv("POSIX_ME_HARDER");
    poptContext parser = poptGetContext(NULL, argc, argv, table.root, POPT_CONTEXT_KEEP_FIRST);
    if (!parser)
        return fail(error, "there is no memory to read the options");
    bool valid = read_options(given, parser, &table, form, error) &&
                 read_operand(given, parser, form, error);
    given->help_was_shown = arguments_get(given, "help") != NULL;
    if (given->help_was_shown)
        print_help(parser, form);
    poptFreeContext(parser);
    return valid || given->help_was_shown;
}

void arguments_free(arguments *given)
{
    for (size_t i = 0; i < given->count; i++)
        free(given->options[i].text);
    free(given->operand);
}

const char *arguments_get(const arguments *given, const char *name)
{
    for (size_t i = given->count; i > 0; i--) {
        if (strcmp(given->options[i - 1].name, name) == 0)
            return given->options[i - 1].text;
    }
    return NULL;
}

/* Settings keep what does not apply, for the page's forms. On a command line it is a mistake. */
static bool check_none_is_ignored(const arguments *given, const workload *load, sentence *error)
{
    if (arguments_get(given, "duration") && arguments_get(given, "service"))
        return fail(error, "duration cannot go with service: each gives the length of a task, and "
                           "--tasks that of the run");
    if (arguments_get(given, "variation") && load->distribution != SERVICE_LOGNORMAL)
        return fail(error, "variation needs --distribution lognormal");
    bool is_one_burst = arguments_get(given, "burst") && load->rate == 0 && load->every == 0;
    if (is_one_burst && load->tasks > load->burst)
        return fail(error, "more tasks than one burst need --every, to say when it repeats");
    return true;
}

bool arguments_apply(const arguments *given, settings *all, sentence *error)
{
    const char *preset = arguments_get(given, "preset");
    if (preset && !settings_set(all, "preset", preset, error))
        return false;
    for (size_t i = 0; i < given->count; i++) {
        const char *name = given->options[i].name;
        if (parameter_named(name) && strcmp(name, "preset") != 0 &&
            !settings_set(all, name, given->options[i].text, error))
            return false;
    }
    return settings_check(all, error) && check_none_is_ignored(given, &all->load, error);
}
