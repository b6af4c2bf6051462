/* Executing a plan: all its runs, into a results folder, into memory, or both. */
#pragma once

#include "results/outcome.h"
#include "runtime/progress.h"

#include <stdio.h>

/* Adds a command's own files to a results folder in the making. Returns kedge_ok(). */
typedef bool (*AddFilesFunc)(KedgeContext *context, const char *folder, const void *data);

/* Write report.html, in this order, from a results folder whose other files are complete. The
 * details are slow to make and are cached, so they must not depend on times or on what came from
 * the cache. `overview` gives an object for Outcome.overview, or NULL if it fails. */
typedef struct {
    void *(*overview)(KedgeContext *context, const char *folder, FILE *stream);
    bool (*details)(KedgeContext *context, const char *folder, FILE *stream);
} PageParts;

typedef enum { DISTRIBUTE_NOTHING, DISTRIBUTE_DOCUMENTS, DISTRIBUTE_RUNS } Distribution;

typedef struct {
    const char *out;  /* the results folder, or NULL for none */
    bool keep_values; /* whether the outcome holds each run's model and proportions */
    bool use_cache;
    int repeat; /* above 0: time each stage that often, one at a time and without the cache */
    Verbosity verbosity;
    GHashTable *told; /* or NULL: a set that owns the messages shown so far, to show each once */
    AddFilesFunc add_files; /* may be NULL */
    const void *files_data; /* passed to it */
    const PageParts *page;  /* or NULL for no report.html */

    /* The processes that all make this same call, and what they divide. All get the same outcome,
     * apart from the values, or the same error. NULL and DISTRIBUTE_NOTHING in a single process. */
    const Team *team;
    Distribution distribution;
} Execution;

/* A run that fails is recorded in the outcome, and the others go on. Returns NULL, and leaves `out`
 * as it was, if the work is interrupted, if the results cannot be written, or if no run succeeds.
 * The work is done in contexts nested in `parent`, which it never fails. */
Outcome *plan_execute(KedgeContext *parent, const Plan *plan, const Execution *execution,
                      GError **error);
