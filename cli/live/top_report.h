/* What `bobbin top` shows, from two samples. */
#ifndef CLI_TOP_REPORT_H
#define CLI_TOP_REPORT_H

#include "cli/json.h"
#include "cli/live/watched.h"
#include "cli/terminal.h"

typedef struct {
    const watched *process;
    yajl_val earlier, later;
} top_samples;

/* A line may hold any byte of a user's names. */
typedef void line_printer(void *context, ink colour, const char *line);

void top_report_lines(const top_samples *samples, line_printer *print, void *context);
/* The members of an object. */
void top_report_json(const top_samples *samples, json *out);

#endif
