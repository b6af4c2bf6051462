/* Products with C, as C X = Hᵀ (w ∘ H X) − δ ∘ X for the counts H. */
#include "cooccurrence64.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { DOCUMENTS_A_BLOCK = 256, WORDS_A_BLOCK = 512 };

static void cooccurrence64_clear(void *data)
{
    const Cooccurrence64 *c = data;
    kedge_unref(c->counts);
    kedge_unref(c->weights);
    kedge_unref(c->row_sums);
    kedge_unref(c->diagonal);
    kedge_unref(c->discounts);
}

static void add_document(const Cooccurrence64 *c, KedgeEntries h, double w)
{
    double tokens = 0;
    for (int64_t i = 0; i < h.length; i++)
        tokens += h.values[i];
    for (int64_t i = 0; i < h.length; i++) {
        const double count = h.values[i];
        c->row_sums[h.columns[i]] += w * count * (tokens - 1);
        c->diagonal[h.columns[i]] += w * count * (count - 1);
        c->discounts[h.columns[i]] += w * count;
    }
}

Cooccurrence64 *cooccurrence64_new(KedgeContext *context, const KedgeCorpus *corpus)
{
    kedge_auto Cooccurrence64 *c = kedge_object_new(sizeof *c, cooccurrence64_clear);
    c->counts = kedge_ref(kedge_corpus_counts(corpus));
    c->words = kedge_sparse_columns(c->counts);
    c->weights = kedge_corpus_weights(context, corpus, KEDGE_WEIGHTING_DOCUMENTS);
    c->row_sums = kedge_array(context, double, c->words);
    c->diagonal = kedge_array(context, double, c->words);
    c->discounts = kedge_array(context, double, c->words);
    if (!kedge_ok(context))
        return NULL;
    for (int64_t m = 0; m < kedge_sparse_rows(c->counts); m++)
        add_document(c, kedge_sparse_row(c->counts, m), c->weights[m]);
    kedge_share_sum(context, c->row_sums, c->words);
    kedge_share_sum(context, c->diagonal, c->words);
    return kedge_share_sum(context, c->discounts, c->words) ? g_steal_pointer(&c) : NULL;
}

typedef struct {
    const Cooccurrence64 *c;
    const KedgeMatrix64 *x;
    KedgeMatrix64 *per_document; /* w ∘ H X */
    KedgeMatrix64 *y;
} Product;

KEDGE_INLINE void add_scaled(double *restrict to, double scale, const double *from, int64_t count)
{
    for (int64_t k = 0; k < count; k++)
        to[k] += scale * from[k];
}

/* u ← u + scale · Xᵀ h */
KEDGE_KERNEL(gather, (KedgeEntries h, double scale, const KedgeMatrix64 *x, double *u),
             (h, scale, x, u))
{
    for (int64_t i = 0; i < h.length; i++)
        add_scaled(u, scale * h.values[i], kedge_row(x, h.columns[i]), x->columns);
}

/* Y ← Y + h uᵀ */
KEDGE_KERNEL(scatter, (KedgeEntries h, const double *u, KedgeMatrix64 *y), (h, u, y))
{
    for (int64_t i = 0; i < h.length; i++)
        add_scaled(kedge_row(y, h.columns[i]), h.values[i], u, y->columns);
}

static void gather_block(const KedgeBlock *block, void *data)
{
    const Product *p = data;
    for (int64_t m = block->begin; m < block->end; m++)
        if (p->c->weights[m] > 0)
            gather(kedge_sparse_row(p->c->counts, m), p->c->weights[m], p->x,
                   kedge_row(p->per_document, m));
}

static void scatter_part(int64_t m, KedgeEntries part, void *data)
{
    const Product *p = data;
    if (p->c->weights[m] > 0)
        scatter(part, kedge_row(p->per_document, m), p->y);
}

KedgeMatrix64 *cooccurrence64_apply(KedgeContext *context, const Cooccurrence64 *c,
                                    const KedgeMatrix64 *x)
{
    kedge_auto KedgeMatrix64 *per_document =
        kedge_matrix64_new(context, kedge_sparse_rows(c->counts), x->columns);
    kedge_auto KedgeMatrix64 *y = kedge_matrix64_new(context, c->words, x->columns);
    Product product = {c, x, per_document, y};
    if (!y || !kedge_sparse_parallel(context, c->counts, 0, gather_block, &product, NULL, 0) ||
        !kedge_sparse_sweep(context, c->counts, scatter_part, &product) ||
        !kedge_share_sum(context, y->data, y->rows * y->columns))
        return NULL;
    for (int64_t i = 0; i < c->words; i++)
        add_scaled(kedge_row(y, i), -c->discounts[i], kedge_row(x, i), x->columns);
    return g_steal_pointer(&y);
}

