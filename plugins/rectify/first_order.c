/* With Γ = YᵀY and Z = Δ Y Γ⁻¹, the step (ours) is
 *
 *     Y ← Y + Z − ½ Y Γ⁻¹ (Yᵀ Z),
 *
 * which adds to Y Yᵀ the part of Δ that is tangent to the matrices of rank K. O(N K²) time. */
#include "first_order.h"

#include <cblas.h>
#include <lapacke.h>

enum { BLOCK_ROWS = 1024 };

static bool invert_gram(KedgeContext *context, const KedgeMatrix *y, KedgeMatrix64 *inverse)
{
    const int k = (int)y->columns;
    kedge_multiply_inner(context, y, y, inverse);
    if (LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', k, inverse->data, k) != 0 ||
        LAPACKE_dpotri(LAPACK_COL_MAJOR, 'L', k, inverse->data, k) != 0)
        return false;
    for (int i = 0; i < k; i++)
        for (int j = 0; j < i; j++)
            kedge_row(inverse, i)[j] = kedge_row(inverse, j)[i];
    return true;
}

KEDGE_KERNEL(sum_column_squares, (const KedgeBlock *block, void *data), (block, data))
{
    const KedgeMatrix z = *(const KedgeMatrix *)data;
    double *restrict squares = block->sums;
    for (int64_t i = block->begin; i < block->end; i++)
        for (int64_t k = 0; k < z.columns; k++)
            squares[k] += (double)kedge_row(&z, i)[k] * kedge_row(&z, i)[k];
}

/* Whether each column of Z is shorter than what that of Y adds to the others, whose squared length
 * is 1 / Γ⁻¹_kk. Where an eigenvalue is smaller than Δ, first order does not hold. */
static bool is_short(KedgeContext *context, KedgeMatrix *z, const KedgeMatrix64 *inverse)
{
    kedge_auto double *squares = kedge_array(context, double, z->columns);
    if (!squares || !kedge_parallel_sum(context, z->rows, BLOCK_ROWS, 0, sum_column_squares, z,
                                        squares, z->columns))
        return false;
    for (int64_t k = 0; k < z->columns; k++)
        if (!(squares[k] * kedge_row(inverse, k)[k] < 1))
            return false;
    return true;
}

bool project_to_first_order(KedgeContext *context, KedgeMatrix *y, KedgeMatrix *p)
{
    const int k = (int)y->columns;
    kedge_auto KedgeMatrix64 *inverse = kedge_matrix64_new(context, k, k);
    kedge_auto KedgeMatrix64 *yt_z = kedge_matrix64_new(context, k, k);
    kedge_auto KedgeMatrix64 *overlap = kedge_matrix64_new(context, k, k);
    if (!overlap || !invert_gram(context, y, inverse))
        return false;
    KedgeMatrix *z = p;
    kedge_multiply_small(context, 1, p, inverse, 0, z);
    if (!is_short(context, z, inverse))
        return false;

    kedge_multiply_inner(context, y, z, yt_z);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, k, k, k, 1, inverse->data, k, yt_z->data,
                k, 0, overlap->data, k);
    kedge_multiply_small(context, -0.5, y, overlap, 1, z);
    kedge_matrix_add(context, 1, z, 1, y);
    return kedge_ok(context);
}
