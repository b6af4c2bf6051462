/* Choosing the number of topics from trials on held-out documents. */
#pragma once

#include "results/outcome.h"

/* The scores of each number of topics, as means over one or more splits of the documents. */
typedef struct Choice Choice;

/* An object, from trials of one split whose only axis is the number of topics. */
Choice *choice_new(const Outcome *trials);

/* How many more splits it would take to score enough tokens. 0 for all but small corpora. */
int choice_splits_wanted(const Choice *choice);

/* Whether the first trial of this many topics has a perplexity. */
bool choice_scored(const Choice *choice, int topics);

/* Adds trials of all those numbers, whose second axis is the split. A split in which one of them
 * failed is passed over, so that the means stay comparable. */
void choice_add_splits(Choice *choice, const Outcome *trials);

/* The fewest topics whose perplexity is within 1% of the lowest, or 0 if no trial has one. */
int choice_suggest(const Choice *choice);

/* Shows the scores side by side on standard output, and the suggestion with its reason. */
void choice_print(const Choice *choice);

/* Writes the same to choice.tsv in `folder`. An AddFilesFunc, whose data is the Choice. */
bool choice_save(KedgeContext *context, const char *folder, const void *data);
