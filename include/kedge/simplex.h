/* Exact quadratic programs on the probability simplex, by an active-set method. */
#pragma once

#include <kedge/matrix.h>

KEDGE_BEGIN_API

/* The scratch space that kedge_simplex_solve() needs for `size` unknowns. */
size_t kedge_simplex_scratch_bytes(int size);

/* Sets x to the minimum of ½ xᵀ G x − bᵀ x over x ≥ 0 with Σ x = 1. G is symmetric, and positive
 * semidefinite along the simplex; it may be singular. `scratch` is aligned for doubles. Never
 * fails, and may run inside a block. */
void kedge_simplex_solve(const KedgeMatrix64 *g, const double *b, double *x, void *scratch);

KEDGE_END_API
