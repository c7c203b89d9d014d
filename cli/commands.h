/* The commands, each in a file of its name. main.c lists them. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

typedef struct {
    syntax syntax;
    /* If it fails, `error` is shown, and the exit status is 2. */
    bool (*run)(const arguments *given, sentence *error);
} command;

extern const command demo_command;
extern const command fit_command;
extern const command record_command;
extern const command sim_command;
extern const command size_command;
extern const command top_command;
extern const command tune_command;
extern const command view_command;

#endif
