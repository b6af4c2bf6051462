#include "report/metrics.h"

#include "base/context.h"
#include "base/numbers.h"
#include "base/strings.h"

#include <math.h>

static const char *const better_names[] = {
    [KEDGE_NEITHER] = "neither",
    [KEDGE_HIGHER] = "higher",
    [KEDGE_LOWER] = "lower",
    [KEDGE_NEARER_ONE] = "nearer_one",
};

static const MetricColumn stability = {
    .kind = METRIC_STABILITY,
    .key = "stability",
    .better = KEDGE_HIGHER,
    .help = "1 minus the mean total variation between matched topics of successive seeds"};
static const MetricColumn seconds = {
    .kind = METRIC_TIME,
    .key = "seconds",
    .better = KEDGE_LOWER,
    .help = "Time of the stages that led to the model, or of the one named"};
static const MetricColumn bytes = {
    .kind = METRIC_MEMORY,
    .key = "peak_bytes",
    .better = KEDGE_LOWER,
    .help = "Memory of the stage that took the most, or of the one named"};

static double stage_value(const MetricColumn *metric, const json_t *stage)
{
    if (metric->stage && !g_str_equal(metric->stage, json_get_text(stage, "name")))
        return NAN;
    const bool reported = metric->kind == METRIC_REPORTED;
    return json_get_number(reported ? json_object_get(stage, "metrics") : stage, metric->key);
}

/* The record that has the value: a stage's, or for the whole run's time the run's. */
static const json_t *source_of(const MetricColumn *metric, const RunResult *run)
{
    if (metric->kind == METRIC_TIME && !metric->stage)
        return run->record;
    const json_t *stage, *largest = NULL;
    size_t i;
    json_array_foreach (run_stages(run), i, stage) {
        const double value = stage_value(metric, stage);
        if (!isnan(value) && (!largest || value > stage_value(metric, largest)))
            largest = stage;
    }
    return largest;
}

double metric_value(const MetricColumn *metric, const RunResult *run)
{
    return run->ok ? stage_value(metric, source_of(metric, run)) : NAN;
}

bool metric_is_cached(const MetricColumn *metric, const RunResult *run)
{
    return run->ok && metric->kind == METRIC_TIME &&
           json_is_true(json_object_get(source_of(metric, run), "cached"));
}

double metric_badness(const MetricColumn *metric, double value)
{
    if (metric->better == KEDGE_NEARER_ONE)
        return fabs(value - 1);
    return metric->better == KEDGE_HIGHER ? -value : value;
}

char *metric_format(const MetricColumn *metric, double value, int decimals)
{
    if (metric->kind == METRIC_MEMORY && !isnan(value)) {
        g_autofree char *size = format_bytes(fabs(value));
        return g_strconcat(value < 0 ? "-" : "", size, NULL);
    }
    char format[] = "%.2e", digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (decimals >= 0 || value == 0)
        g_snprintf(format, sizeof format, "%%.%cf", '0' + MAX(decimals, 0));
    return g_strdup(g_ascii_formatd(digits, sizeof digits, format, value));
}

const char *metric_better_name(const MetricColumn *metric)
{
    return better_names[metric->better];
}

static void metric_clear(void *metric)
{
    g_free(((MetricColumn *)metric)->name);
}

static GPtrArray *metrics_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)kedge_unref);
}

/* Adds a copy of `pattern` for one stage or for none, unless the list has it already. */
static void add_metric(GPtrArray *metrics, const MetricColumn *pattern, const char *stage)
{
    for (guint i = 0; i < metrics->len; i++) {
        const MetricColumn *known = metrics->pdata[i];
        if (g_str_equal(known->key, pattern->key) && g_strcmp0(known->stage, stage) == 0)
            return;
    }
    MetricColumn *metric = kedge_object_new(sizeof *metric, metric_clear);
    *metric = *pattern;
    metric->stage = stage;
    metric->name = stage ? g_strconcat(stage, ".", pattern->key, NULL) : g_strdup(pattern->key);
    g_ptr_array_add(metrics, metric);
}

static bool reads_a_result(const json_t *stage)
{
    size_t i;
    const json_t *input;
    json_array_foreach (json_object_get(stage, "inputs"), i, input) {
        const char *type = json_get_text(input, "type");
        if (g_str_equal(type, "model") || g_str_equal(type, "proportions"))
            return true;
    }
    return false;
}

