/* The PSD projection of Y Yᵀ + Δ to first order in a small symmetric Δ, without an eigensolver. */
#pragma once

#include <kedge/kedge.h>

/* Moves Y so that Y Yᵀ is that projection, given P = Δ Y, which it overwrites. Returns false, and
 * leaves Y alone, if Δ is too large for first order or the context has failed. */
bool project_to_first_order(KedgeContext *context, KedgeMatrix *y, KedgeMatrix *p);
