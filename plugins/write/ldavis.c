/* The five arrays that pyLDAvis and LDAvis take, as one JSON object whose keys are the arguments of
 * pyLDAvis.prepare(). Both refuse a document whose shares do not sum to 1, so those without a known
 * word are left out. LDAvis divides by each word's count, so words that never occur are left out
 * too. The file is streamed, since a tree of it would outweigh the model. */
#include <jansson.h>
#include <kedge/kedge.h>

/* Both take the logarithm of every word's probability, and LDAvis stops at that of 0. */
static const double LEAST_PROBABILITY = 1e-12;

typedef struct {
    KedgeContext *context;
    FILE *stream;
    const KedgeProportions *proportions;
    const KedgeSparse *counts; /* of the model's words, a row for each document */
    const double *frequencies; /* each word's count in the documents that are kept */
} Job;

static void put_number(FILE *stream, double number, bool first)
{
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    fputs(first ? "" : ",", stream);
    fputs(g_ascii_formatd(buffer, sizeof buffer, "%.12g", number), stream);
}

static double document_length(const Job *job, int64_t document)
{
    const KedgeEntries row = kedge_sparse_row(job->counts, document);
    double length = 0;
    for (int64_t i = 0; i < row.length; i++)
        length += row.values[i];
    return length;
}

static bool is_kept(const Job *job, int64_t document)
{
    return kedge_sparse_row(job->counts, document).length > 0 &&
           kedge_proportions_main_topic(job->proportions, document) >= 0;
}

/* LDAvis wants sums within 1.5e-8 of 1, which float32 cannot give, so `row` is scaled again. */
static void put_distribution(FILE *stream, const double *row, int64_t length, bool first)
{
    double sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += row[i];
    fputs(first ? "[" : ",\n[", stream);
    for (int64_t i = 0; i < length; i++)
        put_number(stream, row[i] / sum, i == 0);
    fputc(']', stream);
}

static void put_topics(const Job *job, const KedgeMatrix64 *topics)
{
    kedge_auto double *row = kedge_array(job->context, double, topics->rows);
    for (int64_t k = 0; row && k < topics->columns && kedge_ok(job->context); k++) {
        int64_t kept = 0;
        for (int64_t word = 0; word < topics->rows; word++)
            if (job->frequencies[word] > 0)
                row[kept++] = MAX(kedge_row(topics, word)[k], LEAST_PROBABILITY);
        put_distribution(job->stream, row, kept, k == 0);
    }
}

static void put_shares(const Job *job)
{
    const KedgeMatrix *shares = kedge_proportions_matrix(job->proportions);
    kedge_auto double *row = kedge_array(job->context, double, shares->columns);
    if (!row)
        return;
    int64_t kept = 0;
    for (int64_t m = 0; m < shares->rows && kedge_progress(job->context, m, shares->rows); m++) {
        if (!is_kept(job, m))
            continue;
        for (int64_t k = 0; k < shares->columns; k++)
            row[k] = kedge_row(shares, m)[k];
        put_distribution(job->stream, row, shares->columns, kept++ == 0);
    }
    if (kept < shares->rows)
        kedge_note(job->context, "left out %" PRId64 " documents without a known word",
                   shares->rows - kept);
}

static void put_lengths(const Job *job)
{
    for (int64_t m = 0, kept = 0; m < kedge_sparse_rows(job->counts); m++)
        if (is_kept(job, m))
            put_number(job->stream, document_length(job, m), kept++ == 0);
}

static void put_words(const Job *job, const KedgeVocabulary *vocabulary)
{
    for (int32_t word = 0, kept = 0; word < kedge_vocabulary_size(vocabulary); word++) {
        if (job->frequencies[word] == 0)
            continue;
        json_auto_t *text = json_string(kedge_vocabulary_word(vocabulary, word));
        fputs(kept++ == 0 ? "" : ",", job->stream);
        json_dumpf(text, job->stream, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    }
}

static void put_frequencies(const Job *job)
{
    for (int64_t word = 0, kept = 0; word < kedge_sparse_columns(job->counts); word++)
        if (job->frequencies[word] > 0)
            put_number(job->stream, job->frequencies[word], kept++ == 0);
}

static double *count_words(const Job *job)
{
    double *totals = kedge_array(job->context, double, kedge_sparse_columns(job->counts));
    for (int64_t m = 0; totals && m < kedge_sparse_rows(job->counts); m++) {
        if (!is_kept(job, m))
            continue;
        const KedgeEntries row = kedge_sparse_row(job->counts, m);
        for (int64_t i = 0; i < row.length; i++)
            totals[row.columns[i]] += row.values[i];
    }
    return totals;
}

static void put_object(const Job *job, const KedgeModel *model)
{
    fputs("{\"topic_term_dists\": [\n", job->stream);
    put_topics(job, kedge_model_topics(model));
    fputs("],\n\"doc_topic_dists\": [\n", job->stream);
    put_shares(job);
    fputs("],\n\"doc_lengths\": [", job->stream);
    put_lengths(job);
    fputs("],\n\"vocab\": [", job->stream);
    put_words(job, kedge_model_vocabulary(model));
    fputs("],\n\"term_frequency\": [", job->stream);
    put_frequencies(job);
    fputs("]}\n", job->stream);
}

static bool run(KedgeContext *context, const void *options G_GNUC_UNUSED)
{
    const KedgeModel *model = kedge_input(context, "model");
    const KedgeProportions *proportions = kedge_input(context, "proportions");
    kedge_auto KedgeCorpus *corpus = kedge_corpus_align_documents(
        context, kedge_input(context, "corpus"), kedge_model_vocabulary(model));
    if (!corpus)
        return false;

    const KedgeSparse *counts = kedge_corpus_counts(corpus);
    const KedgeMatrix *shares = kedge_proportions_matrix(proportions);
    if (shares->rows != kedge_sparse_rows(counts) || shares->columns != kedge_model_size(model))
        return kedge_fail(
            context,
            "the proportions are of %" PRId64 " documents and %" PRId64 " topics, not "
            "of %" PRId64 " and %d; infer them from this corpus with this model",
            shares->rows, shares->columns, kedge_sparse_rows(counts), kedge_model_size(model));

    Job job = {context, kedge_create_file(context, "ldavis.json"), proportions, counts};
    kedge_auto double *frequencies = count_words(&job);
    job.frequencies = frequencies;
    if (job.stream && frequencies)
        put_object(&job, model);
    return kedge_ok(context);
}

KEDGE_PLUGIN(.name = "write.ldavis",
             .summary = "Writes the arrays that pyLDAvis and LDAvis take, as ldavis.json",
             .flags = KEDGE_PLUGIN_UNCACHED,
             .inputs = KEDGE_PORTS({KEDGE_MODEL}, {KEDGE_CORPUS}, {KEDGE_PROPORTIONS}), .run = run);
