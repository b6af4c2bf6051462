/* The rows of C̄ for single words and for groups. C̄ is never formed: a row is scaled when read. */
#include "profiles.h"

#include <math.h>

/* Keeps a harmonic mean defined where a row has an entry of zero or less. */
static const double entry_floor = 1e-10;

static void profiles_clear(void *data)
{
    const Profiles *profiles = data;
    kedge_unref(profiles->c);
    kedge_unref(profiles->basis);
    kedge_unref(profiles->rows);
    kedge_unref(profiles->sums);
}

/* A new matrix C X, or NULL if X is. */
static KedgeMatrix *product(KedgeContext *context, const KedgeOperator *c, const KedgeMatrix *x)
{
    KedgeMatrix *y = x ? kedge_matrix_new(context, x->rows, x->columns) : NULL;
    if (y)
        kedge_operator_add(context, c, x, y);
    return y;
}

Profiles *profiles_new(KedgeContext *context, const KedgeCooccurrence *c, const KedgeMatrix *basis)
{
    const KedgeMatrix *matrix = kedge_cooccurrence_matrix(c);
    kedge_auto Profiles *profiles = kedge_object_new(sizeof *profiles, profiles_clear);
    profiles->vocabulary = kedge_cooccurrence_vocabulary(c);
    profiles->c = kedge_cooccurrence_operator(c);
    profiles->basis = kedge_ref(basis);
    profiles->rows = basis ? product(context, profiles->c, basis) : kedge_ref(matrix);
    profiles->sums = kedge_operator_row_sums(context, profiles->c);
    return kedge_ok(context) ? g_steal_pointer(&profiles) : NULL;
}

void profiles_word(const Profiles *profiles, int64_t word, double *point)
{
    const float *row = kedge_row(profiles->rows, word);
    const double sum = profiles_sum(profiles, word);
    const double scale = sum > 0 ? 1 / sum : 0;
    for (int64_t j = 0; j < profiles->rows->columns; j++)
        point[j] = scale * row[j];
}

double profiles_separation(const Profiles *profiles, const double *point, int64_t word)
{
    const float *row = kedge_row(profiles->rows, word);
    double squares = 0;
    for (int64_t j = 0; j < profiles->rows->columns; j++) {
        const double gap = point[j] - row[j] / profiles_sum(profiles, word);
        squares += gap * gap;
    }
    return sqrt(squares);
}

/* The rows of C̄ of a group's words, as the columns of a new matrix. */
static KedgeMatrix *member_rows(KedgeContext *context, const Profiles *profiles,
                                const KedgeAnchor *group)
{
    kedge_auto KedgeMatrix *picks =
        kedge_matrix_new(context, profiles->rows->rows, group->word_count);
    for (int m = 0; picks && m < group->word_count; m++)
        kedge_row(picks, group->words[m])[m] = (float)(1 / profiles_sum(profiles, group->words[m]));
    return product(context, profiles->c, picks);
}

static double harmonic_mean(const float *values, int count)
{
    double inverses = 0;
    for (int m = 0; m < count; m++)
        inverses += 1 / MAX(values[m], entry_floor);
    return count / inverses;
}

bool profiles_anchor(KedgeContext *context, const Profiles *profiles, const KedgeAnchor *anchor,
                     double *point)
{
    if (anchor->word_count == 1) {
        profiles_word(profiles, anchor->words[0], point);
        return true;
    }
    kedge_auto KedgeMatrix *members = member_rows(context, profiles, anchor);
    if (!members)
        return false;
    const KedgeMatrix *basis = profiles->basis;
    for (int64_t j = 0; j < profiles->rows->columns; j++)
        point[j] = basis ? 0 : harmonic_mean(kedge_row(members, j), anchor->word_count);
    for (int64_t i = 0; basis && i < basis->rows; i++) {
        const double entry = harmonic_mean(kedge_row(members, i), anchor->word_count);
        for (int64_t j = 0; j < basis->columns; j++)
            point[j] += entry * kedge_row(basis, i)[j];
    }
    return kedge_ok(context);
}
