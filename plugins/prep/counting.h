/* From a text to its counts. */
#pragma once

#include "recipe.h"

/* A column for each word, in the order of first use, and a row for each chunk. A word that `known`
 * has is spelt as there; that may be NULL. Stems are left to merge_stems(). */
KedgeCorpus *count_words(KedgeContext *context, const KedgeText *text, const Recipe *recipe,
                         const KedgeVocabulary *known);
