/* A vocabulary being built, with an index fast enough to be asked about every token. */
#pragma once

#include "scanner.h"

/* Twice a word's number, plus one if it is adjacent to the word before. */
typedef uint32_t Token;

static inline Token token_new(int32_t word, bool adjacent)
{
    return (Token)word << 1 | adjacent;
}

static inline int32_t token_word(Token token)
{
    return (int32_t)(token >> 1);
}

static inline bool token_is_adjacent(Token token)
{
    return token & 1;
}

/* An object. */
typedef struct Lexicon Lexicon;

Lexicon *lexicon_new(KedgeContext *context);

/* Sets the number of each of at most WORDS_AT_ONCE words, or -1. Any thread may ask while none
 * adds. */
void lexicon_find(const Lexicon *lexicon, const Word *words, int count, int32_t *numbers);

/* The number of a word, which is appended if it is new; -1 on failure. */
int32_t lexicon_add(KedgeContext *context, Lexicon *lexicon, const char *spelling);

KedgeVocabulary *lexicon_vocabulary(const Lexicon *lexicon); /* borrowed */
