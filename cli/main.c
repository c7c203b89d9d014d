#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_BAD_INPUT = 2
};

static const command *const commands[] = {&demo_command, &sim_command,
                                          &size_command, &fit_command,
#ifdef __linux__
                                          &top_command,  &record_command,
#endif
                                          &tune_command, &view_command};

static void print_overview(void)
{
    printf("Usage: bobbin COMMAND [OPTION...]\n\nSee how a thread pool behaves, before you build "
           "on it.\n");
    print_heading("Commands");
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        printf("  %-6s %s\n", commands[i]->syntax.name, commands[i]->syntax.summary);
    print_heading("Examples");
    printf("  bobbin demo grow\n  bobbin sim --help\n  bobbin --version\n");
}

static bool run_with(const command *chosen, int argc, const char **argv, sentence *error)
{
    arguments given;
    bool succeeded = arguments_parse(&given, &chosen->syntax, argc, argv, error) &&
                     (given.help_was_shown || chosen->run(&given, error));
    arguments_free(&given);
    return succeeded;
}

static bool run_named(const char *name, int argc, const char **argv, sentence *error)
{
    const char *names[LENGTH_OF(commands) + 1] = {NULL};
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        names[i] = commands[i]->syntax.name;
    unsigned index = 0;
    return parse_choice("the command", name, names, &index, error) &&
           run_with(commands[index], argc, argv, error);
}

static bool dispatch(int argc, const char **argv, sentence *error)
{
    const char *name = argc > 1 ? argv[1] : "help";
    bool wants_help =
        strcmp(name, "help") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    if (wants_help && argc > 2)
        return run_named(argv[2], 1, (const char *[]){"--help", NULL}, error);
    if (wants_help)
        print_overview();
    else if (strcmp(name, "--version") == 0)
        printf("bobbin %s\n", BOBBIN_VERSION);
    else
        return run_named(name, argc - 2, argv + 2, error);
    return true;
}

int main(int argc, char **argv)
{
    sentence error = {""};
    bool succeeded = dispatch(argc, (const char **)argv, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)fprintf(stderr, "bobbin: cannot write the output: %s\n", strerror(errno));
        return EXIT_FAILURE;
    }
    if (succeeded)
        return EXIT_SUCCESS;
    (void)fputs("bobbin: ", stderr);
    print_plain(stderr, error.text);
    (void)fputs("\n", stderr);
    return EXIT_BAD_INPUT;
}
