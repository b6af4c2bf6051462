/* The search for anchors (Arora et al. 2013): K times, take the point farthest from the span of
 * those taken. This is QR with column pivoting, O(N D K) for points of D coordinates.
 *
 * A point's distance only falls as the span grows. So the last known one is a bound, and a point is
 * brought up to date only when that bound could win. */
#include "anchors.h"

#include <cblas.h>
#include <math.h>

enum { BLOCK_WORDS = 2048 };

/* A squared distance below this share of the point's squared length is float32 rounding. */
static const double rounding = 1e-10;

/* Shares of a point's length: what rounding makes of a tie between two distances, and how far
 * apart hundreds of a rectifier's iterations may carry two points that were equal. */
static const double tie = 1e-5, drift = 1e-4;

/* A row sum below this share of the mean is what rounding leaves of an empty row. */
static const double negligible_sum = 1e-5;

typedef struct {
    double distance; /* squared, from the span of the first `known` directions; 0 rules it out */
    double length;   /* squared */
    int known;
} Candidate;

typedef struct {
    const Profiles *profiles;
    Candidate *candidates;
    KedgeMatrix64 *directions; /* orthonormal rows, of which `rank` are set */
    int64_t *winners;          /* each block's farthest word */
    int rank;
    double least_sum, least_documents; /* of a candidate */
} Search;

static void measure_words(const KedgeBlock *block, void *data)
{
    const Search *search = data;
    double *point = block->scratch;
    for (int64_t i = block->begin; i < block->end; i++) {
        profiles_word(search->profiles, i, point);
        const double length = cblas_ddot((int)search->directions->columns, point, 1, point, 1);
        const double documents =
            kedge_vocabulary_frequency(search->profiles->vocabulary, i).documents;
        const bool admitted = documents >= search->least_documents &&
                              profiles_sum(search->profiles, i) > search->least_sum;
        search->candidates[i] = (Candidate){admitted ? length : 0, length};
    }
}

static void update(const Search *search, int64_t word, double *point)
{
    Candidate *candidate = &search->candidates[word];
    const KedgeMatrix64 *directions = search->directions;
    profiles_word(search->profiles, word, point);
    for (; candidate->known < search->rank; candidate->known++) {
        const double along = cblas_ddot((int)directions->columns, point, 1,
                                        kedge_row(directions, candidate->known), 1);
        candidate->distance -= along * along;
    }
    if (candidate->distance < rounding * candidate->length)
        candidate->distance = 0;
}

static void find_block_winner(const KedgeBlock *block, void *data)
{
    const Search *search = data;
    const Candidate *candidates = search->candidates;
    int64_t winner = block->begin;
    double farthest = 0;
    for (int64_t i = block->begin; i < block->end; i++) {
        if (candidates[i].distance > farthest)
            update(search, i, block->scratch);
        if (candidates[i].distance > farthest) {
            farthest = candidates[i].distance;
            winner = i;
        }
    }
    search->winners[block->begin / BLOCK_WORDS] = winner;
}

/* The squared distance that is short of a candidate's by this share of its length. */
static double short_of(const Candidate *candidate, double share)
{
    const double distance = fdim(sqrt(candidate->distance), share * sqrt(candidate->length));
    return distance * distance;
}

/* Words that always occur together are equally far, and rounding must not choose among them. */
static int64_t first_tied_with(const Search *search, int64_t winner)
{
    const Candidate *candidates = search->candidates, *best = &candidates[winner];
    const double near = short_of(best, drift), tied = short_of(best, tie);
    double *point = kedge_row(search->directions, search->rank); /* not yet in use */
    for (int64_t i = 0; i < winner; i++) {
        if (candidates[i].distance <= near)
            continue;
        update(search, i, point);
        if (candidates[i].distance > tied ||
            (candidates[i].distance > near &&
             profiles_separation(search->profiles, point, winner) < drift * sqrt(best->length)))
            return i;
    }
    return winner;
}

