/* A comparison as a table, for people or for programs. */
#include "report/comparison.h"

#include <math.h>

enum { FAILURES_EXPLAINED = 5 };

static void append_number(GString *text, double number, int decimals, const MetricColumn *metric)
{
    g_autofree char *shown = metric_format(metric, number, decimals);
    g_string_append(text, shown);
}

char *statistic_to_text(const Statistic *statistic, const MetricColumn *metric)
{
    GString *text = g_string_new(NULL);
    if (!isnan(statistic->mean))
        append_number(text, statistic->mean, statistic->decimals, metric);
    if (!isnan(statistic->deviation)) {
        g_string_append(text, " ± ");
        append_number(text, statistic->deviation, statistic->decimals, metric);
    }
    if (!isnan(statistic->change)) {
        g_string_append(text, statistic->change < 0 ? " (" : " (+");
        append_number(text, statistic->change, statistic->decimals, metric);
        g_string_append_c(text, ')');
    }
    return g_string_free(text, false);
}

static bool row_is_cached(const Comparison *comparison, const Row *row)
{
    for (guint m = 0; m < comparison->metrics->len; m++)
        if (row->statistics[m].cached)
            return true;
    return false;
}

/* For people */

static void add_statistic(Sheet *sheet, const Statistic *statistic, const MetricColumn *metric)
{
    g_autofree char *text = statistic_to_text(statistic, metric);
    Cell *cell = sheet_add_text(sheet, text);
    cell->best = statistic->best;
    cell->cached = statistic->cached;
}

/* A single row reads better as a list. */
static void fill_list(Sheet *sheet, const Comparison *comparison)
{
    const Row *row = comparison->rows->pdata[0];
    sheet->key_columns = 1;
    sheet_add_column(sheet, "metric", COLUMN_TEXT);
    sheet_add_column(sheet, row->name, COLUMN_NUMBER);
    for (guint m = 0; m < comparison->metrics->len; m++) {
        const MetricColumn *metric = comparison->metrics->pdata[m];
        sheet_add_text(sheet, metric->name);
        add_statistic(sheet, &row->statistics[m], metric);
    }
}

static void fill_table(Sheet *sheet, const Comparison *comparison)
{
    const bool by_name = !comparison->keys[0];
    if (by_name)
        sheet_add_column(sheet, "run", COLUMN_TEXT);
    for (char **key = comparison->keys; *key; key++)
        sheet_add_column(sheet, *key, COLUMN_TEXT);
    sheet->key_columns = sheet_columns(sheet);
    for (guint m = 0; m < comparison->metrics->len; m++)
        sheet_add_column(sheet, ((MetricColumn *)comparison->metrics->pdata[m])->name,
                         COLUMN_NUMBER);

    for (guint r = 0; r < comparison->rows->len; r++) {
        const Row *row = comparison->rows->pdata[r];
        if (by_name)
            sheet_add_text(sheet, row->name);
        for (char **key = comparison->keys; *key; key++)
            sheet_add_text(sheet, row_setting(row, *key));
        for (guint m = 0; m < comparison->metrics->len; m++) {
            if (m == 0 && row->failures == (int)row->runs->len)
                sheet_add_text(sheet, "failed");
            else
                add_statistic(sheet, &row->statistics[m], comparison->metrics->pdata[m]);
        }
    }
}

static void add_notes(Sheet *sheet, const Comparison *comparison)
{
    bool cached = false;
    for (guint r = 0; r < comparison->rows->len; r++)
        cached |= row_is_cached(comparison, comparison->rows->pdata[r]);
    if (cached)
        sheet_add_note(sheet, "† Cached: the time of the run that computed it.");
    if (comparison->has_seeds)
        sheet_add_note(sheet, "Mean ± standard deviation over the seeds.");
    if (comparison->has_baseline)
        sheet_add_note(sheet, "In brackets, the difference from the baseline.");

    int failures = 0;
    const Results *results = comparison->results;
    for (const RunResult *run = results->runs; run < results->runs + results->count; run++)
        if (!run->ok && ++failures <= FAILURES_EXPLAINED)
            sheet_add_note(sheet, "%s failed: %s", run->name, json_get_text(run->record, "error"));
    if (failures > FAILURES_EXPLAINED)
        sheet_add_note(sheet, "%d runs failed in all; --format json gives every cause.", failures);
}

/* For programs */

static void add_suffixed_column(Sheet *sheet, const char *name, const char *suffix)
{
    g_autofree char *heading = g_strconcat(name, suffix, NULL);
    sheet_add_column(sheet, heading, COLUMN_NUMBER);
}

static void add_exact_columns(Sheet *sheet, const Comparison *comparison)
{
    sheet_add_column(sheet, "run", COLUMN_TEXT);
    for (char **key = comparison->keys; *key; key++)
        sheet_add_column(sheet, *key, COLUMN_TEXT);
    sheet_add_column(sheet, "status", COLUMN_TEXT);
    sheet_add_column(sheet, "cached", COLUMN_TEXT);
    if (comparison->has_seeds)
        sheet_add_column(sheet, "seeds", COLUMN_NUMBER);
    for (guint m = 0; m < comparison->metrics->len; m++) {
        const MetricColumn *metric = comparison->metrics->pdata[m];
        sheet_add_column(sheet, metric->name, COLUMN_NUMBER);
        if (comparison->has_seeds && metric->kind != METRIC_STABILITY)
            add_suffixed_column(sheet, metric->name, "_sd");
        if (comparison->has_baseline)
            add_suffixed_column(sheet, metric->name, "_change");
    }
}

static void add_exact_row(Sheet *sheet, const Comparison *comparison, const Row *row)
{
    sheet_add_text(sheet, row->name);
    for (char **key = comparison->keys; *key; key++)
        sheet_add_text(sheet, row_setting(row, *key));
    sheet_add_text(sheet, row_status(row));
    sheet_add_text(sheet, row_is_cached(comparison, row) ? "true" : "false");
    if (comparison->has_seeds)
        sheet_add_number(sheet, (int)row->runs->len - row->failures);
    for (guint m = 0; m < comparison->metrics->len; m++) {
        const MetricColumn *metric = comparison->metrics->pdata[m];
        sheet_add_number(sheet, row->statistics[m].mean);
        if (comparison->has_seeds && metric->kind != METRIC_STABILITY)
            sheet_add_number(sheet, row->statistics[m].deviation);
        if (comparison->has_baseline)
            sheet_add_number(sheet, row->statistics[m].change);
    }
}

void comparison_print(const Comparison *comparison, Format format, FILE *stream)
{
    if (format == FORMAT_JSON) {
        json_auto_t *json = comparison_to_json(comparison);
        json_print("kedge-comparison", json, stream);
        return;
    }
    kedge_auto Sheet *sheet = sheet_new(NULL);
    if (format == FORMAT_TSV) {
        add_exact_columns(sheet, comparison);
        for (guint r = 0; r < comparison->rows->len; r++)
            add_exact_row(sheet, comparison, comparison->rows->pdata[r]);
    } else if (format == FORMAT_TERMINAL && comparison->rows->len == 1) {
        fill_list(sheet, comparison);
    } else {
        fill_table(sheet, comparison);
    }
    add_notes(sheet, comparison);
    sheet_print(sheet, format, stream);
}
