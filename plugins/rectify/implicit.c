/* The rectifiers' iterates, put together from the core's operators. */
#include "implicit.h"

KedgeOperator *implicit_corrected(const KedgeMatrix *y, double shift, const KedgeCorrection *e)
{
    kedge_auto KedgeOperator *y_yt = kedge_operator_lowrank(y);
    kedge_auto KedgeOperator *constant = kedge_operator_constant(y->rows, shift);
    kedge_auto KedgeOperator *shifted = kedge_operator_sum(y_yt, constant);
    kedge_auto KedgeOperator *sparse = kedge_correction_operator(e, y);
    return kedge_operator_sum(shifted, sparse);
}

KedgeOperator *implicit_max(KedgeContext *context, const KedgeMatrix *y, double shift, double least)
{
    kedge_auto KedgeMatrix *copy = kedge_matrix_copy(context, y);
    kedge_auto KedgeCorrection *e = kedge_correction_new(context, y, shift - least, NULL);
    return copy && e ? implicit_corrected(copy, shift, e) : NULL;
}

typedef struct {
    double weight;
    KedgeOperator *a;
} Term;

static void terms_clear(void *data)
{
    const Term *terms = data;
    kedge_unref(terms[0].a);
    kedge_unref(terms[1].a);
}

static void apply_terms(KedgeContext *context, const void *data, const KedgeMatrix *x,
                        KedgeMatrix *z)
{
    const Term *terms = data;
    kedge_auto KedgeMatrix *product = kedge_matrix_new(context, x->rows, x->columns);
    for (int t = 0; product && t < 2; t++) {
        kedge_operator_apply(context, terms[t].a, x, product);
        kedge_matrix_add(context, terms[t].weight, product, 1, z);
    }
}

KedgeOperator *implicit_add(double alpha, const KedgeOperator *a, double beta,
                            const KedgeOperator *b)
{
    kedge_auto Term *terms = kedge_object_new(2 * sizeof *terms, terms_clear);
    terms[0] = (Term){alpha, kedge_ref(a)};
    terms[1] = (Term){beta, kedge_ref(b)};
    return kedge_operator_new(kedge_operator_size(a), apply_terms, terms);
}

double implicit_sum(KedgeContext *context, const KedgeOperator *a)
{
    kedge_auto KedgeMatrix *row_sums = kedge_operator_row_sums(context, a);
    return row_sums ? kedge_matrix_sum(context, row_sums) : 0;
}
