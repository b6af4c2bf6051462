/* The iterates of AP, DR and ENN are low rank plus a constant plus a sparse part. Held as
 * operators, they need no N × N matrix, and a product costs O(K) a row and sparse entry. */
#pragma once

#include <kedge/kedge.h>

/* Y Yᵀ + shift + E. Never fails. */
KedgeOperator *implicit_corrected(const KedgeMatrix *y, double shift, const KedgeCorrection *e);

/* The entry-wise max(Y Yᵀ + shift, least), for Y as it is now. O(N² K) time. */
KedgeOperator *implicit_max(KedgeContext *context, const KedgeMatrix *y, double shift,
                            double least);

/* α A + β B. Never fails. */
KedgeOperator *implicit_add(double alpha, const KedgeOperator *a, double beta,
                            const KedgeOperator *b);

/* The sum of the entries. */
double implicit_sum(KedgeContext *context, const KedgeOperator *a);

/* What NOR adds to every entry of a matrix with this sum. */
static inline double unit_sum_shift(double sum, int64_t size)
{
    return (1 - sum) / ((double)size * (double)size);
}
