/* The files that have destructors, which would run outside any model. A model can call one. */
#include "models/model.h"

#define destructor unused
#include "observe/auto_trace.c" // NOLINT(bugprone-suspicious-include)
#include "observe/watch.c"      // NOLINT(bugprone-suspicious-include)
#include "os/unix/loader.c"     // NOLINT(bugprone-suspicious-include)

static bool traces_asked_for;

UNCHECKED const char *os_trusted_setting(const char *name)
{
    return traces_asked_for ? name : NULL;
}

void model_ask_for_traces(void)
{
    traces_asked_for = true;
}

void model_exit(void)
{
    write_traces_at_exit();
}
