/* Each topic's best words under the rankings of <kedge/model.h>. FREX is that of Bischof and
 * Airoldi (2012) with equal weights, and relevance that of Sievert and Shirley (2014). */
#include <kedge/model.h>
#include <math.h>
#include <stdlib.h>

/* A word in fewer documents than this is too rare to be characteristic of anything. */
static const double DOCUMENT_FLOOR = 5;
static const double RELEVANCE_WEIGHT = 0.6;

typedef struct {
    double score, probability;
    int32_t word;
} Candidate;

typedef struct {
    const KedgeModel *model;
    KedgeRanking ranking;
    const double *marginals; /* p(word), unless ranking by probability */
    double floor;
    int count;
    int32_t *top;
} Ranking;

static bool is_better(const Candidate *a, const Candidate *b)
{
    if (a->score != b->score)
        return a->score > b->score;
    if (a->probability != b->probability)
        return a->probability > b->probability;
    return a->word < b->word;
}

static int best_first(const void *a, const void *b)
{
    return is_better(b, a) - is_better(a, b);
}

/* Restores a heap that keeps its worst candidate on top, after the one at `place` changed. */
static void sift_down(Candidate *heap, int64_t size, int64_t place)
{
    const Candidate moved = heap[place];
    for (int64_t child; (child = 2 * place + 1) < size; place = child) {
        child += child + 1 < size && is_better(&heap[child], &heap[child + 1]);
        if (!is_better(&moved, &heap[child]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

/* Moves the best `count` of the candidates to the front, in order. */
static void select_best(Candidate *candidates, int64_t size, int64_t count)
{
    for (int64_t place = count / 2 - 1; place >= 0; place--)
        sift_down(candidates, count, place);
    for (int64_t i = count; count > 0 && i < size; i++) {
        if (is_better(&candidates[i], &candidates[0])) {
            candidates[0] = candidates[i];
            sift_down(candidates, count, 0);
        }
    }
    qsort(candidates, count, sizeof *candidates, best_first);
}

/* Sorts, and replaces each score by the share of the vocabulary that scores no higher. */
static void scores_to_ranks(Candidate *candidates, int64_t size, double words)
{
    qsort(candidates, size, sizeof *candidates, best_first);
    double tied_score = NAN, rank = 1;
    for (int64_t i = 0; i < size; i++) {
        if (candidates[i].score != tied_score)
            rank = 1 - (double)i / words;
        tied_score = candidates[i].score;
        candidates[i].score = rank;
    }
}

/* Turns scores of exclusivity into FREX. */
static void score_frex(Candidate *candidates, int64_t size, double words)
{
    scores_to_ranks(candidates, size, words);
    for (int64_t i = 0; i < size; i++)
        candidates[i] =
            (Candidate){candidates[i].probability, candidates[i].score, candidates[i].word};
    /* The rank in exclusivity now waits in the place of the probability. */
    scores_to_ranks(candidates, size, words);
    for (int64_t i = 0; i < size; i++) {
        const double frequency = candidates[i].score, exclusivity = candidates[i].probability;
        candidates[i].score = 2 / (1 / frequency + 1 / exclusivity);
        candidates[i].probability = frequency;
    }
}

/* NaN for a word that does not qualify. */
static double score(const Ranking *ranking, int32_t word, double probability)
{
    if (ranking->ranking == KEDGE_RANK_PROBABILITY)
        return probability;
    if (probability == 0 || ranking->marginals[word] == 0)
        return NAN;
    /* Within one topic, lift ranks as p(topic | word) does. Rounding it keeps the ties of words
     * that belong to this topic alone. */
    const double lift = (float)(probability / ranking->marginals[word]);
    if (ranking->ranking == KEDGE_RANK_RELEVANCE)
        return RELEVANCE_WEIGHT * log(probability) + (1 - RELEVANCE_WEIGHT) * log(lift);

    const KedgeVocabulary *vocabulary = kedge_model_vocabulary(ranking->model);
    const bool rare = kedge_vocabulary_frequency(vocabulary, word).documents < ranking->floor;
    return ranking->ranking == KEDGE_RANK_CHARACTERISTIC && rare ? NAN : lift;
}

static void rank_topic(const KedgeBlock *block, void *data)
{
    const Ranking *ranking = data;
    const KedgeMatrix64 *topics = kedge_model_topics(ranking->model);
    Candidate *candidates = block->scratch;
    int64_t size = 0;
    for (int32_t word = 0; word < topics->rows; word++) {
        const double probability = kedge_row(topics, word)[block->begin];
        candidates[size] = (Candidate){score(ranking, word, probability), probability, word};
        size += !isnan(candidates[size].score);
    }
    if (ranking->ranking == KEDGE_RANK_FREX)
        score_frex(candidates, size, (double)topics->rows);

    select_best(candidates, size, MIN(ranking->count, size));
    int32_t *top = ranking->top + block->begin * ranking->count;
    for (int i = 0; i < ranking->count; i++)
        top[i] = i < size ? candidates[i].word : -1;
}

static double *word_marginals(KedgeContext *context, const KedgeModel *model)
{
    const int64_t words = kedge_model_topics(model)->rows;
    kedge_auto double *shares =
        kedge_object_new(kedge_model_topics(model)->columns * sizeof *shares, NULL);
    double *marginals = kedge_array(context, double, words);
    for (int32_t word = 0; marginals && word < words; word++)
        marginals[word] = kedge_model_word_topics(model, word, shares);
    return marginals;
}

/* Lower in a tiny corpus, and 0 where the frequencies are not known. */
static double document_floor(const KedgeVocabulary *vocabulary)
{
    double most = 0;
    for (int32_t word = 0; word < kedge_vocabulary_size(vocabulary); word++)
        most = MAX(most, kedge_vocabulary_frequency(vocabulary, word).documents);
    return MIN(DOCUMENT_FLOOR, most / 4);
}

int32_t *kedge_model_top_words(KedgeContext *context, const KedgeModel *model, KedgeRanking ranking,
                               int count)
{
    const KedgeMatrix64 *topics = kedge_model_topics(model);
    kedge_auto int32_t *top = kedge_array(context, int32_t, topics->columns * count);
    kedge_auto double *marginals =
        ranking == KEDGE_RANK_PROBABILITY ? NULL : word_marginals(context, model);
    Ranking job = {model, ranking, marginals, document_floor(kedge_model_vocabulary(model)),
                   count, top};
    if (!kedge_parallel(context, topics->columns, 1, topics->rows * sizeof(Candidate), rank_topic,
                        &job))
        return NULL;
    return g_steal_pointer(&top);
}
