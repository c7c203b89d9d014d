/* The border between C and the page's script; script/model/wasm.ts is the other side. */
#ifndef WEB_GLUE_HOST_H
#define WEB_GLUE_HOST_H

#include "model/settings.h"

#define EXPORTED(name) __attribute__((export_name(#name))) name
#define IMPORTED(name) __attribute__((import_module("page"), import_name(#name))) name

/* An export answers with records: it puts some fields, then adds them to a named list. */
void IMPORTED(put_number)(const char *field, double value);
void IMPORTED(put_text)(const char *field, const char *value);
void IMPORTED(add_to)(const char *list);

/* Makes the script throw, once the export has returned. */
void IMPORTED(refuse)(const char *cause);

/* What charts are drawn from. There may be millions, so they are not records. */
void IMPORTED(thread_started)(uint32_t thread, double at, const char *name);
void IMPORTED(thread_exited)(uint32_t thread, double at);
void IMPORTED(task_started)(uint32_t thread, uint32_t task, double at, double end, double wait);
void IMPORTED(task_turned_away)(double at);
void IMPORTED(queue_changed)(double at, size_t length);

/* The script's times are all in seconds. */
static inline double in_seconds(int64_t time)
{
    return (double)time / (double)BOBBIN_SEC(1);
}

#endif
