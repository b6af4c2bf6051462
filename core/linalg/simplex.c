/* The minimum of ½ xᵀ G x − bᵀ x on the simplex, by a primal active-set method.
 *
 * One vertex of the support, the base, takes up the constraint Σ x = 1, and the others are free.
 * Their Hessian is G along the edges from the base, and its Cholesky factor follows the support as
 * vertices enter and leave. Each change costs O(s² + K s) for a support of s vertices. */
#include <kedge/simplex.h>
#include <kedge/vector.h>
#include <math.h>
#include <string.h>

/* Curvature and slope below this share of the terms they come from are rounding. */
static const double rounding = 1e-13;

typedef double Doubles __attribute__((vector_size(32), aligned(8), may_alias));
enum { DOUBLES = sizeof(Doubles) / sizeof(double) };

typedef struct {
    const KedgeMatrix64 *g;
    const double *b;
    double *x;
    int size;
    double scale; /* of the entries of G and b */

    int base, count;
    int *free;        /* `count` vertices */
    double *factor;   /* the lower triangle L, in rows of `size`, with the diagonal inverted */
    double *target;   /* the minimum on the support's plane, for each free vertex */
    double *gradient; /* G x − b */
} Solver;

size_t kedge_simplex_scratch_bytes(int size)
{
    return (size_t)size * ((size + 2) * sizeof(double) + sizeof(int));
}

