/* Looking closely at what a plugin was given and what it made. */
#pragma once

#include "io/serial.h"
#include "stage/stage.h"

/* A hash of every bit of some port values. A text is read for it, which may fail. */
Digest examine_values(KedgeContext *context, const void *const *values, int count);

/* The same of a stage's outputs, metrics, tables and files. Fails the context if an output holds a
 * number that is not finite, or does not fit the inputs in size. */
Digest examine_results(KedgeContext *context, const StageCall *call, const StageRecord *record,
                       const GPtrArray *outputs);
