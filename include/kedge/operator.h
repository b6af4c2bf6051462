/* Symmetric matrices known only by their product with a block of vectors, and their eigensolver. */
#pragma once

#include <kedge/sparse.h>

KEDGE_BEGIN_API

typedef struct KedgeOperator KedgeOperator;

/* Y ← Y + A X, for X of any number of columns. */
typedef void (*KedgeApplyFunc)(KedgeContext *context, const void *data, const KedgeMatrix *x,
                               KedgeMatrix *y);

/* These never fail. An operator keeps a reference to its operands and sees later changes to them.
 * `data` must be an object or NULL. */
KedgeOperator *kedge_operator_new(int64_t size, KedgeApplyFunc apply, const void *data);
KedgeOperator *kedge_operator_dense(const KedgeMatrix *symmetric);
KedgeOperator *kedge_operator_lowrank(const KedgeMatrix *y);        /* Y Yᵀ */
KedgeOperator *kedge_operator_constant(int64_t size, double value); /* value · e eᵀ */
KedgeOperator *kedge_operator_sum(const KedgeOperator *a, const KedgeOperator *b);

int64_t kedge_operator_size(const KedgeOperator *a);

/* Y ← A X, and Y ← Y + A X. */
void kedge_operator_apply(KedgeContext *context, const KedgeOperator *a, const KedgeMatrix *x,
                          KedgeMatrix *y);
void kedge_operator_add(KedgeContext *context, const KedgeOperator *a, const KedgeMatrix *x,
                        KedgeMatrix *y);

/* A e, the sums of the rows, as a new matrix of one column. */
KedgeMatrix *kedge_operator_row_sums(KedgeContext *context, const KedgeOperator *a);

/* The algebraically largest eigenpairs of an operator, by block Krylov iteration. A solver starts
 * from its last result, so keep one for a sequence of similar operators. */
typedef struct KedgeEigen KedgeEigen;

/* A solver for `pairs` eigenpairs. Pairs beyond `size` come out as zeros. Fails if `pairs` is
 * under 1, or for want of memory. */
KedgeEigen *kedge_eigen_new(KedgeContext *context, int64_t size, int pairs, int seed);

/* Makes the next solve start from the columns of `guess`, of which it takes at most `pairs`. */
void kedge_eigen_start_from(KedgeContext *context, KedgeEigen *eigen, const KedgeMatrix *guess);

/* Scales each row of the next start. Where the operator's rows differ widely in size, as words' do,
 * a start weighed alike converges sooner, and in the small rows as well as in the large. */
void kedge_eigen_weigh_start(KedgeContext *context, KedgeEigen *eigen, const double *weights);

/* Makes the passes the stage's progress, for a stage that is one long solve. */
void kedge_eigen_show_progress(KedgeEigen *eigen);

/* Applies the operator at most `passes` times, and stops earlier once every residual ‖A v − λ v‖
 * is under `tolerance` times the largest eigenvalue. Running out of passes is no failure. */
bool kedge_eigen_solve(KedgeContext *context, KedgeEigen *eigen, const KedgeOperator *a, int passes,
                       double tolerance);

/* The eigenvalues, falling, until the next solve; and how many are above 1e-6 of the largest. */
const double *kedge_eigen_values(const KedgeEigen *eigen);
int kedge_eigen_positive(const KedgeEigen *eigen);
int kedge_eigen_pairs(const KedgeEigen *eigen); /* as many as were asked for */

/* Y ← V √max(Λ, 0), size × pairs, each column signed so that its positive part is the longer.
 * Columns beyond kedge_eigen_positive() are zero. */
void kedge_eigen_factor(KedgeContext *context, const KedgeEigen *eigen, KedgeMatrix *y);

KEDGE_END_API
