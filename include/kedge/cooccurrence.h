/* The port types `full` and `lowrank`: word co-occurrence, as the symmetric N × N matrix C or as an
 * N × K factor Y that stands for C = Y Yᵀ. */
#pragma once

#include <kedge/operator.h>
#include <kedge/vocabulary.h>

KEDGE_BEGIN_API

typedef struct KedgeCooccurrence KedgeCooccurrence;

/* These keep a reference to the matrix, which must not change afterwards. They fail, naming the
 * cause, unless it is finite and has a row for each word, and C is square and symmetric too. In a
 * failed context the matrix may be NULL. */
KedgeCooccurrence *kedge_cooccurrence_new_full(KedgeContext *context,
                                               const KedgeVocabulary *vocabulary,
                                               const KedgeMatrix *c);
KedgeCooccurrence *kedge_cooccurrence_new_lowrank(KedgeContext *context,
                                                  const KedgeVocabulary *vocabulary,
                                                  const KedgeMatrix *y);

bool kedge_cooccurrence_is_full(const KedgeCooccurrence *cooccurrence);
const KedgeMatrix *kedge_cooccurrence_matrix(const KedgeCooccurrence *cooccurrence); /* C or Y */
const KedgeVocabulary *kedge_cooccurrence_vocabulary(const KedgeCooccurrence *cooccurrence);

/* C as an operator, in whichever form it is held. Never fails. */
KedgeOperator *kedge_cooccurrence_operator(const KedgeCooccurrence *cooccurrence);

/* A new Y of `topics` orthogonal columns, with Y Yᵀ the nearest such matrix to C. Fails, saying how
 * many topics the data can carry, if C has fewer positive eigenvalues or Y fewer columns. */
KedgeMatrix *kedge_cooccurrence_factor(KedgeContext *context, const KedgeCooccurrence *cooccurrence,
                                       int topics);

/* Fails with that same message unless `positive` eigenvalues are enough for `topics`. */
bool kedge_require_rank(KedgeContext *context, int positive, int topics);

/* Fails, with the size needed and the low-rank alternative, unless `copies` full matrices of
 * `words` words fit in memory. */
bool kedge_require_full(KedgeContext *context, int64_t words, int copies);

KEDGE_END_API
