/* The embedding API, over plan_load() and plan_execute(). */
#include "runtime/execute.h"

#include <kedge/pipeline.h>

struct KedgePipeline {
    char *path;
    char *text;           /* or NULL, to read the file */
    GPtrArray *overrides; /* of "KEY=VALUE", and then a NULL */
};

struct KedgeResults {
    Outcome *outcome;
};

static void pipeline_clear(void *data)
{
    const KedgePipeline *pipeline = data;
    g_free(pipeline->path);
    g_free(pipeline->text);
    g_ptr_array_unref(pipeline->overrides);
}

static KedgePipeline *pipeline_new(const char *path, const char *text)
{
    KedgePipeline *pipeline = kedge_object_new(sizeof *pipeline, pipeline_clear);
    *pipeline =
        (KedgePipeline){g_strdup(path), g_strdup(text), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(pipeline->overrides, NULL);
    return pipeline;
}

KedgePipeline *kedge_pipeline_from_file(const char *path)
{
    return pipeline_new(path, NULL);
}

KedgePipeline *kedge_pipeline_from_string(const char *yaml)
{
    return pipeline_new("<string>", yaml);
}

void kedge_pipeline_set(KedgePipeline *pipeline, const char *key, const char *value)
{
    GPtrArray *overrides = pipeline->overrides;
    g_autofree char *start = g_strconcat(key, "=", NULL);
    for (guint i = overrides->len - 1; i-- > 0;)
        if (g_str_has_prefix(overrides->pdata[i], start))
            g_ptr_array_remove_index(overrides, i);
    g_ptr_array_insert(overrides, (int)overrides->len - 1, g_strconcat(start, value, NULL));
}

static void results_clear(void *data)
{
    kedge_unref(((const KedgeResults *)data)->outcome);
}

KedgeResults *kedge_pipeline_run(KedgeContext *context, const KedgePipeline *pipeline,
                                 const char *out, unsigned flags, GError **error)
{
    const PlanRequest request = {
        .path = pipeline->path,
        .text = pipeline->text,
        .overrides = (const char *const *)pipeline->overrides->pdata,
        .trusted = flags & KEDGE_RUN_TRUSTED,
    };
    const Execution execution = {
        .out = out,
        .keep_values = true,
        .use_cache = flags & KEDGE_RUN_CACHED,
        .verbosity = flags & KEDGE_RUN_VERBOSE ? VERBOSITY_ALL : VERBOSITY_SILENT,
    };
    kedge_auto Registry *registry = registry_new();
    kedge_auto Plan *plan = plan_load(registry, &request, error);
    Outcome *outcome = plan ? plan_execute(context, plan, &execution, error) : NULL;
    if (!outcome)
        return NULL;
    KedgeResults *results = kedge_object_new(sizeof *results, results_clear);
    results->outcome = outcome;
    return results;
}

int kedge_results_size(const KedgeResults *results)
{
    return results->outcome->run_count;
}

static const RunOutcome *run_at(const KedgeResults *results, int run)
{
    if (run < 0 || run >= kedge_results_size(results))
        g_error("there is no run %d among %d", run, kedge_results_size(results));
    return &results->outcome->runs[run];
}

const char *kedge_results_name(const KedgeResults *results, int run)
{
    return run_at(results, run)->run->name;
}

const GError *kedge_results_error(const KedgeResults *results, int run)
{
    return run_at(results, run)->error;
}

const KedgeModel *kedge_results_model(const KedgeResults *results, int run)
{
    return run_at(results, run)->model;
}

const KedgeProportions *kedge_results_proportions(const KedgeResults *results, int run)
{
    return run_at(results, run)->proportions;
}

double kedge_results_metric(const KedgeResults *results, int run, const char *stage,
                            const char *metric)
{
    return run_outcome_metric(run_at(results, run), stage, metric);
}

char **kedge_results_warnings(const KedgeResults *results, int run)
{
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    const GPtrArray *about_plan = results->outcome->plan->warnings;
    for (guint i = 0; i < about_plan->len; i++)
        g_strv_builder_add(warnings, about_plan->pdata[i]);

    const GPtrArray *records = run_at(results, run)->records;
    for (guint i = 0; i < records->len; i++) {
        const StageRecord *record = records->pdata[i];
        for (guint j = 0; record && j < record->messages->len; j++) {
            const Message *message = record->messages->pdata[j];
            if (message->kind == MESSAGE_WARNING)
                g_strv_builder_add(warnings, message->text);
        }
    }
    return g_strv_builder_end(warnings);
}