KEDGE_INLINE double dot(const double *a, const double *b, int n)
{
    Doubles sums = {0};
    int i = 0;
    for (; i + DOUBLES <= n; i += DOUBLES)
        sums += *(const Doubles *)(a + i) * *(const Doubles *)(b + i);
    double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

KEDGE_INLINE void add_scaled(double scale, const double *a, double *b, int n)
{
    int i = 0;
    for (; i + DOUBLES <= n; i += DOUBLES)
        *(Doubles *)(b + i) += scale * *(const Doubles *)(a + i);
    for (; i < n; i++)
        b[i] += scale * a[i];
}

KEDGE_INLINE double *factor_row(const Solver *s, int position)
{
    return s->factor + (int64_t)position * s->size;
}

/* (e_i − e_base)ᵀ G (e_j − e_base) */
KEDGE_INLINE double curvature(const Solver *s, int i, int j)
{
    const double *base = kedge_row(s->g, s->base);
    return (kedge_row(s->g, i)[j] - base[j]) - (base[i] - base[s->base]);
}

/* Appends a vertex's row to the factor. Where G is flat, a floor on the pivot puts the target far
 * down the slope, and the boundary stops the step. */
KEDGE_INLINE void enter(Solver *s, int vertex)
{
    double *row = factor_row(s, s->count);
    for (int p = 0; p < s->count; p++) {
        const double *above = factor_row(s, p);
        row[p] = (curvature(s, vertex, s->free[p]) - dot(above, row, p)) * above[p];
    }
    const double pivot = curvature(s, vertex, vertex) - dot(row, row, s->count);
    row[s->count] = 1 / sqrt(MAX(pivot, rounding * s->scale));
    s->free[s->count++] = vertex;
}

/* Removes a free vertex's row, and rotates pairs of columns until the factor is triangular. */
KEDGE_INLINE void leave(Solver *s, int position)
{
    s->count--;
    for (int p = position; p < s->count; p++) {
        s->free[p] = s->free[p + 1];
        memcpy(factor_row(s, p), factor_row(s, p + 1), (p + 2) * sizeof(double));
    }
    for (int p = position; p < s->count; p++) {
        double *row = factor_row(s, p);
        const double diagonal = 1 / row[p + 1];
        const double inverse = 1 / sqrt(row[p] * row[p] + diagonal * diagonal);
        const double cosine = row[p] * inverse, sine = diagonal * inverse;
        row[p] = inverse;
        for (int q = p + 1; q < s->count; q++) {
            double *pair = factor_row(s, q) + p;
            const double left = pair[0];
            pair[0] = cosine * left + sine * pair[1];
            pair[1] = cosine * pair[1] - sine * left;
        }
    }
}

/* Factors afresh on the support of x, with its heaviest vertex as the base. */
KEDGE_INLINE void rebase(Solver *s)
{
    for (int i = 0; i < s->size; i++)
        if (s->x[i] > s->x[s->base])
            s->base = i;
    s->count = 0;
    for (int i = 0; i < s->size; i++)
        if (s->x[i] > 0 && i != s->base)
            enter(s, i);
}

/* Solves L Lᵀ target = the descent along each edge from the base. Returns the base's own share. */
KEDGE_INLINE double aim(Solver *s)
{
    const double *base = kedge_row(s->g, s->base);
    for (int p = 0; p < s->count; p++) {
        const int i = s->free[p];
        const double descent = (s->b[i] - base[i]) - (s->b[s->base] - base[s->base]);
        s->target[p] = (descent - dot(factor_row(s, p), s->target, p)) * factor_row(s, p)[p];
    }
    double rest = 1;
    for (int p = s->count - 1; p >= 0; p--) {
        s->target[p] *= factor_row(s, p)[p];
        add_scaled(-s->target[p], factor_row(s, p), s->target, p);
        rest -= s->target[p];
    }
    return rest;
}

/* Moves x towards the target. Returns true if it arrives, and false if a vertex leaves first. */
KEDGE_INLINE bool advance(Solver *s)
{
    s->target[s->count] = aim(s);
    s->free[s->count] = s->base;

    int blocking = -1;
    double step = 1;
    for (int p = 0; p <= s->count; p++) {
        const double now = s->x[s->free[p]];
        if (s->target[p] < 0 && now <= step * (now - s->target[p])) {
            step = now / (now - s->target[p]);
            blocking = p;
        }
    }
    for (int p = 0; p <= s->count; p++) {
        double *x = &s->x[s->free[p]];
        *x = p == blocking ? 0 : MAX(0, *x + step * (s->target[p] - *x));
    }
    if (blocking == s->count)
        rebase(s);
    else if (blocking >= 0)
        leave(s, blocking);
    return blocking < 0;
}

KEDGE_INLINE int lowest(const double *values, int n)
{
    int best = 0;
    double least = values[0];
    for (int i = 1; i < n; i++) {
        if (values[i] < least) {
            least = values[i];
            best = i;
        }
    }
    return best;
}

/* The vertex outside the support towards which the objective falls fastest; -1 at the minimum. */
KEDGE_INLINE int steepest(Solver *s)
{
    for (int i = 0; i < s->size; i++)
        s->gradient[i] = -s->b[i];
    for (int p = 0; p <= s->count; p++)
        add_scaled(s->x[s->free[p]], kedge_row(s->g, s->free[p]), s->gradient, s->size);
    for (int p = 0; p < s->count; p++)
        s->gradient[s->free[p]] = INFINITY;
    const int vertex = lowest(s->gradient, s->size);
    return s->gradient[vertex] < s->gradient[s->base] - 10 * rounding * s->scale ? vertex : -1;
}

KEDGE_INLINE void start_at_best_vertex(Solver *s)
{
    for (int i = 0; i < s->size; i++) {
        s->target[i] = kedge_row(s->g, i)[i] / 2 - s->b[i];
        s->scale = MAX(s->scale, fabs(kedge_row(s->g, i)[i]) + fabs(s->b[i]));
        s->x[i] = 0;
    }
    s->base = lowest(s->target, s->size);
    s->x[s->base] = 1;
    for (int i = 0; i < s->size; i++)
        s->gradient[i] = kedge_row(s->g, s->base)[i] - s->b[i];
}

/* Guesses the support by steps of O(K), each of which moves weight from the vertex of the highest
 * gradient to that of the lowest, until they stop bringing in new vertices. */
KEDGE_INLINE void guess_support(Solver *s)
{
    enum { PATIENCE = 4 };
    int *visited = s->free, count = 0;
    visited[count++] = s->base;
    for (int idle = 0; idle < PATIENCE && count < s->size; idle++) {
        const int to = lowest(s->gradient, s->size);
        int from = to;
        for (int p = 0; p < count; p++)
            if (s->x[visited[p]] > 0 && s->gradient[visited[p]] > s->gradient[from])
                from = visited[p];
        const double *row_to = kedge_row(s->g, to), *row_from = kedge_row(s->g, from);
        const double bend = row_to[to] + row_from[from] - 2 * row_to[from];
        if (bend <= rounding * s->scale)
            return;
        if (s->x[to] == 0) {
            visited[count++] = to;
            idle = -1;
        }
        const double step = MIN(s->x[from], (s->gradient[from] - s->gradient[to]) / bend);
        s->x[to] += step;
        s->x[from] -= step;
        add_scaled(step, row_to, s->gradient, s->size);
        add_scaled(-step, row_from, s->gradient, s->size);
    }
}

KEDGE_KERNEL(solve, (Solver * s), (s))
{
    start_at_best_vertex(s);
    guess_support(s);
    rebase(s);
    /* Every round lowers the objective, so only rounding could make the rounds cycle. */
    for (int round = 0; round < 10 * s->size; round++) {
        while (!advance(s))
            continue;
        const int vertex = steepest(s);
        if (vertex < 0)
            break;
        enter(s, vertex);
    }
}

void kedge_simplex_solve(const KedgeMatrix64 *g, const double *b, double *x, void *scratch)
{
    Solver s = {.g = g, .b = b, .x = x, .size = (int)g->rows, .factor = scratch};
    s.target = factor_row(&s, s.size);
    s.gradient = s.target + s.size;
    s.free = (int *)(s.gradient + s.size);
    solve(&s);
}
