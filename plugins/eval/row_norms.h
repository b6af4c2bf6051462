/* The squared norms of C's rows, each as a new array. */
#pragma once

#include "cooccurrence64.h"

/* In O(Σ L²) time for L distinct words a document. */
double *row_norms_exact(KedgeContext *context, const Cooccurrence64 *c);

/* Estimated from `probes` random vectors, in O(entries) time each. */
double *row_norms_sketch(KedgeContext *context, const Cooccurrence64 *c, int probes, int seed);
