/* How far a model is from the co-occurrence that it should explain. `norms` are the squared norms
 * of C's rows. Each function reports its metrics, if the model has what they need. */
#pragma once

#include "cooccurrence64.h"

/* `approximation`, `approximation_offdiagonal` and `relative_approximation` */
bool report_approximation(KedgeContext *context, const KedgeModel *model, const Cooccurrence64 *c,
                          const double *norms);

/* `recovery` and `relative_recovery` */
bool report_recovery(KedgeContext *context, const KedgeModel *model, const Cooccurrence64 *c,
                     const double *norms);
