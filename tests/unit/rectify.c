/* The rectifiers' building blocks, against their definitions written out entry by entry. */
#include "matrices.h"

/* A Y for which most entries of Y Yᵀ are positive. */
static KedgeMatrix *random_factor(KedgeContext *context, int64_t rows, int64_t columns)
{
    KedgeMatrix *y = random_matrix(context, rows, columns, 1);
    for (int64_t i = 0; i < rows; i++)
        *kedge_row(y, i) += 1;
    return y;
}

static KedgeMatrix *expand(KedgeContext *context, const KedgeMatrix *y)
{
    KedgeMatrix *c = kedge_matrix_new(context, y->rows, y->rows);
    kedge_multiply_outer(context, 1, y, y, 0, c);
    return c;
}

static KedgeMatrix *diagonal(KedgeContext *context, int size, const float *values)
{
    KedgeMatrix *a = kedge_matrix_new(context, size, size);
    for (int i = 0; i < size; i++)
        kedge_row(a, i)[i] = values[i];
    return a;
}

static void test_psd(void)
{
    kedge_auto KedgeContext *context = test_context(2);
    kedge_auto KedgeMatrix *x = diagonal(context, 5, (float[]){1, -9, 4, 3, -1});
    kedge_auto KedgeMatrix *expected = diagonal(context, 5, (float[]){0, 0, 4, 3, 0});
    kedge_auto KedgeEigen *eigen = kedge_eigen_new(context, 5, 2, 0);
    g_assert_cmpfloat_with_epsilon(kedge_project_psd(context, eigen, x), 1, 1e-6);
    g_assert_cmpfloat(kedge_matrix_distance(context, x, expected), <, 1e-5);
    kedge_matrix_add(context, 2, x, 0, x);
    g_assert_cmpfloat_with_epsilon(kedge_project_psd(context, eigen, x), 0.5, 1e-6);
    assert_ok(context);
}

static void test_entrywise(void)
{
    kedge_auto KedgeContext *context = test_context(2);
    kedge_auto KedgeMatrix *x = diagonal(context, 10, (float[10]){-7, -2, 60});
    g_assert_cmpfloat(kedge_project_unit_sum(context, x), ==, 51);
    g_assert_cmpfloat(kedge_row(x, 3)[9], ==, -0.5);
    g_assert_cmpfloat(kedge_row(x, 3)[10], ==, 0);
    g_assert_cmpfloat(kedge_project_nonnegative(context, x), ==, 58.5);
    g_assert_cmpfloat(kedge_matrix_sum(context, x), ==, 59.5);
    g_assert_true(kedge_normalize(context, x));
    g_assert_cmpfloat_with_epsilon(kedge_row(x, 2)[2], 1, 1e-6);

    kedge_matrix_add(context, -1, x, 0, x);
    g_assert_false(kedge_normalize(context, x));
    assert_failed(context, "cannot be scaled");
}

static void test_lowrank_measures(void)
{
    kedge_auto KedgeContext *context = test_context(2);
    kedge_auto KedgeMatrix *y = random_factor(context, 300, 11);
    kedge_auto KedgeMatrix *c = expand(context, y);
    g_assert_cmpfloat_with_epsilon(kedge_lowrank_sum(context, y) / kedge_matrix_sum(context, c), 1,
                                   1e-5);

    kedge_auto KedgeMatrix *d = diagonal(context, 3, (float[]){2, -3, 1});
    kedge_auto KedgeMatrix64 *gram = kedge_matrix64_new(context, 3, 3);
    g_assert_cmpfloat_with_epsilon(kedge_lowrank_norm(context, d, gram), 9, 1e-12);
    g_assert_cmpfloat(kedge_row(gram, 0)[0], ==, 4);
}

/* Replaces Y Yᵀ by E, which was found at an earlier Y Yᵀ. */
static KedgeNegatives keep_correction(KedgeMatrix *c, const KedgeMatrix *earlier,
                                      const bool *watched, float shift)
{
    KedgeNegatives negatives = {0};
    for (int64_t i = 0; i < c->rows; i++) {
        for (int64_t j = 0; j < c->rows; j++) {
            float *entry = &kedge_row(c, i)[j];
            const bool found = (watched[i] || watched[j]) && kedge_row(earlier, i)[j] + shift < 0;
            *entry = found ? fmaxf(-*entry - shift, 0) : 0;
            negatives.mass += *entry;
            negatives.lowest = fmin(negatives.lowest, -*entry);
        }
    }
    return negatives;
}