/* sums ← sums + sign · Uᵀ U, on and above the diagonal. */
static void add_gram(const KedgeBlock *block, double sign, int width)
{
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, width, (int)(block->end - block->begin),
                sign, block->scratch, width, 1, block->sums, width);
}

static void form_documents(const KedgeBlock *block, void *data)
{
    const Product *p = data;
    const int width = (int)p->x->columns;
    double *u = memset(block->scratch, 0, DOCUMENTS_A_BLOCK * sizeof *u * width);
    for (int64_t m = block->begin; m < block->end; m++, u += width)
        if (p->c->weights[m] > 0)
            gather(kedge_sparse_row(p->c->counts, m), sqrt(p->c->weights[m]), p->x, u);
    add_gram(block, 1, width);
}

static void form_words(const KedgeBlock *block, void *data)
{
    const Product *p = data;
    const int width = (int)p->x->columns;
    double *u = memset(block->scratch, 0, WORDS_A_BLOCK * sizeof *u * width);
    for (int64_t i = block->begin; i < block->end; i++, u += width)
        add_scaled(u, sqrt(p->c->discounts[i]), kedge_row(p->x, i), width);
    add_gram(block, -1, width);
}

KedgeMatrix64 *cooccurrence64_form(KedgeContext *context, const Cooccurrence64 *c,
                                   const KedgeMatrix64 *x)
{
    const int64_t width = x->columns, row_bytes = width * (int64_t)sizeof(double);
    kedge_auto KedgeMatrix64 *form = kedge_matrix64_new(context, width, width);
    kedge_auto KedgeMatrix64 *discount = kedge_matrix64_new(context, width, width);
    Product product = {c, x};
    if (!form || !discount ||
        !kedge_parallel_sum(context, kedge_sparse_rows(c->counts), DOCUMENTS_A_BLOCK,
                            DOCUMENTS_A_BLOCK * row_bytes, form_documents, &product, form->data,
                            width * width) ||
        !kedge_share_sum(context, form->data, width * width) ||
        !kedge_parallel_sum(context, c->words, WORDS_A_BLOCK, WORDS_A_BLOCK * row_bytes, form_words,
                            &product, discount->data, width * width))
        return NULL;
    for (int64_t k = 0; k < width; k++)
        for (int64_t l = k; l < width; l++)
            kedge_row(form, l)[k] = kedge_row(form, k)[l] += kedge_row(discount, k)[l];
    return g_steal_pointer(&form);
}

/* Adds what a document gives to the columns. `first` and `next` list each word's columns, from 1.
 */
static void add_to_columns(KedgeEntries h, double w, const int *first, const int *next,
                           KedgeMatrix64 *columns)
{
    for (int64_t a = 0; a < h.length; a++)
        for (int at = first[h.columns[a]]; at > 0; at = next[at])
            for (int64_t i = 0; i < h.length; i++)
                kedge_row(columns, h.columns[i])[at - 1] +=
                    w * h.values[a] * ((double)h.values[i] - (i == a));
}

KedgeMatrix64 *cooccurrence64_columns(KedgeContext *context, const Cooccurrence64 *c,
                                      const int32_t *words, int count)
{
    kedge_auto int *first = kedge_array(context, int, c->words);
    kedge_auto int *next = kedge_array(context, int, count + 1);
    kedge_auto KedgeMatrix64 *columns = kedge_matrix64_new(context, c->words, count);
    if (!first || !next || !columns)
        return NULL;
    for (int at = 1; at <= count; at++) {
        next[at] = first[words[at - 1]];
        first[words[at - 1]] = at;
    }
    for (int64_t m = 0; m < kedge_sparse_rows(c->counts) && kedge_ok(context); m++)
        add_to_columns(kedge_sparse_row(c->counts, m), c->weights[m], first, next, columns);
    return kedge_share_sum(context, columns->data, c->words * count) ? g_steal_pointer(&columns)
                                                                     : NULL;
}
