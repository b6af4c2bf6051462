/* Symmetric operators. Each adds its product into Y, so that a sum needs no matrix in between. */
#include "linalg/matrix.h"

#include <kedge/operator.h>
#include <kedge/vector.h>
#include <string.h>

enum { BLOCK_ROWS = 1024 };

struct KedgeOperator {
    int64_t size;
    KedgeApplyFunc apply;
    const void *data;
};

static void operator_clear(void *data)
{
    const KedgeOperator *a = data;
    kedge_unref(a->data);
}

KedgeOperator *kedge_operator_new(int64_t size, KedgeApplyFunc apply, const void *data)
{
    KedgeOperator *a = kedge_object_new(sizeof *a, operator_clear);
    *a = (KedgeOperator){size, apply, kedge_ref(data)};
    return a;
}

int64_t kedge_operator_size(const KedgeOperator *a)
{
    return a->size;
}

void kedge_operator_add(KedgeContext *context, const KedgeOperator *a, const KedgeMatrix *x,
                        KedgeMatrix *y)
{
    if (shapes_agree(context, x->rows == a->size && same_shape(x, y)))
        a->apply(context, a->data, x, y);
}

static void zero_rows(const KedgeBlock *block, void *data)
{
    KedgeMatrix *y = data;
    memset(kedge_row(y, block->begin), 0,
           (size_t)((block->end - block->begin) * y->stride) * sizeof *y->data);
}

void kedge_operator_apply(KedgeContext *context, const KedgeOperator *a, const KedgeMatrix *x,
                          KedgeMatrix *y)
{
    kedge_parallel(context, y->rows, BLOCK_ROWS, 0, zero_rows, y);
    kedge_operator_add(context, a, x, y);
}

KedgeMatrix *kedge_operator_row_sums(KedgeContext *context, const KedgeOperator *a)
{
    kedge_auto KedgeMatrix *ones = kedge_matrix_new(context, a->size, 1);
    kedge_auto KedgeMatrix *sums = kedge_matrix_new(context, a->size, 1);
    if (!ones || !sums)
        return NULL;
    for (int64_t i = 0; i < a->size; i++)
        *kedge_row(ones, i) = 1;
    kedge_operator_add(context, a, ones, sums);
    return kedge_ok(context) ? g_steal_pointer(&sums) : NULL;
}

static void apply_dense(KedgeContext *context, const void *data, const KedgeMatrix *x,
                        KedgeMatrix *y)
{
    kedge_multiply(context, 1, data, x, 1, y);
}

KedgeOperator *kedge_operator_dense(const KedgeMatrix *symmetric)
{
    return kedge_operator_new(symmetric->rows, apply_dense, symmetric);
}

static void apply_lowrank(KedgeContext *context, const void *data, const KedgeMatrix *x,
                          KedgeMatrix *y)
{
    const KedgeMatrix *factor = data;
    kedge_auto KedgeMatrix64 *inner = kedge_matrix64_new(context, factor->columns, x->columns);
    if (!inner)
        return;
    kedge_multiply_inner(context, factor, x, inner);
    kedge_multiply_small(context, 1, factor, inner, 1, y);
}

KedgeOperator *kedge_operator_lowrank(const KedgeMatrix *y)
{
    return kedge_operator_new(y->rows, apply_lowrank, y);
}

typedef struct {
    const float *row;
    KedgeMatrix *y;
} RowAddition;

KEDGE_KERNEL(add_to_each_row, (const KedgeBlock *block, void *data), (block, data))
{
    const RowAddition add = *(const RowAddition *)data;
    const int64_t stride = add.y->stride;
    for (int64_t i = block->begin; i < block->end; i++) {
        float *y = kedge_row(add.y, i);
        for (int64_t j = 0; j < stride; j += KEDGE_LANES)
            *(KedgeVector *)(y + j) += *(const KedgeVector *)(add.row + j);
    }
}

/* Every row of value · e eᵀ X is value · eᵀX. */
static void apply_constant(KedgeContext *context, const void *data, const KedgeMatrix *x,
                           KedgeMatrix *y)
{
    const double *value = data;
    kedge_auto double *sums = column_sums(context, x);
    kedge_auto float *row = kedge_array(context, float, x->stride);
    if (!sums || !row)
        return;
    for (int64_t j = 0; j < x->columns; j++)
        row[j] = (float)(*value * sums[j]);
    kedge_parallel(context, y->rows, BLOCK_ROWS, 0, add_to_each_row, &(RowAddition){row, y});
}

KedgeOperator *kedge_operator_constant(int64_t size, double value)
{
    kedge_auto double *kept = kedge_object_new(sizeof *kept, NULL);
    *kept = value;
    return kedge_operator_new(size, apply_constant, kept);
}

typedef struct {
    const KedgeOperator *a, *b;
} Sum;

static void sum_clear(void *data)
{
    const Sum *sum = data;
    kedge_unref(sum->a);
    kedge_unref(sum->b);
}

static void apply_sum(KedgeContext *context, const void *data, const KedgeMatrix *x, KedgeMatrix *y)
{
    const Sum *sum = data;
    kedge_operator_add(context, sum->a, x, y);
    kedge_operator_add(context, sum->b, x, y);
}

KedgeOperator *kedge_operator_sum(const KedgeOperator *a, const KedgeOperator *b)
{
    kedge_auto Sum *sum = kedge_object_new(sizeof *sum, sum_clear);
    *sum = (Sum){kedge_ref(a), kedge_ref(b)};
    return kedge_operator_new(a->size, apply_sum, sum);
}
