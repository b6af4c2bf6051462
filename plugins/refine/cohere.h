/* A preference for top words that occur together (ours). It raises training NPMI by design.
 *
 * Among a topic's 30 top words, let s_i be word i's mean NPMI with the others, weighted by
 * their counts, less the topic's weighted mean of that. The word's count W becomes W exp(x_i), with
 *
 *     x_i = strength · s_i / (1 + W / 600)
 *
 * Like a prior, this moves a large count by a bounded number of tokens, so its effect fades as the
 * corpus grows. The topic loses about Σ W x² / (2 T) of log-likelihood a token. Where that exceeds
 * 0.01, as with the extreme NPMI of short documents, x is scaled down to lose no more. */
#pragma once

#include "expected.h"

/* Changes W after the last sweep, by one pass over the active rows of `corpus`. */
bool cohere(KedgeContext *context, const KedgeCorpus *corpus, double strength, Expected *words);
