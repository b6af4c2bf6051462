/* Replacing pairs of tokens by the phrases that they spell. */
#pragma once

#include "tokens.h"

/* An object. */
typedef struct Joiner Joiner;

/* Adds the phrases, and their words, to `spellings`. */
Joiner *joiner_new(KedgeContext *context, const KedgeVocabulary *phrases, Spellings *spellings);

/* Works from the left and in place. Returns how many tokens are left. */
int64_t joiner_join(const Joiner *joiner, Token *tokens, int64_t count);
