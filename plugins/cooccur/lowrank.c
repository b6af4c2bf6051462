/* The low-rank builder (Lee, Cho, Dong, Mimno and Bindel, ICML 2021): Y = V √max(Λ, 0) for the K
 * algebraically largest eigenpairs of the corpus's co-occurrence, which is never formed.
 * O(entries · K + N K²) time a pass, and O(N K) memory. */
#include "weighting.h"

typedef struct {
    int topics;
    KedgeWeighting weighting;
    int passes;
    double tolerance;
    int seed;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_TOPICS(Options),
    PARAM_WEIGHTING(Options),
    KEDGE_PARAM_INT(Options, passes, 10, 1, 1000, "Most passes over the counts"),
    KEDGE_PARAM_REAL(Options, tolerance, 1e-5, 0, 1,
                     "Stop once all residuals are below this share of the largest eigenvalue"),
    KEDGE_PARAM_SEED(Options),
    {0},
};

/* A word's row of C grows with its frequency, and so should its row of the random start. */
static bool weigh_start(KedgeContext *context, const KedgeCorpus *corpus, int64_t words,
                        KedgeEigen *eigen)
{
    kedge_auto KedgeFrequency *frequencies = kedge_corpus_frequencies(context, corpus);
    kedge_auto double *weights = kedge_array(context, double, words);
    if (!weights)
        return false;
    for (int64_t i = 0; i < words; i++)
        weights[i] = frequencies[i].tokens;
    kedge_eigen_weigh_start(context, eigen, weights);
    return kedge_ok(context);
}

/* Eigenvalues are approached from below, so too few positive ones may only mean too few passes.
 * If they are really too few, a later stage that needs more says so; others can use the rest. */
static bool solve(KedgeContext *context, const Options *options, const KedgeOperator *c,
                  KedgeEigen *eigen)
{
    enum { PASSES_TO_BE_SURE = 50 };
    kedge_eigen_show_progress(eigen);
    if (kedge_eigen_solve(context, eigen, c, options->passes, options->tolerance) &&
        kedge_eigen_positive(eigen) < options->topics)
        kedge_eigen_solve(context, eigen, c, PASSES_TO_BE_SURE, 1e-6);
    const int positive = kedge_eigen_positive(eigen);
    if (positive > 0 && positive < options->topics)
        kedge_note(context,
                   "only %d of the factor's %d columns have a positive eigenvalue; the "
                   "others are zero",
                   positive, options->topics);
    return kedge_require_rank(context, positive, 1);
}

static bool run(KedgeContext *context, const void *data)
{
    const Options *options = data;
    const KedgeCorpus *corpus = kedge_input(context, "corpus");
    const KedgeVocabulary *vocabulary = kedge_corpus_vocabulary(corpus);
    const int64_t words = kedge_vocabulary_size(vocabulary);

    kedge_auto KedgeOperator *c = kedge_corpus_operator(context, corpus, options->weighting);
    kedge_auto KedgeEigen *eigen = kedge_eigen_new(context, words, options->topics, options->seed);
    if (!weigh_start(context, corpus, words, eigen) || !solve(context, options, c, eigen))
        return false;

    kedge_auto KedgeMatrix *y = kedge_matrix_new(context, words, options->topics);
    if (!y)
        return false;
    kedge_eigen_factor(context, eigen, y);
    return kedge_output(context, "lowrank", kedge_cooccurrence_new_lowrank(context, vocabulary, y));
}

KEDGE_PLUGIN(.name = "cooccur.lowrank",
             .summary = "A low-rank factor of the co-occurrence, straight from the counts",
             .flags = KEDGE_PLUGIN_SHARES, .inputs = KEDGE_PORTS({KEDGE_CORPUS}),
             .outputs = KEDGE_PORTS({KEDGE_LOWRANK}), .params = params,
             .options_size = sizeof(Options), .run = run);
