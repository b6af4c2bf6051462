/* What the rest of linalg needs of dense matrices: checks of shapes, views and column sums. */
#pragma once

#include <kedge/matrix.h>

static inline int64_t round_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit * unit;
}

/* Fails the context unless `agree`, naming the calling function. Returns kedge_ok(). */
#define shapes_agree(context, agree)                                                               \
    ((agree) ? kedge_ok(context)                                                                   \
             : kedge_fail(context, "%s was given matrices whose shapes do not agree", __func__))

#define same_shape(a, b) ((a)->rows == (b)->rows && (a)->columns == (b)->columns)

/* Some columns of a matrix, in place. Only matrix.c and product.c take such a view for a matrix. */
static inline KedgeMatrix matrix_columns(const KedgeMatrix *a, int64_t first, int64_t count)
{
    return (KedgeMatrix){a->rows, count, a->stride, a->data + first};
}

/* eᵀA, as a new array. */
double *column_sums(KedgeContext *context, const KedgeMatrix *a);
