/* The model's structures, as records for the script. script/model/records.ts has their types. */
#ifndef WEB_GLUE_REPORT_H
#define WEB_GLUE_REPORT_H

#include "model/run.h"

void report_event(const sim_event *event, time_style style);
void report_settings(const settings *all);
void report_pool(const run *play);
void report_figures(const run *play, int64_t last_arrival);

#endif
