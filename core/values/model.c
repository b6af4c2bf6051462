#include "values/value.h"

#include <kedge/model.h>
#include <math.h>
#include <string.h>

struct KedgeModel {
    Value value;
    int size;
    const KedgeVocabulary *vocabulary;
    KedgeMatrix64 *topics, *correlations;
    double *weights;
    KedgeAnchor *anchors;
};

static const double ROUNDING = 1e-12;

static void model_clear(void *data)
{
    const KedgeModel *model = data;
    for (int k = 0; model->anchors && k < model->size; k++)
        g_free((int32_t *)model->anchors[k].words);
    g_free(model->anchors);
    g_free(model->weights);
    kedge_unref(model->correlations);
    kedge_unref(model->topics);
    kedge_unref(model->vocabulary);
}

static bool check_topics(KedgeContext *context, const KedgeVocabulary *vocabulary,
                         const KedgeMatrix64 *topics)
{
    if (topics->rows != kedge_vocabulary_size(vocabulary) || topics->columns < 1)
        return kedge_fail(context,
                          "there are %" PRId64 " topics over %" PRId64 " words, but the "
                          "vocabulary has %d",
                          topics->columns, topics->rows, kedge_vocabulary_size(vocabulary));

    kedge_auto double *sums = kedge_object_new(topics->columns * sizeof *sums, NULL);
    for (int32_t word = 0; word < topics->rows; word++) {
        const double *row = kedge_row(topics, word);
        for (int k = 0; k < topics->columns; k++) {
            if (!(row[k] >= 0 && isfinite(row[k])))
                return kedge_fail(context, "topic %d gives '%s' a probability of %g", k + 1,
                                  kedge_vocabulary_word(vocabulary, word), row[k]);
            sums[k] += row[k];
        }
    }
    for (int k = 0; k < topics->columns; k++)
        if (fabs(sums[k] - 1) > SUM_TOLERANCE)
            return kedge_fail(context, "topic %d sums to %g instead of 1", k + 1, sums[k]);
    return true;
}

static bool check_correlations(KedgeContext *context, const KedgeMatrix64 *correlations, int size)
{
    if (correlations->rows != size || correlations->columns != size)
        return kedge_fail(context,
                          "the correlations are %" PRId64 " × %" PRId64 ", but there are %d topics",
                          correlations->rows, correlations->columns, size);
    for (int64_t i = 0; i < (int64_t)size * size; i++)
        if (!isfinite(correlations->data[i]))
            return kedge_fail(context, "the correlations hold %g", correlations->data[i]);
    return true;
}

static double sum_of(const double *values, int count)
{
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += values[k];
    return sum;
}

static bool check_weights(KedgeContext *context, const double *weights, int size)
{
    for (int k = 0; k < size; k++)
        if (!(weights[k] >= 0 && isfinite(weights[k])))
            return kedge_fail(context, "topic %d has a weight of %g", k + 1, weights[k]);
    return isnormal(sum_of(weights, size)) ||
           kedge_fail(context, "the topics' weights sum to %g", sum_of(weights, size));
}

static bool check_anchors(KedgeContext *context, const KedgeAnchor *anchors, int size,
                          int64_t words)
{
    for (int k = 0; k < size; k++) {
        bool sound = anchors[k].word_count > 0;
        for (int i = 0; i < anchors[k].word_count; i++)
            sound &= anchors[k].words[i] >= 0 && anchors[k].words[i] < words;
        if (!sound)
            return kedge_fail(context, "the anchor of topic %d is not in the vocabulary", k + 1);
    }
    return true;
}

/* For each place in the model, the given topic that takes it. */
static int *order_by_weight(const double *weights, int size)
{
    int *order = kedge_object_new(size * sizeof *order, NULL);
    for (int k = 0; k < size; k++) {
        int place = k;
        for (; weights && place > 0 && weights[order[place - 1]] < weights[k]; place--)
            order[place] = order[place - 1];
        order[place] = k;
    }
    return order;
}

