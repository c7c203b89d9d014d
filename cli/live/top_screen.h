/* The live form of `bobbin top`, which has the whole terminal. */
#ifndef CLI_TOP_SCREEN_H
#define CLI_TOP_SCREEN_H

#include "cli/live/watched.h"

/* Until the user quits, or the process ends. */
bool top_screen_run(const watched *process, sentence *error);

#endif
