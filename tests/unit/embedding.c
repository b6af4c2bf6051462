/* The embedding API, as a program linked with libkedge sees it. */
#include <kedge/kedge.h>
#include <math.h>
#include <string.h>

static const char PIPELINE[] =
    "params: {topics: 2}\n"
    "stages:\n"
    "  read: {use: read.synthetic, documents: 200, words: 60, planted: 4}\n"
    "  cooccur: {use: cooccur.lowrank}\n"
    "  factor: {use: factor.law}\n"
    "  infer: {use: infer.em}\n"
    "  quality: {use: eval.coherence}\n"
    "  unread: {use: cooccur.full}\n"
    "variants: {good: {}, bad: {factor: {anchors: [no_such_word]}}}\n";

static void test_results(void)
{
    kedge_auto KedgeContext *context = kedge_context_new(2, 0);
    kedge_auto KedgePipeline *pipeline = kedge_pipeline_from_string(PIPELINE);
    kedge_pipeline_set(pipeline, "topics", "nonsense");
    kedge_pipeline_set(pipeline, "topics", "3");
    g_autoptr(GError) error = NULL;
    kedge_auto KedgeResults *results = kedge_pipeline_run(context, pipeline, NULL, 0, &error);
    g_assert_no_error(error);

    g_assert_cmpint(kedge_results_size(results), ==, 2);
    g_assert_cmpstr(kedge_results_name(results, 0), ==, "good");
    g_assert_null(kedge_results_error(results, 0));
    g_assert_cmpint(kedge_proportions_matrix(kedge_results_proportions(results, 0))->rows, ==, 200);
    g_assert_cmpfloat(fabs(kedge_results_metric(results, 0, NULL, "npmi")), <=, 1);
    g_assert_cmpfloat(kedge_results_metric(results, 0, "factor", "peak_bytes"), >, 0);
    g_assert_true(isnan(kedge_results_metric(results, 0, "factor", "npmi")));
    g_auto(GStrv) warnings = kedge_results_warnings(results, 0);
    g_assert_nonnull(strstr(warnings[0], "unread"));

    g_assert_nonnull(strstr(kedge_results_error(results, 1)->message, "no_such_word"));
    g_assert_null(kedge_results_model(results, 1));

    kedge_auto KedgeModel *model = kedge_ref(kedge_results_model(results, 0));
    kedge_clear(&results);
    g_assert_cmpint(kedge_model_size(model), ==, 3);
}

static void assert_refused(KedgeContext *context, const KedgePipeline *pipeline, KedgeError code)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(kedge_pipeline_run(context, pipeline, NULL, 0, &error));
    g_assert_error(error, KEDGE_ERROR, (int)code);
}

static void test_errors(void)
{
    kedge_auto KedgeContext *context = kedge_context_new(1, 1000);
    kedge_auto KedgePipeline *missing = kedge_pipeline_from_file("/no/such/pipeline.yaml");
    kedge_auto KedgePipeline *pipeline = kedge_pipeline_from_string(PIPELINE);
    assert_refused(context, missing, KEDGE_ERROR_USAGE);
    assert_refused(context, pipeline, KEDGE_ERROR_MEMORY);
    g_assert_true(kedge_context_check(context, NULL));

    kedge_context_cancel(context);
    assert_refused(context, pipeline, KEDGE_ERROR_CANCELLED);
    g_assert_false(kedge_context_check(context, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/embedding/results", test_results);
    g_test_add_func("/embedding/errors", test_errors);
    return g_test_run();
}
