/* Compressed sparse rows, cut into shards. A shard is the unit of parallel work. Its rows depend on
 * the matrix alone, so sums over shards have one order on any machine. */
#include "linalg/sparse.h"

#include "base/numbers.h"

static void sparse_clear(void *data)
{
    const KedgeSparse *sparse = data;
    kedge_unref(sparse->starts);
    kedge_unref(sparse->entries);
    kedge_unref(sparse->shard_starts);
}

static bool cut_into_shards(KedgeContext *context, KedgeSparse *sparse)
{
    const int64_t most = kedge_sparse_entries(sparse) / SHARD_ENTRIES + sparse->rows / SHARD_ROWS;
    sparse->shard_starts = kedge_array(context, int64_t, most + 2);
    if (!sparse->shard_starts)
        return false;

    for (int64_t row = 0; row < sparse->rows;) {
        const int64_t last = MIN(row + SHARD_ROWS, sparse->rows);
        for (int64_t entries = 0; row < last && entries < SHARD_ENTRIES; row++)
            entries += kedge_sparse_row(sparse, row).length;
        sparse->shard_starts[++sparse->shards] = row;
    }
    return true;
}

/* The quantiles only share work out, so a sample of the rows is enough. */
static bool find_quantiles(KedgeContext *context, KedgeSparse *sparse)
{
    enum { SAMPLE_ENTRIES = 1 << 18 };
    kedge_auto int32_t *counts = kedge_array(context, int32_t, sparse->columns);
    if (!counts)
        return false;

    int64_t sampled = 0;
    const int64_t step = kedge_sparse_entries(sparse) / SAMPLE_ENTRIES + 1;
    for (int64_t row = 0; row < sparse->rows; row += step) {
        const KedgeEntries entries = kedge_sparse_row(sparse, row);
        for (int64_t i = 0; i < entries.length; i++)
            counts[entries.columns[i]]++;
        sampled += entries.length;
    }
    int32_t column = 0;
    for (int64_t q = 1, passed = 0; q < QUANTILES; q++) {
        while (passed < sampled * q / QUANTILES)
            passed += counts[column++];
        sparse->quantiles[q] = column;
    }
    sparse->quantiles[QUANTILES] = (int32_t)sparse->columns;
    return true;
}

KedgeSparse *sparse_new(KedgeContext *context, Spill *starts, Spill *entries, int64_t columns)
{
    kedge_auto KedgeSparse *sparse = kedge_object_new(sizeof *sparse, sparse_clear);
    sparse->rows = spill_size(starts) / (int64_t)sizeof(int64_t) - 1;
    sparse->columns = columns;
    sparse->starts = kedge_ref(starts);
    sparse->entries = kedge_ref(entries);
    const bool made = spill_seal(context, starts) && spill_seal(context, entries) &&
                      cut_into_shards(context, sparse) && find_quantiles(context, sparse);
    if (made && spill_is_on_disk(entries)) {
        g_autofree char *size = format_bytes((double)spill_size(entries));
        kedge_note(context, "keeping %s of counts on disk in %s, to stay within --memory", size,
                   spill_folder());
    }
    return made ? kedge_ref(sparse) : NULL;
}

int64_t kedge_sparse_rows(const KedgeSparse *sparse)
{
    return sparse->rows;
}

int64_t kedge_sparse_columns(const KedgeSparse *sparse)
{
    return sparse->columns;
}

int64_t kedge_sparse_entries(const KedgeSparse *sparse)
{
    return spill_size(sparse->entries) / ENTRY_BYTES;
}

KedgeEntries kedge_sparse_row(const KedgeSparse *sparse, int64_t row)
{
    static const int32_t no_column;
    static const float no_value;
    const int64_t *start =
        spill_read(sparse->starts, row * (int64_t)sizeof *start, 2 * sizeof *start);
    const int64_t length = start[1] - start[0];
    if (length == 0)
        return (KedgeEntries){0, &no_column, &no_value};
    const int32_t *columns =
        spill_read(sparse->entries, start[0] * ENTRY_BYTES, length * ENTRY_BYTES);
    return (KedgeEntries){length, columns, (const float *)(columns + length)};
}

static int64_t entries_before(KedgeEntries entries, int64_t column)
{
    if (entries.length == 0 || entries.columns[0] >= column)
        return 0;
    if (entries.columns[entries.length - 1] < column)
        return entries.length;
    int64_t last_before = 0;
    for (int64_t span = entries.length; span > 1; span -= span / 2)
        last_before += entries.columns[last_before + span / 2] < column ? span / 2 : 0;
    return last_before + 1;
}

KedgeEntries kedge_entries_between(KedgeEntries entries, int64_t first, int64_t end)
{
    const int64_t skipped = entries_before(entries, first);
    return (KedgeEntries){entries_before(entries, MAX(first, end)) - skipped,
                          entries.columns + skipped, entries.values + skipped};
}

typedef struct {
    const KedgeSparse *sparse;
    KedgeBlockFunc func;
    void *data;
} Pass;

static void visit_shard(const KedgeBlock *shard, void *data)
{
    const Pass *pass = data;
    const int64_t *starts = pass->sparse->shard_starts;
    const KedgeBlock rows = {starts[shard->begin], starts[shard->end], shard->scratch, shard->sums};
    pass->func(&rows, pass->data);
}

bool kedge_sparse_parallel(KedgeContext *context, const KedgeSparse *sparse, size_t scratch_bytes,
                           KedgeBlockFunc func, void *data, double *sums, int64_t width)
{
    return kedge_parallel_sum(context, sparse->shards, 1, scratch_bytes, visit_shard,
                              &(Pass){sparse, func, data}, sums, width);
}
