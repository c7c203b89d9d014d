/* Whether a recording's tasks blocked on each other, as on a mutex. A replay would take that time
 * for a wait on something else, which more threads overlap. */
#ifndef MODEL_CONTENTION_H
#define MODEL_CONTENTION_H

#include "model/recording.h"

#define ANY_NAME UINT32_MAX

/* Judges the tasks of one name, or all. False if there is no memory. */
bool find_contention(const recording *past, uint32_t name, bool *is_contended);

#endif
