/* A builder of co-occurrence. This one takes a blend of the two weightings, and finds its low-rank
 * factor without ever forming the matrix: the eigensolver needs only an operator, and
 * kedge_operator_new() makes one of any product that you can write. */
#include <kedge/kedge.h>

typedef struct {
    int topics, seed, passes;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_TOPICS(Options),
    KEDGE_PARAM_SEED(Options),
    KEDGE_PARAM_INT(Options, passes, 10, 1, 1000, "Most passes over the corpus"),
    {0},
};

static KedgeOperator *twice_the_blend(KedgeContext *context, const KedgeCorpus *corpus)
{
    kedge_auto KedgeOperator *a = kedge_corpus_operator(context, corpus, KEDGE_WEIGHTING_DOCUMENTS);
    kedge_auto KedgeOperator *b = kedge_corpus_operator(context, corpus, KEDGE_WEIGHTING_TOKENS);
    return a && b ? kedge_operator_sum(a, b) : NULL;
}

static bool run(KedgeContext *context, const void *options)
{
    const Options *o = options;
    const KedgeCorpus *corpus = kedge_input(context, "corpus");
    const KedgeVocabulary *words = kedge_corpus_vocabulary(corpus);
    const int64_t n = kedge_vocabulary_size(words);
    kedge_auto KedgeOperator *c = twice_the_blend(context, corpus);
    kedge_auto KedgeEigen *eigen = kedge_eigen_new(context, n, o->topics, o->seed);
    kedge_auto KedgeMatrix *y = kedge_matrix_new(context, n, o->topics);
    if (!kedge_ok(context) || !kedge_eigen_solve(context, eigen, c, o->passes, 1e-5) ||
        !kedge_require_rank(context, kedge_eigen_positive(eigen), o->topics))
        return false;

    kedge_eigen_factor(context, eigen, y);
    kedge_matrix_add(context, 1 / G_SQRT2, y, 0, y);
    return kedge_output(context, "lowrank", kedge_cooccurrence_new_lowrank(context, words, y));
}

KEDGE_PLUGIN(.name = "cooccur.@NAME@", .summary = "Co-occurrence under a blend of two weightings",
             .inputs = KEDGE_PORTS({KEDGE_CORPUS}), .outputs = KEDGE_PORTS({KEDGE_LOWRANK}),
             .params = params, .options_size = sizeof(Options), .run = run);