static MetricColumn describe_metric(const RunResult *run, const json_t *stage, const char *key)
{
    const json_t *plugin = json_object_get(run->plugins, json_get_text(stage, "plugin"));
    const json_t *declared = json_object_get(json_object_get(plugin, "metrics"), key);
    MetricColumn metric = {.key = key, .help = json_get_text(declared, "help")};
    for (KedgeBetter better = KEDGE_NEITHER; better < G_N_ELEMENTS(better_names); better++)
        if (g_str_equal(json_get_text(declared, "better"), better_names[better]))
            metric.better = better;
    metric.judges = metric.better != KEDGE_NEITHER && reads_a_result(stage);
    return metric;
}

/* Every metric of every stage, as STAGE.METRIC. */
static GPtrArray *list_by_stage(const Results *results)
{
    GPtrArray *metrics = metrics_new();
    for (const RunResult *run = results->runs; run < results->runs + results->count; run++) {
        size_t i;
        const json_t *stage, *value;
        json_array_foreach (run->ok ? run_stages(run) : NULL, i, stage) {
            const char *name = json_get_text(stage, "name"), *key;
            json_object_foreach (json_object_get(stage, "metrics"), key, value) {
                const MetricColumn metric = describe_metric(run, stage, key);
                add_metric(metrics, &metric, name);
            }
            add_metric(metrics, &seconds, name);
            add_metric(metrics, &bytes, name);
        }
    }
    return metrics;
}

static bool needs_stage_name(const Results *results, const char *key)
{
    for (const RunResult *run = results->runs; run < results->runs + results->count; run++) {
        int reporters = 0;
        size_t i;
        const json_t *stage;
        json_array_foreach (run_stages(run), i, stage)
            reporters += json_object_get(json_object_get(stage, "metrics"), key) != NULL;
        if (reporters > 1)
            return true;
    }
    return g_strv_contains((const char *const *)results->keys, key);
}

/* Adds the metrics that judge a run, or else those that only describe it. */
static void add_reported(GPtrArray *metrics, const Results *results, const GPtrArray *by_stage,
                         bool judging)
{
    for (guint i = 0; i < by_stage->len; i++) {
        const MetricColumn *metric = by_stage->pdata[i];
        if (metric->kind == METRIC_REPORTED && metric->judges == judging)
            add_metric(metrics, metric,
                       needs_stage_name(results, metric->key) ? metric->stage : NULL);
    }
}

static GPtrArray *list_usual(const Results *results, const GPtrArray *by_stage, bool with_stability)
{
    GPtrArray *metrics = metrics_new();
    add_reported(metrics, results, by_stage, true);
    if (with_stability)
        add_metric(metrics, &stability, NULL);
    add_metric(metrics, &seconds, NULL);
    add_metric(metrics, &bytes, NULL);
    add_reported(metrics, results, by_stage, false);
    return metrics;
}

static bool refuse_name(KedgeContext *context, const GPtrArray *usual, const char *name)
{
    g_autofree char **names = g_new0(char *, usual->len + 1);
    for (guint i = 0; i < usual->len; i++)
        names[i] = ((const MetricColumn *)usual->pdata[i])->name;
    const char *nearest = nearest_name(name, (const char *const *)names);
    if (nearest)
        return context_fail_with(context, KEDGE_ERROR_USAGE,
                                 "no run reports '%s'; did you mean '%s'?", name, nearest);
    g_autofree char *all = g_strjoinv(", ", names);
    return context_fail_with(context, KEDGE_ERROR_USAGE, "no run reports '%s'; there are %s", name,
                             all);
}

/* Adds those of `from` that are called `name`, or with `any_stage` whose metric is. */
static bool add_named(GPtrArray *chosen, const GPtrArray *from, const char *name, bool any_stage)
{
    bool found = false;
    for (guint i = 0; i < from->len; i++) {
        const MetricColumn *metric = from->pdata[i];
        if (g_str_equal(name, any_stage ? metric->key : metric->name)) {
            add_metric(chosen, metric, metric->stage);
            found = true;
        }
    }
    return found;
}

GPtrArray *metrics_choose(KedgeContext *context, const Results *results, const char *const *names,
                          bool with_stability)
{
    g_autoptr(GPtrArray) by_stage = list_by_stage(results);
    g_autoptr(GPtrArray) usual = list_usual(results, by_stage, with_stability);
    if (!names)
        return g_steal_pointer(&usual);

    g_autoptr(GPtrArray) chosen = metrics_new();
    for (; *names; names++) {
        if (!add_named(chosen, usual, *names, true) &&
            !add_named(chosen, by_stage, *names, false)) {
            refuse_name(context, usual, *names);
            return NULL;
        }
    }
    return g_steal_pointer(&chosen);
}
