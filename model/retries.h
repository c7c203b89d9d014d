/* Telling a submit that is tried again from a new one, which a trace does not say. */
#ifndef MODEL_RETRIES_H
#define MODEL_RETRIES_H

#include "model/recording.h"

/* For the arrival of a refusal that a later submit repeats. */
#define RETRIED INT64_MIN

/* When the work of each entry was first submitted, or RETRIED. For the caller to free; NULL if
 * there is no memory. */
int64_t *first_attempts(const recording *past);

#endif
