/* A preference for top words that occur together (ours). It raises training NPMI by design.
 *
 * Among a topic's 30 top words, let s_i be word i's mean NPMI with the others, weighted by
 * their counts, less the topic's weighted mean of that. The word's count W becomes
 *
 *     W exp(strength · s_i / √(1 + W / 100))
 *
 * A large count thus moves by a bounded number of its standard errors, and the effect on the
 * probabilities fades as the corpus grows. One pass over the counts. */
#pragma once

#include <kedge/kedge.h>

/* Changes `counts`, which is words × topics, by the active rows of `corpus`. */
bool cohere(KedgeContext *context, const KedgeCorpus *corpus, double strength, KedgeMatrix *counts);