static void reorder_columns(KedgeMatrix64 *matrix, const int *order)
{
    kedge_auto double *before = kedge_object_new(matrix->columns * sizeof *before, NULL);
    for (int64_t i = 0; i < matrix->rows; i++) {
        double *row = kedge_row(matrix, i);
        memcpy(before, row, matrix->columns * sizeof *row);
        for (int k = 0; k < matrix->columns; k++)
            row[k] = before[order[k]];
    }
}

static KedgeMatrix64 *ordered_correlations(KedgeContext *context, const KedgeMatrix64 *given,
                                           const int *order, int size)
{
    KedgeMatrix64 *correlations = kedge_matrix64_new(context, size, size);
    for (int k = 0; correlations && k < size; k++)
        for (int l = 0; l < size; l++)
            kedge_row(correlations, k)[l] = kedge_row(given, order[k])[order[l]];
    return correlations;
}

/* Weights that already sum to 1 keep their bits, so that a loaded model is the one saved. */
static double *ordered_weights(const double *given, const int *order, int size)
{
    const double sum = sum_of(given, size);
    double *weights = g_new(double, size);
    for (int k = 0; k < size; k++)
        weights[k] = given[order[k]] / (fabs(sum - 1) < ROUNDING ? 1 : sum);
    return weights;
}

static KedgeAnchor *ordered_anchors(const KedgeAnchor *given, const int *order, int size)
{
    KedgeAnchor *anchors = g_new(KedgeAnchor, size);
    for (int k = 0; k < size; k++) {
        anchors[k] = given[order[k]];
        anchors[k].words = g_memdup2(anchors[k].words, anchors[k].word_count * sizeof(int32_t));
    }
    return anchors;
}

KedgeModel *kedge_model_new(KedgeContext *context, const KedgeVocabulary *vocabulary,
                            KedgeMatrix64 *topics, const KedgeMatrix64 *correlations,
                            const double *weights, const KedgeAnchor *anchors)
{
    if (!kedge_ok(context) || !check_topics(context, vocabulary, topics))
        return NULL;
    const int size = (int)topics->columns;
    if ((correlations && !check_correlations(context, correlations, size)) ||
        (weights && !check_weights(context, weights, size)) ||
        (anchors && !check_anchors(context, anchors, size, topics->rows)))
        return NULL;

    kedge_auto int *order = order_by_weight(weights, size);
    reorder_columns(topics, order);
    kedge_auto KedgeModel *model = kedge_object_new(sizeof *model, model_clear);
    *model = (KedgeModel){
        .value = {KEDGE_MODEL, topics->rows * size * (int64_t)sizeof(double)},
        .size = size,
        .vocabulary = kedge_ref(vocabulary),
        .topics = kedge_ref(topics),
        .correlations =
            correlations ? ordered_correlations(context, correlations, order, size) : NULL,
        .weights = weights ? ordered_weights(weights, order, size) : NULL,
        .anchors = anchors ? ordered_anchors(anchors, order, size) : NULL,
    };
    return kedge_ok(context) ? g_steal_pointer(&model) : NULL;
}

int kedge_model_size(const KedgeModel *model)
{
    return model->size;
}

const KedgeVocabulary *kedge_model_vocabulary(const KedgeModel *model)
{
    return model->vocabulary;
}

const KedgeMatrix64 *kedge_model_topics(const KedgeModel *model)
{
    return model->topics;
}

const KedgeMatrix64 *kedge_model_correlations(const KedgeModel *model)
{
    return model->correlations;
}

const double *kedge_model_weights(const KedgeModel *model)
{
    return model->weights;
}

const KedgeAnchor *kedge_model_anchors(const KedgeModel *model)
{
    return model->anchors;
}

double kedge_model_word_topics(const KedgeModel *model, int32_t word, double *shares)
{
    const double *row = kedge_row(model->topics, word);
    for (int k = 0; k < model->size; k++)
        shares[k] = row[k] * (model->weights ? model->weights[k] : 1.0 / model->size);
    const double probability = sum_of(shares, model->size);
    for (int k = 0; probability > 0 && k < model->size; k++)
        shares[k] /= probability;
    return probability;
}
