/* What the core needs of a vocabulary beyond <kedge/vocabulary.h>. */
#pragma once

#include <kedge/vocabulary.h>

/* Whether both have the same words in the same order. */
bool vocabulary_equal(const KedgeVocabulary *a, const KedgeVocabulary *b);

/* The first word that could not stand on a line of its own, or NULL. */
const char *vocabulary_unfit_word(const KedgeVocabulary *vocabulary);

typedef void (*PairFunc)(const char *key, const char *value, void *data);

/* Visit the recipe's keys with their values, and the removed words with their reasons, in an order
 * that depends on the content alone. */
void vocabulary_each_recipe(const KedgeVocabulary *vocabulary, PairFunc visit, void *data);
void vocabulary_each_removed(const KedgeVocabulary *vocabulary, PairFunc visit, void *data);
