/* The simplex solver, judged by the conditions that hold at a minimum and nowhere else. */
#include "matrices.h"

enum { MOST = 40, TRIALS = 150 };

typedef struct {
    int rank;          /* of G, at most; 0 makes the problem linear */
    double common;     /* added to every entry of G, which changes nothing along the simplex */
    double scale;      /* of G and b */
    bool inside;       /* b = G x for some x of the simplex */
    bool repeats_rows; /* G's second row is its first */
} Family;

static void draw_gram(const Family *family, KedgeRandom *random, KedgeMatrix64 *g)
{
    for (int r = 0; r < family->rank; r++) {
        double column[MOST];
        for (int i = 0; i < g->rows; i++)
            column[i] = family->repeats_rows && i == 1 ? column[0] : kedge_random_uniform(random);
        for (int i = 0; i < g->rows; i++)
            for (int j = 0; j < g->rows; j++)
                kedge_row(g, i)[j] += family->scale * (column[i] * column[j] + family->common);
    }
}

static void draw_target(const Family *family, KedgeRandom *random, const KedgeMatrix64 *g,
                        double *b)
{
    const int size = (int)g->rows;
    for (int i = 0; i < size; i++)
        b[i] = family->inside ? 0 : family->scale * kedge_random_normal(random) / 4;
    for (int draw = 0; draw < size; draw++) {
        const double *row = kedge_row(g, kedge_random_below(random, size));
        for (int i = 0; i < size; i++)
            b[i] += row[i] / size;
    }
}

/* xᵀ∇ − min ∇ bounds how far the objective is above its minimum. */
static void assert_minimum(const KedgeMatrix64 *g, const double *b, const double *x, double scale)
{
    double sum = 0, along = 0, least = INFINITY;
    for (int i = 0; i < g->rows; i++) {
        double gradient = -b[i];
        for (int j = 0; j < g->rows; j++)
            gradient += kedge_row(g, i)[j] * x[j];
        g_assert_cmpfloat(x[i], >=, 0);
        sum += x[i];
        along += x[i] * gradient;
        least = fmin(least, gradient);
    }
    g_assert_cmpfloat_with_epsilon(sum, 1, 1e-12);
    g_assert_cmpfloat(along - least, <, 1e-9 * scale);
}

static void test_family(const void *data)
{
    const Family *family = data;
    kedge_auto KedgeContext *context = test_context(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        const int size = 1 + trial % MOST;
        KedgeRandom random = kedge_random(family->rank, trial);
        kedge_auto KedgeMatrix64 *g = kedge_matrix64_new(context, size, size);
        g_autofree void *scratch = g_malloc(kedge_simplex_scratch_bytes(size));
        double b[MOST], x[MOST];
        draw_gram(family, &random, g);
        draw_target(family, &random, g, b);
        kedge_simplex_solve(g, b, x, scratch);
        assert_minimum(g, b, x, family->scale);
    }
}

static void test_portable_kernel(void)
{
    test_family(&(Family){.rank = 20, .scale = 1});
}

static void test_known_projection(void)
{
    const KedgeMatrix64 identity = {3, 3, 3, (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1}};
    g_autofree void *scratch = g_malloc(kedge_simplex_scratch_bytes(3));
    double x[3];
    kedge_simplex_solve(&identity, (double[]){0.9, -0.3, 0.5}, x, scratch);
    g_assert_cmpfloat_with_epsilon(x[0], 0.7, 1e-15);
    g_assert_cmpfloat(x[1], ==, 0);
    g_assert_cmpfloat_with_epsilon(x[2], 0.3, 1e-15);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        Family family;
    } cases[] = {
        {"/simplex/definite", {.rank = 60, .scale = 1}},
        {"/simplex/inside", {.rank = 60, .scale = 1, .inside = true}},
        {"/simplex/tiny", {.rank = 60, .scale = 1e-20}},
        {"/simplex/singular", {.rank = 5, .scale = 1}},
        {"/simplex/singular-inside", {.rank = 5, .scale = 1, .inside = true}},
        {"/simplex/repeated-rows", {.rank = 60, .scale = 1, .repeats_rows = true}},
        {"/simplex/indefinite-off-the-simplex", {.rank = 60, .scale = 1, .common = -1}},
        {"/simplex/linear", {.rank = 0, .scale = 1}},
    };
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simplex/known-projection", test_known_projection);
    g_test_add_data_func("/simplex/portably", (const void *)test_portable_kernel, run_portably);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].name, &cases[i].family, test_family);
    return g_test_run();
}
