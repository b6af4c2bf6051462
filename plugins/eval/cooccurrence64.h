/* A corpus's co-occurrence C, with every document counting the same, in float64 and without forming
 * it. The metrics expand squares whose terms nearly cancel, which float32 would not survive. */
#pragma once

#include <kedge/kedge.h>

typedef struct {
    const KedgeSparse *counts;
    int64_t words;
    double *weights;  /* each document's w in C = Σ w (h hᵀ − diag h) */
    double *row_sums; /* d = C e */
    double *diagonal;
    double *discounts; /* δ = Σ w h */
} Cooccurrence64;

/* An object. Fails as kedge_corpus_weights() does. */
Cooccurrence64 *cooccurrence64_new(KedgeContext *context, const KedgeCorpus *corpus);

/* A new C X. O(entries) time for each column of X. */
KedgeMatrix64 *cooccurrence64_apply(KedgeContext *context, const Cooccurrence64 *c,
                                    const KedgeMatrix64 *x);

/* A new Xᵀ C X, at half of that cost. */
KedgeMatrix64 *cooccurrence64_form(KedgeContext *context, const Cooccurrence64 *c,
                                   const KedgeMatrix64 *x);

/* A new matrix whose columns are those of C for the `count` given words. */
KedgeMatrix64 *cooccurrence64_columns(KedgeContext *context, const Cooccurrence64 *c,
                                      const int32_t *words, int count);
