/* Counting the forms of a word as one, and showing it as a real word: its commonest form. */
#pragma once

#include "stemmer.h"

/* A name for each of the stemmer's `keys`, in their order: the commonest of the `known` words with
 * that key, or else of the `forms`, which must have one. The other forms are recorded as removed.
 * `known` may be NULL. */
KedgeVocabulary *name_keys(KedgeContext *context, Stemmer *stemmer, const KedgeVocabulary *keys,
                           const KedgeVocabulary *forms, const KedgeVocabulary *known);

/* The corpus with one column for each stem, named as above; itself if the recipe does not stem. */
KedgeCorpus *merge_stems(KedgeContext *context, const KedgeCorpus *corpus, const Recipe *recipe,
                         const KedgeVocabulary *known);
