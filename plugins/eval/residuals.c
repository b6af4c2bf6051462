/* Both residuals are expanded squares, which need only N × K and K × K matrices:
 *
 *     ‖C − B A Bᵀ‖²      = ‖C‖² − 2 ⟨A, Bᵀ C B⟩ + ⟨Γ A, A Γ⟩,       Γ = Bᵀ B
 *     ‖C̄_i − b̃_iᵀ C̄_S‖² = ‖C̄_i‖² − 2 b̃_i · C̄_S C̄_i + b̃_iᵀ G b̃_i,   G = C̄_S C̄_Sᵀ */
#include "residuals.h"

#include <cblas.h>
#include <math.h>

enum { WORDS_A_BLOCK = 256 };
static const double GROUP_FLOOR = 1e-10;

static void gram_block(const KedgeBlock *block, void *data)
{
    const KedgeMatrix64 *x = data;
    const int width = (int)x->columns;
    const double *rows = kedge_row(x, block->begin);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, width, width,
                (int)(block->end - block->begin), 1, rows, width, rows, width, 0, block->sums,
                width);
}

/* A new Xᵀ X. */
static KedgeMatrix64 *gram(KedgeContext *context, const KedgeMatrix64 *x)
{
    kedge_auto KedgeMatrix64 *g = kedge_matrix64_new(context, x->columns, x->columns);
    if (!g || !kedge_parallel_sum(context, x->rows, WORDS_A_BLOCK, 0, gram_block, (void *)x,
                                  g->data, x->columns * x->columns))
        return NULL;
    return g_steal_pointer(&g);
}

/* product ← X S, for `rows` rows of X and a square S. */
static void multiply(const double *x, int64_t rows, const KedgeMatrix64 *s, double *product)
{
    const int width = (int)s->columns;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, width, width, 1, x, width,
                s->data, width, 0, product, width);
}

static double dot(const double *a, const double *b, int64_t count)
{
    return cblas_ddot((int)count, a, 1, b, 1);
}

typedef struct {
    const KedgeMatrix64 *b, *a;
    const Cooccurrence64 *c;
} Diagonal;

/* Sums (C_ii − b_iᵀ A b_i)². */
static void diagonal_block(const KedgeBlock *block, void *data)
{
    const Diagonal *d = data;
    double *ba = block->scratch;
    multiply(kedge_row(d->b, block->begin), block->end - block->begin, d->a, ba);
    for (int64_t i = block->begin; i < block->end; i++, ba += d->b->columns) {
        const double residual = d->c->diagonal[i] - dot(ba, kedge_row(d->b, i), d->b->columns);
        block->sums[0] += residual * residual;
    }
}

bool report_approximation(KedgeContext *context, const KedgeModel *model, const Cooccurrence64 *c,
                          const double *norms)
{
    const KedgeMatrix64 *b = kedge_model_topics(model), *a = kedge_model_correlations(model);
    if (!a)
        return true;
    const int64_t cells = a->rows * a->columns;
    kedge_auto KedgeMatrix64 *form = cooccurrence64_form(context, c, b), *gamma = gram(context, b);
    kedge_auto double *gamma_a = kedge_array(context, double, cells);
    kedge_auto double *a_gamma = kedge_array(context, double, cells);
    double on_diagonal = 0, whole = 0;
    if (!kedge_parallel_sum(context, b->rows, WORDS_A_BLOCK,
                            WORDS_A_BLOCK * b->columns * sizeof(double), diagonal_block,
                            &(Diagonal){b, a, c}, &on_diagonal, 1))
        return false;

    for (int64_t i = 0; i < c->words; i++)
        whole += norms[i];
    multiply(gamma->data, a->rows, a, gamma_a);
    multiply(a->data, a->rows, gamma, a_gamma);
    const double square =
        whole - 2 * dot(a->data, form->data, cells) + dot(gamma_a, a_gamma, cells);
    kedge_report(context, "approximation", sqrt(fmax(square, 0)));
    kedge_report(context, "approximation_offdiagonal", sqrt(fmax(square - on_diagonal, 0)));
    kedge_report(context, "relative_approximation", sqrt(fmax(square, 0) / whole));
    return kedge_ok(context);
}

