/* Telling which spellings are forms of one word: by folding, and by Snowball's stems. */
#pragma once

#include "recipe.h"

/* An object, for one thread. */
typedef struct Stemmer Stemmer;

/* It only folds unless the recipe stems. Fails if that needs a stemmer which Snowball lacks. */
Stemmer *stemmer_new(KedgeContext *context, const Recipe *recipe);

/* What all forms of a word have in common, valid until the next call. Stop words are not stemmed.
 */
const char *stemmer_key(Stemmer *stemmer, const char *word);
