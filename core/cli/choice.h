/* Choosing the number of topics from trials on held-out documents. */
#pragma once

#include "results/outcome.h"

/* The fewest topics whose perplexity is within 1% of the lowest, or 0 if no trial has one. */
int choice_suggest(const Outcome *trials);

/* Shows the trials side by side on standard output, and the suggestion with its reason. */
void choice_print(const Outcome *trials);

/* Writes the same to choice.tsv in `folder`. An AddFilesFunc, whose data is the trials. */
bool choice_save(KedgeContext *context, const char *folder, const void *data);