/* One entry of an anchor's row of C̄, from its words' entries in C: for a group, their harmonic
 * mean. A word that the corpus lacks has a zero row. */
static double anchor_entry(const KedgeAnchor *anchor, const double *entries, const double *row_sums)
{
    double inverses = 0;
    for (int i = 0; i < anchor->word_count; i++) {
        const double sum = row_sums[anchor->words[i]], entry = sum > 0 ? entries[i] / sum : 0;
        if (anchor->word_count == 1)
            return entry;
        inverses += 1 / fmax(entry, GROUP_FLOOR);
    }
    return anchor->word_count / inverses;
}

/* A new C̄_Sᵀ. */
static KedgeMatrix64 *anchor_columns(KedgeContext *context, const KedgeModel *model,
                                     const Cooccurrence64 *c)
{
    const KedgeAnchor *anchors = kedge_model_anchors(model);
    const int topics = kedge_model_size(model);
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(int32_t));
    for (int k = 0; k < topics; k++)
        g_array_append_vals(words, anchors[k].words, anchors[k].word_count);
    kedge_auto KedgeMatrix64 *plain =
        cooccurrence64_columns(context, c, (int32_t *)words->data, (int)words->len);
    KedgeMatrix64 *columns = kedge_matrix64_new(context, c->words, topics);

    for (int64_t i = 0; columns && i < c->words; i++) {
        const double *entries = kedge_row(plain, i);
        for (int k = 0; k < topics; entries += anchors[k++].word_count)
            kedge_row(columns, i)[k] = anchor_entry(&anchors[k], entries, c->row_sums);
    }
    return columns;
}

enum { RESIDUALS, RELATIVE_RESIDUALS, WORDS, TOTALS };

typedef struct {
    const KedgeModel *model;
    const Cooccurrence64 *c;
    const double *norms;
    const KedgeMatrix64 *g, *products; /* G and C C̄_Sᵀ */
} Recovery;

/* Words that the corpus lacks have no row of C̄, and are left out. */
static void recovery_block(const KedgeBlock *block, void *data)
{
    const Recovery *r = data;
    const int64_t topics = r->g->columns, rows = block->end - block->begin;
    double *shares = block->scratch, *shares_g = shares + rows * topics;
    for (int64_t i = 0; i < rows; i++)
        kedge_model_word_topics(r->model, (int32_t)(block->begin + i), shares + i * topics);
    multiply(shares, rows, r->g, shares_g);

    for (int64_t i = block->begin; i < block->end; i++, shares += topics, shares_g += topics) {
        const double d = r->c->row_sums[i];
        if (d <= 0 || r->norms[i] == 0)
            continue;
        const double own = r->norms[i] / (d * d);
        const double cross = dot(shares, kedge_row(r->products, i), topics) / d;
        const double square = fmax(own - 2 * cross + dot(shares, shares_g, topics), 0);
        block->sums[RESIDUALS] += sqrt(square);
        block->sums[RELATIVE_RESIDUALS] += sqrt(square / own);
        block->sums[WORDS]++;
    }
}

bool report_recovery(KedgeContext *context, const KedgeModel *model, const Cooccurrence64 *c,
                     const double *norms)
{
    if (!kedge_model_anchors(model))
        return true;
    kedge_auto KedgeMatrix64 *columns = anchor_columns(context, model, c);
    if (!columns)
        return false;
    kedge_auto KedgeMatrix64 *g = gram(context, columns);
    kedge_auto KedgeMatrix64 *products = cooccurrence64_apply(context, c, columns);
    double totals[TOTALS];
    if (!kedge_parallel_sum(context, c->words, WORDS_A_BLOCK,
                            columns->columns * 2 * WORDS_A_BLOCK * sizeof(double), recovery_block,
                            &(Recovery){model, c, norms, g, products}, totals, TOTALS))
        return false;
    kedge_report(context, "recovery", totals[RESIDUALS] / totals[WORDS]);
    kedge_report(context, "relative_recovery", totals[RELATIVE_RESIDUALS] / totals[WORDS]);
    return kedge_ok(context);
}
