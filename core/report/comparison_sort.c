/* The order of a comparison's rows. */
#include "report/comparison.h"
#include "report/value.h"

typedef struct {
    const char *key; /* a setting, or NULL to go by the rows' ranks */
    int direction;
} Order;

/* Rows without a rank come last in either direction. */
static int compare_rows(const void *first, const void *second, void *data)
{
    const Order *order = data;
    const Row *a = *(Row *const *)first, *b = *(Row *const *)second;
    if (order->key)
        return order->direction *
               compare_values(row_setting(a, order->key), row_setting(b, order->key));
    return compare_numbers(order->direction * a->rank, order->direction * b->rank);
}

/* The metric need not be one of those shown. */
static void rank_by_metric(KedgeContext *context, const Comparison *comparison, const char *name)
{
    const char *const names[] = {name, NULL};
    g_autoptr(GPtrArray) metrics =
        metrics_choose(context, comparison->results, names, comparison->has_seeds);
    for (guint r = 0; metrics && r < comparison->rows->len; r++) {
        const MetricColumn *metric = metrics->pdata[0];
        Row *row = comparison->rows->pdata[r];
        row->rank = metric_badness(metric, row_sum_up(context, row, metric).mean);
    }
}

void comparison_sort(KedgeContext *context, Comparison *comparison, const char *by)
{
    const bool reversed = *by == '-';
    const char *name = by + reversed;
    Order order = {.direction = reversed ? -1 : 1};
    if (g_strv_contains((const char *const *)comparison->keys, name))
        order.key = name;
    else
        rank_by_metric(context, comparison, name);
    g_ptr_array_sort_with_data(comparison->rows, compare_rows, &order);
}
