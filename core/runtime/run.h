/* One try at one run: settling its nodes in order, and saving what it made. */
#pragma once

#include "results/outcome.h"
#include "runtime/graph.h"

/* By rising severity. */
typedef enum {
    RUN_OVER,    /* the run succeeded, or failed for a reason of its own */
    RUN_REFUSED, /* it failed for want of memory */
    RUN_FATAL,   /* it was interrupted or its results could not be written, so all must stop */
} RunEnd;

/* Fills `outcome`, in place of any earlier try. A run that fails leaves no folder. */
RunEnd run_attempt(Graph *graph, const Runtime *runtime, RunOutcome *outcome);
