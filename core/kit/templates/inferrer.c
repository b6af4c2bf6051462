/* A way to find each document's topics. In this one, every token votes for its word's likeliest
 * topic. Documents go in fixed blocks, each of which writes only its own rows, so the result is the
 * same on any number of threads. */
#include <kedge/kedge.h>

typedef struct {
    const KedgeMatrix64 *topics;
    const KedgeSparse *counts;
    KedgeMatrix *shares;
} Ballot;

static int64_t likeliest_topic(const KedgeMatrix64 *topics, int32_t word)
{
    const double *row = kedge_row(topics, word);
    int64_t best = 0;
    for (int64_t k = 1; k < topics->columns; k++)
        best = row[k] > row[best] ? k : best;
    return best;
}

static void vote(const KedgeBlock *block, void *data)
{
    const Ballot *ballot = data;
    for (int64_t m = block->begin; m < block->end; m++) {
        const KedgeEntries document = kedge_sparse_row(ballot->counts, m);
        float *shares = kedge_row(ballot->shares, m);
        float tokens = 0;
        for (int64_t j = 0; j < document.length; j++) {
            shares[likeliest_topic(ballot->topics, document.columns[j])] += document.values[j];
            tokens += document.values[j];
        }
        for (int64_t k = 0; tokens > 0 && k < ballot->shares->columns; k++)
            shares[k] /= tokens;
    }
}

static bool run(KedgeContext *context, const void *options G_GNUC_UNUSED)
{
    const KedgeModel *model = kedge_input(context, "model");
    kedge_auto KedgeCorpus *corpus = kedge_corpus_align_documents(
        context, kedge_input(context, "corpus"), kedge_model_vocabulary(model));
    if (!corpus)
        return false;

    const KedgeSparse *counts = kedge_corpus_counts(corpus);
    kedge_auto KedgeMatrix *shares =
        kedge_matrix_new(context, kedge_sparse_rows(counts), kedge_model_size(model));
    Ballot ballot = {kedge_model_topics(model), counts, shares};
    if (!kedge_sparse_parallel(context, counts, 0, vote, &ballot, NULL, 0))
        return false;
    return kedge_output(context, "proportions",
                        kedge_proportions_new(context, kedge_corpus_documents(corpus), shares));
}

KEDGE_PLUGIN(.name = "infer.@NAME@", .summary = "Proportions by a vote of the tokens",
             .inputs = KEDGE_PORTS({KEDGE_MODEL}, {KEDGE_CORPUS}),
             .outputs = KEDGE_PORTS({KEDGE_PROPORTIONS}), .run = run);