/* The word farthest from the span, or -1 if all lie in it. */
static int64_t farthest_word(KedgeContext *context, Search *search)
{
    const KedgeMatrix *rows = search->profiles->rows;
    if (!kedge_parallel(context, rows->rows, BLOCK_WORDS, rows->columns * sizeof(double),
                        find_block_winner, search))
        return -1;
    int64_t winner = search->winners[0];
    for (int64_t b = 1; b * BLOCK_WORDS < rows->rows; b++)
        if (search->candidates[search->winners[b]].distance > search->candidates[winner].distance)
            winner = search->winners[b];
    return search->candidates[winner].distance > 0 ? first_tied_with(search, winner) : -1;
}

/* Widens the span by an anchor, whose words leave the search. Gram–Schmidt runs twice, which keeps
 * the directions orthogonal. */
static bool take(KedgeContext *context, Search *search, const KedgeAnchor *anchor)
{
    const int size = (int)search->directions->columns;
    double *point = kedge_row(search->directions, search->rank);
    if (!profiles_anchor(context, search->profiles, anchor, point))
        return false;
    const double length = cblas_ddot(size, point, 1, point, 1);
    for (int k = 0; k < 2 * search->rank; k++) {
        const double *direction = kedge_row(search->directions, k % search->rank);
        cblas_daxpy(size, -cblas_ddot(size, point, 1, direction, 1), direction, 1, point, 1);
    }
    const double distance = cblas_ddot(size, point, 1, point, 1);
    if (anchor->guided && distance <= rounding * length) {
        g_autofree char *name = anchor_name(search->profiles->vocabulary, anchor);
        return kedge_fail(context,
                          "anchor '%s' adds nothing to the anchors before it; leave it out", name);
    }
    cblas_dscal(size, 1 / sqrt(distance), point, 1);
    search->rank++;
    for (int m = 0; m < anchor->word_count; m++)
        search->candidates[anchor->words[m]].distance = 0;
    return true;
}

/* Makes candidates of all words but empty rows and those in too few documents. */
static void admit(KedgeContext *context, Search *search, double least_documents)
{
    const KedgeMatrix *rows = search->profiles->rows;
    search->least_documents = least_documents;
    kedge_parallel(context, rows->rows, BLOCK_WORDS, rows->columns * sizeof(double), measure_words,
                   search);
}

static bool refuse_topics(KedgeContext *context, const AnchorOptions *o, int found)
{
    if (o->min_documents <= 0)
        return kedge_require_rank(context, found, o->topics);
    return kedge_fail(context,
                      "the words in at least %d documents can carry at most %d topics, not %d; "
                      "lower min_documents or topics",
                      o->min_documents, found, o->topics);
}

static bool add_farthest(KedgeContext *context, Search *search, const AnchorOptions *o,
                         Anchors *anchors)
{
    int64_t word = farthest_word(context, search);
    if (word < 0 && o->min_documents == KEDGE_AUTO) {
        admit(context, search, 0);
        word = farthest_word(context, search);
    }
    if (word < 0)
        return refuse_topics(context, o, anchors->count);
    anchors->list[anchors->count++] = (KedgeAnchor){anchors->words + anchors->word_count, 1};
    anchors->words[anchors->word_count++] = (int32_t)word;
    return true;
}

Anchors *anchors_find(KedgeContext *context, const Profiles *profiles, const AnchorOptions *o)
{
    const KedgeMatrix *rows = profiles->rows;
    kedge_auto Anchors *anchors = anchors_given(context, profiles, o);
    kedge_auto Candidate *candidates = kedge_array(context, Candidate, rows->rows);
    kedge_auto KedgeMatrix64 *directions = kedge_matrix64_new(context, o->topics, rows->columns);
    kedge_auto int64_t *winners = kedge_array(context, int64_t, rows->rows / BLOCK_WORDS + 1);
    const double mean_sum = kedge_matrix_sum(context, profiles->sums) / (double)rows->rows;
    Search search = {profiles, candidates, directions, winners,
                     .least_sum = negligible_sum * fabs(mean_sum)};
    admit(context, &search, anchors_least_documents(context, profiles->vocabulary, o));
    if (!kedge_ok(context))
        return NULL;
    for (int k = 0; k < o->topics; k++) {
        const bool have = k < anchors->count || add_farthest(context, &search, o, anchors);
        if (!have || !take(context, &search, &anchors->list[k]))
            return NULL;
    }
    return g_steal_pointer(&anchors);
}
