/* Times the hot kernels on a corpus and its factor, for tests/bench/kernels.py. The table "times"
 * has the best of several calls of each, and the work of one: bytes for the products with the
 * counts, and floating-point operations for the rest. */
#include <kedge/kedge.h>
#include <math.h>

typedef struct {
    int width;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_INT(Options, width, 64, 1, 1000, "Columns of the eigensolver's block"),
    {0},
};

enum { CALLS = 7, BASIS_BLOCKS = 3, WATCHED = 300 };

static KedgeMatrix *random_matrix(KedgeContext *context, int64_t rows, int64_t columns)
{
    KedgeMatrix *a = kedge_matrix_new(context, rows, columns);
    KedgeRandom random = kedge_random(0, 0);
    for (int64_t i = 0; a && i < rows; i++)
        for (int64_t j = 0; j < columns; j++)
            kedge_row(a, i)[j] = (float)kedge_random_uniform(&random);
    return a;
}

#define TIME(table, name, work, call)                                                              \
    do {                                                                                           \
        double best = INFINITY;                                                                    \
        for (int i = 0; i < CALLS; i++) {                                                          \
            const int64_t start = g_get_monotonic_time();                                          \
            call;                                                                                  \
            const int64_t microseconds = g_get_monotonic_time() - start;                           \
            best = fmin(best, (double)microseconds / G_USEC_PER_SEC);                              \
        }                                                                                          \
        kedge_table_add_text(table, name);                                                         \
        kedge_table_add_number(table, best);                                                       \
        kedge_table_add_number(table, (double)(work));                                             \
    } while (false)

/* For each entry, gathering reads a dense row, and scattering reads and writes one. */
static void time_sparse(KedgeContext *context, const KedgeCorpus *corpus, int64_t width,
                        KedgeTable *times)
{
    const KedgeSparse *h = kedge_corpus_counts(corpus);
    kedge_auto KedgeOperator *c = kedge_corpus_operator(context, corpus, KEDGE_WEIGHTING_TOKENS);
    kedge_auto KedgeMatrix *x = random_matrix(context, kedge_sparse_columns(h), width);
    kedge_auto KedgeMatrix *y = random_matrix(context, kedge_sparse_columns(h), width);
    kedge_auto KedgeMatrix *t = random_matrix(context, kedge_sparse_rows(h), width);
    if (!t)
        return;
    const int64_t bytes = kedge_sparse_entries(h) * width * (int64_t)sizeof(float);
    TIME(times, "gather", bytes, kedge_sparse_multiply(context, h, x, t));
    TIME(times, "scatter", 2 * bytes, kedge_sparse_multiply_transposed(context, h, t, y));
    TIME(times, "operator", 3 * bytes, kedge_operator_apply(context, c, x, y));
}

static void time_dense(KedgeContext *context, int64_t words, int64_t width, KedgeTable *times)
{
    kedge_auto KedgeMatrix *x = random_matrix(context, words, width);
    kedge_auto KedgeMatrix *basis = random_matrix(context, words, BASIS_BLOCKS * width);
    kedge_auto KedgeMatrix64 *parts = kedge_matrix64_new(context, BASIS_BLOCKS * width, width);
    if (!parts)
        return;
    const int64_t flops = 2 * words * basis->columns * width;
    TIME(times, "inner", flops, kedge_multiply_inner(context, basis, x, parts));
    TIME(times, "update", flops, kedge_multiply_small(context, -1, basis, parts, 1, x));
}

/* In the first `watched` columns of Y Yᵀ, on or below the diagonal. */
static int64_t count_negatives(KedgeContext *context, const KedgeMatrix *y, int64_t watched)
{
    kedge_auto KedgeMatrix *products = kedge_matrix_new(context, y->rows, watched);
    if (!products)
        return 0;
    const KedgeMatrix first_rows = {watched, y->columns, y->stride, y->data};
    kedge_multiply_outer(context, 1, y, &first_rows, 0, products);
    int64_t count = 0;
    for (int64_t i = 0; i < y->rows; i++)
        for (int64_t j = 0; j < MIN(i + 1, watched); j++)
            count += kedge_row(products, i)[j] < 0;
    return count;
}

/* A negative entry costs one inner product and two updates of a row. */
static void time_correction(KedgeContext *context, const KedgeMatrix *y, KedgeTable *times)
{
    const int64_t count = MIN(WATCHED, y->rows), negatives = count_negatives(context, y, count);
    kedge_auto KedgeMatrix *z = kedge_matrix_copy(context, y);
    kedge_auto bool *watched = kedge_array(context, bool, y->rows);
    if (!watched)
        return;
    for (int64_t i = 0; i < count; i++)
        watched[i] = true;
    kedge_auto KedgeCorrection *e = kedge_correction_new(context, y, 0, watched);
    if (!e)
        return;
    TIME(times, "search", (2 * y->rows - count) * count * y->columns,
         kedge_unref(kedge_correction_new(context, y, 0, watched)));
    TIME(times, "cancel", 6 * negatives * y->columns, kedge_correction_apply(context, e, y, y, z));
}

static bool run(KedgeContext *context, const void *data)
{
    const Options *options = data;
    const KedgeMatrix *y = kedge_cooccurrence_matrix(kedge_input(context, "lowrank"));
    KedgeTable *times = kedge_table_start(context, "times", "kernel seconds work");
    time_sparse(context, kedge_input(context, "corpus"), options->width, times);
    time_dense(context, y->rows, options->width, times);
    time_correction(context, y, times);
    return kedge_ok(context);
}

KEDGE_PLUGIN(.name = "eval.kernels", .summary = "Time the hot kernels on a corpus",
             .flags = KEDGE_PLUGIN_UNCACHED, .inputs = KEDGE_PORTS({KEDGE_CORPUS}, {KEDGE_LOWRANK}),
             .params = params, .options_size = sizeof(Options), .run = run);
