/* Embedding kedge in a program: load a pipeline, set its parameters, run it and read the results.
 * Errors are in the domain KEDGE_ERROR. */
#pragma once

#include <kedge/model.h>
#include <kedge/proportions.h>

KEDGE_BEGIN_API

/* The version of the library in use, as "MAJOR.MINOR.PATCH". */
const char *kedge_version(void);

/* The kedge command, for a main() that does nothing else: it sets the locale, handles signals, and
 * may exit or execute the program anew. Returns its exit status. */
int kedge_main(int argc, char **argv);

/* Pipelines */

typedef struct KedgePipeline KedgePipeline;

/* These never fail, since a pipeline is read and checked when it is run, with its parameters set.
 * A string's relative paths start at the working directory. */
KedgePipeline *kedge_pipeline_from_file(const char *path);
KedgePipeline *kedge_pipeline_from_string(const char *yaml);

/* As --set KEY=VALUE, so `value` is YAML. It replaces an earlier value for that key. */
void kedge_pipeline_set(KedgePipeline *pipeline, const char *key, const char *value);

typedef enum {
    KEDGE_RUN_CACHED = 1 << 0,  /* use the stage cache */
    KEDGE_RUN_TRUSTED = 1 << 1, /* as --trust */
    KEDGE_RUN_VERBOSE = 1 << 2, /* print progress, notes and warnings on standard error */
} KedgeRunFlags;

typedef struct KedgeResults KedgeResults;

/* Runs every variant and sweep point, and writes a results folder to `out` unless that is NULL.
 * Fails if the pipeline is faulty, if no run succeeds, if the context is cancelled, or if the
 * folder cannot be written. A failure here does not fail the context. */
KedgeResults *kedge_pipeline_run(KedgeContext *context, const KedgePipeline *pipeline,
                                 const char *out, unsigned flags, GError **error);

/* Results. Runs are numbered from 0, in the order of runs.tsv. */

int kedge_results_size(const KedgeResults *results);
const char *kedge_results_name(const KedgeResults *results, int run);

/* Why the run failed, or NULL. */
const GError *kedge_results_error(const KedgeResults *results, int run);

/* NULL where the run failed or has none. kedge_ref() one to keep it longer than the results. */
const KedgeModel *kedge_results_model(const KedgeResults *results, int run);
const KedgeProportions *kedge_results_proportions(const KedgeResults *results, int run);

/* A metric of the named stage, or with a NULL `stage` of the last that reports it. Else NaN. */
double kedge_results_metric(const KedgeResults *results, int run, const char *stage,
                            const char *metric);

/* The warnings about the pipeline and from the run's stages, for g_strfreev(). */
char **kedge_results_warnings(const KedgeResults *results, int run);

KEDGE_END_API
