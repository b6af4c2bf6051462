/* A comparison as JSON, for programs and for the report page. */
#include "report/comparison.h"

#include <math.h>

/* The first error among the row's runs, or NULL. */
static const char *row_error(const Row *row)
{
    for (guint i = 0; i < row->runs->len; i++) {
        const RunResult *run = row->runs->pdata[i];
        if (!run->ok)
            return json_get_text(run->record, "error");
    }
    return NULL;
}

static json_t *statistic_to_json(const Statistic *statistic, const MetricColumn *metric)
{
    g_autofree char *text = statistic_to_text(statistic, metric);
    return json_pack("{so so so sb sb ss}", "value", json_from_number(statistic->mean), "deviation",
                     json_from_number(statistic->deviation), "change",
                     json_from_number(statistic->change), "best", statistic->best, "cached",
                     statistic->cached, "text", text);
}

static json_t *row_to_json(const Comparison *comparison, const Row *row)
{
    json_t *settings = json_object(), *runs = json_array(), *values = json_object();
    for (char **key = comparison->keys; *key; key++)
        json_object_set_new(settings, *key, json_from_text(row_setting(row, *key)));
    for (guint i = 0; i < row->runs->len; i++)
        json_array_append_new(runs, json_from_text(((const RunResult *)row->runs->pdata[i])->name));
    for (guint m = 0; m < comparison->metrics->len; m++) {
        const MetricColumn *metric = comparison->metrics->pdata[m];
        if (!isnan(row->statistics[m].mean))
            json_object_set_new(values, metric->name,
                                statistic_to_json(&row->statistics[m], metric));
    }
    return json_pack("{ss so so ss ss? so}", "run", row->name, "runs", runs, "settings", settings,
                     "status", row_status(row), "error", row_error(row), "metrics", values);
}

json_t *comparison_to_json(const Comparison *comparison)
{
    json_t *metrics = json_array(), *rows = json_array();
    for (guint m = 0; m < comparison->metrics->len; m++) {
        const MetricColumn *metric = comparison->metrics->pdata[m];
        json_array_append_new(metrics, json_pack("{ss ss ss}", "name", metric->name, "better",
                                                 metric_better_name(metric), "help", metric->help));
    }
    for (guint r = 0; r < comparison->rows->len; r++)
        json_array_append_new(rows, row_to_json(comparison, comparison->rows->pdata[r]));
    return json_pack("{so so so}", "settings", json_from_texts(comparison->keys), "metrics",
                     metrics, "rows", rows);
}
