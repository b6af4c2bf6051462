/* What rectifiers are made of: the three projections, their counterparts for a low-rank matrix, and
 * a loop that keeps the books. */
#pragma once

#include <kedge/operator.h>

KEDGE_BEGIN_API

/* The projections of a full matrix, in place. Each returns one of the figures of a KedgeStep. */

/* Onto the positive semidefinite matrices whose rank is at most the solver's number of pairs.
 * Returns the relative change from the solver's last projection, and 1 for its first. */
double kedge_project_psd(KedgeContext *context, KedgeEigen *eigen, KedgeMatrix *x);

/* Onto the matrices whose entries sum to 1. Returns the sum that it found. */
double kedge_project_unit_sum(KedgeContext *context, KedgeMatrix *x);

/* Onto the matrices without a negative entry. Returns the negative mass that it removed. */
double kedge_project_nonnegative(KedgeContext *context, KedgeMatrix *x);

/* Divides X by the sum of its entries. Fails unless that is positive. */
bool kedge_normalize(KedgeContext *context, KedgeMatrix *x);

/* The matrix Y Yᵀ, which is never formed */

/* Sets Y so that Y Yᵀ is the positive semidefinite projection of A, which may refer to Y itself.
 * Returns the relative change of Y Yᵀ, and 1 if Y was zero. */
double kedge_lowrank_project(KedgeContext *context, KedgeEigen *eigen, const KedgeOperator *a,
                             KedgeMatrix *y);

/* The sum of its entries. */
double kedge_lowrank_sum(KedgeContext *context, const KedgeMatrix *y);

/* Sets `gram` to YᵀY, and returns its largest eigenvalue, which is that of Y Yᵀ; NaN if LAPACK
 * cannot find it. */
double kedge_lowrank_norm(KedgeContext *context, const KedgeMatrix *y, KedgeMatrix64 *gram);

/* The sparse symmetric E that cancels the negative entries in some rows and columns of Y Yᵀ. It
 * keeps only where they are, and takes their values from the Y that it is given. */
typedef struct KedgeCorrection KedgeCorrection;

typedef struct {
    double mass;   /* ΣE */
    double lowest; /* the most negative entry that E cancels, or 0 */
} KedgeNegatives;

/* Finds the negative entries (i, j) of Y Yᵀ + shift for which i or j is `watched`; NULL watches
 * all. Each watched row costs O(N K) time and N bits. */
KedgeCorrection *kedge_correction_new(KedgeContext *context, const KedgeMatrix *y, double shift,
                                      const bool *watched);

/* Z ← Z + E X. If Y has moved, E cancels those of the entries found that are still negative. */
KedgeNegatives kedge_correction_apply(KedgeContext *context, const KedgeCorrection *e,
                                      const KedgeMatrix *y, const KedgeMatrix *x, KedgeMatrix *z);

/* E as an operator, which keeps a reference to both. Never fails. */
KedgeOperator *kedge_correction_operator(const KedgeCorrection *e, const KedgeMatrix *y);

/* The loop of an iterative method: progress, cancellation, `tolerance` and the table "trace".
 *
 *     kedge_auto KedgeLoop *loop = kedge_loop_new(context, iterations, tolerance);
 *     while (kedge_loop_next(loop)) {
 *         ...
 *         kedge_loop_record(loop, (KedgeStep){change, negative_mass, sum});
 *     } */
typedef struct KedgeLoop KedgeLoop;

typedef struct {
    double change;        /* ‖X − X_before‖_F / ‖X‖_F, of the matrix or of its factor */
    double negative_mass; /* the sum of the negative entries' magnitudes */
    double sum;           /* the sum of all entries */
} KedgeStep;

/* The change of a step that took `before` to X. */
double kedge_relative_change(KedgeContext *context, const KedgeMatrix *x,
                             const KedgeMatrix *before);

/* A loop of `iterations` steps, which ends earlier at a change below `tolerance`. A stage has
 * one "trace", which each new loop starts afresh. The context must outlive it. Never fails. */
KedgeLoop *kedge_loop_new(KedgeContext *context, int iterations, double tolerance);

/* Whether to take another step. False also once the context has failed. */
bool kedge_loop_next(KedgeLoop *loop);

/* Ends a step. Figures that are not finite fail the context: the method has diverged. A first
 * sum that is far from 1 gets a warning. */
void kedge_loop_record(KedgeLoop *loop, KedgeStep step);

KEDGE_END_API
