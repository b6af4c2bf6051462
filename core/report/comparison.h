/* Runs side by side: a row for each run, or for the runs that differ only in their seed. */
#pragma once

#include "report/metrics.h"
#include "report/sheet.h"

typedef struct {
    const char *const *metrics; /* ended by NULL; NULL for all */
    const char *sort;           /* a setting or a metric, after '-' for the reverse; or NULL */
    const char *baseline;       /* a run, a variant or a folder; or NULL */
    bool each_seed;             /* a row for every run, whatever is swept */
    bool brief; /* without `metrics`, leave out those that neither judge the rows nor differ */
} ComparisonOptions;

/* Those of the page, and of the table that ends a run. */
extern const ComparisonOptions usual_comparison;

/* One metric in one row. Each number is NaN where it does not apply. */
typedef struct {
    double mean, deviation; /* over the row's runs */
    double change;          /* of the mean, from the baseline's */
    int decimals;           /* to show, the same down the column; -1 for an exponent instead */
    bool best, cached;
} Statistic;

typedef struct {
    const char *name;
    GPtrArray *runs;       /* of RunResult, borrowed */
    int failures;          /* among them */
    double rank;           /* by which rows are sorted */
    Statistic *statistics; /* one for each metric */
} Row;

typedef struct {
    const Results *results;
    GStrv keys;         /* the settings that differ between rows */
    GPtrArray *metrics; /* of MetricColumn */
    GPtrArray *rows;    /* of Row */
    bool has_seeds;     /* whether any row has several runs */
    bool has_baseline;
} Comparison;

Comparison *comparison_new(KedgeContext *context, const Results *results,
                           const ComparisonOptions *options);

/* Puts the best rows by a metric first, or the least by a setting. Ties keep their order. */
void comparison_sort(KedgeContext *context, Comparison *comparison, const char *by);

/* The mean and the sample's standard deviation over those of the row's runs that have a value. */
Statistic row_sum_up(KedgeContext *context, const Row *row, const MetricColumn *metric);

static inline const char *row_setting(const Row *row, const char *key)
{
    return run_setting(row->runs->pdata[0], key);
}

/* "ok", "failed", or "partial" if only some of its seeds failed. */
const char *row_status(const Row *row);

/* A statistic as people read it, with its deviation and its change. For g_free(). */
char *statistic_to_text(const Statistic *statistic, const MetricColumn *metric);

json_t *comparison_to_json(const Comparison *comparison);
void comparison_print(const Comparison *comparison, Format format, FILE *stream);