static void check_correction(int watch_every, double shift, double move)
{
    enum { WORDS = 1100, RANK = 5, WIDTH = 9 };
    kedge_auto KedgeContext *context = test_context(3);
    kedge_auto KedgeMatrix *y = random_factor(context, WORDS, RANK);
    kedge_auto KedgeMatrix *noise = random_matrix(context, WORDS, RANK, 2);
    kedge_auto KedgeMatrix *x = random_matrix(context, WORDS, WIDTH, 3);
    bool watched[WORDS];
    for (int i = 0; i < WORDS; i++)
        watched[i] = watch_every && i % watch_every == 0;
    memset(kedge_row(y, 6), 0, RANK * sizeof(float));
    memset(kedge_row(noise, 6), 0, RANK * sizeof(float));
    kedge_auto KedgeCorrection *e = kedge_correction_new(context, y, shift, watched);
    kedge_auto KedgeMatrix *earlier = expand(context, y);
    kedge_matrix_add(context, move, noise, 1, y);

    kedge_auto KedgeMatrix *dense = expand(context, y);
    kedge_auto KedgeMatrix *expected = kedge_matrix_copy(context, x);
    const KedgeNegatives wanted = keep_correction(dense, earlier, watched, (float)shift);
    kedge_multiply(context, 1, dense, x, 1, expected);

    kedge_auto KedgeMatrix *z = kedge_matrix_copy(context, x);
    const KedgeNegatives found = kedge_correction_apply(context, e, y, x, z);
    assert_ok(context);
    g_assert_cmpfloat(kedge_relative_change(context, z, expected), <, 1e-5);
    g_assert_cmpfloat(fabs(found.mass - wanted.mass), <=, 1e-5 * wanted.mass);
    g_assert_cmpfloat_with_epsilon(found.lowest, wanted.lowest, 1e-4);
}

static void test_correction(void)
{
    check_correction(0, 0, 0);
    check_correction(1, 0, 0);
    check_correction(3, 0, 0);
    check_correction(3, 0, 0.1);
    check_correction(3, -0.5, 0);
}

static void test_correction_of_another_size(void)
{
    kedge_auto KedgeContext *context = test_context(1);
    kedge_auto KedgeMatrix *y = random_factor(context, 20, 3);
    kedge_auto KedgeMatrix *longer = random_factor(context, 21, 3);
    kedge_auto KedgeCorrection *e = kedge_correction_new(context, y, 0, NULL);
    kedge_correction_apply(context, e, y, y, longer);
    assert_failed(context, "shapes do not agree");
}

static int count_steps(KedgeContext *context, int iterations, double tolerance, double first_change)
{
    kedge_auto KedgeLoop *loop = kedge_loop_new(context, iterations, tolerance);
    int steps = 0;
    while (kedge_loop_next(loop))
        kedge_loop_record(loop, (KedgeStep){ldexp(first_change, -steps++), 0, 1});
    return steps;
}

static void test_loop(void)
{
    kedge_auto KedgeContext *context = test_context(1);
    g_assert_cmpint(count_steps(context, 0, 0, 1), ==, 0);
    g_assert_cmpint(count_steps(context, 7, 0, 0), ==, 7);
    g_assert_cmpint(count_steps(context, 7, 0.2, 1), ==, 4);
    assert_ok(context);
    g_assert_cmpint(count_steps(context, 7, 0, NAN), ==, 1);
    assert_failed(context, "diverged in iteration 1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rectify/psd", test_psd);
    add_test_of_both_kernels("/rectify/entrywise", test_entrywise);
    add_test_of_both_kernels("/rectify/lowrank-measures", test_lowrank_measures);
    add_test_of_both_kernels("/rectify/correction", test_correction);
    g_test_add_func("/rectify/correction-of-another-size", test_correction_of_another_size);
    g_test_add_func("/rectify/loop", test_loop);
    return g_test_run();
}
