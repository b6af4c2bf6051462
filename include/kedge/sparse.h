/* Immutable sparse matrices, in fixed shards of rows. They spill to disk when memory is short. */
#pragma once

#include <kedge/matrix.h>

KEDGE_BEGIN_API

typedef struct KedgeSparse KedgeSparse;

/* Entries of one row, by rising column, none of them zero. They live as long as their matrix. */
typedef struct {
    int64_t length;
    const int32_t *columns;
    const float *values;
} KedgeEntries;

int64_t kedge_sparse_rows(const KedgeSparse *sparse);
int64_t kedge_sparse_columns(const KedgeSparse *sparse);
int64_t kedge_sparse_entries(const KedgeSparse *sparse);
KedgeEntries kedge_sparse_row(const KedgeSparse *sparse, int64_t row);

/* Those of a row's entries whose columns are in [first, end). */
KedgeEntries kedge_entries_between(KedgeEntries entries, int64_t first, int64_t end);

/* Building. Use one of the two ways to add, from one thread. Entries of one cell are summed. The
 * functions fail the builder's context when memory and disk run out, or on a value not finite. */

typedef struct KedgeSparseBuilder KedgeSparseBuilder;

/* Never NULL. The context must outlive the builder. */
KedgeSparseBuilder *kedge_sparse_builder_new(KedgeContext *context);

/* Appends a row. Its entries may come in any order. */
bool kedge_sparse_builder_add_row(KedgeSparseBuilder *builder, KedgeEntries entries);

/* Adds one entry anywhere. */
bool kedge_sparse_builder_add(KedgeSparseBuilder *builder, int64_t row, int32_t column,
                              float value);

/* The matrix, whose shape must hold all that was added. The builder takes no more entries. */
KedgeSparse *kedge_sparse_builder_finish(KedgeSparseBuilder *builder, int64_t rows,
                                         int64_t columns);

/* A matrix of `columns` columns with column j moved to target[j], or dropped where that is -1. */
KedgeSparse *kedge_sparse_move_columns(KedgeContext *context, const KedgeSparse *sparse,
                                       const int32_t *target, int64_t columns);

/* Passes over all entries. A spilled matrix is fast only if its rows are read roughly in order. */

/* kedge_parallel_sum() over the shards, which hold some 16,000 entries or 512 rows each. `sums` may
 * be NULL, with a `width` of 0. For sums as many as the columns, sweep instead. */
bool kedge_sparse_parallel(KedgeContext *context, const KedgeSparse *sparse, size_t scratch_bytes,
                           KedgeBlockFunc func, void *data, double *sums, int64_t width);

typedef void (*KedgeSweepFunc)(int64_t row, KedgeEntries part, void *data);

/* Visits every entry once, on all threads, for work that adds into both rows and columns. The
 * columns are cut into ranges, each of which follows its left neighbour down the rows, so every row
 * meets its entries from left to right and every column from top to bottom, one at a time. Where a
 * row is cut into parts, none of them empty, depends on the number of threads. Treat each entry on
 * its own, writing only to what belongs to its row or its column, and the result is that of a
 * serial loop, bit for bit. */
bool kedge_sparse_sweep(KedgeContext *context, const KedgeSparse *sparse, KedgeSweepFunc func,
                        void *data);

/* Y ← Y + S X and Y ← Y + Sᵀ X. */
void kedge_sparse_multiply(KedgeContext *context, const KedgeSparse *s, const KedgeMatrix *x,
                           KedgeMatrix *y);
void kedge_sparse_multiply_transposed(KedgeContext *context, const KedgeSparse *s,
                                      const KedgeMatrix *x, KedgeMatrix *y);

KEDGE_END_API
