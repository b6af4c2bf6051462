/* How a model's training input was read, by its recipe, so that new input can be read alike. */
#pragma once

#include "cli/input.h"

/* An object, which is empty for a model that cannot be opened or was made elsewhere. */
typedef struct TrainingInput TrainingInput;

TrainingInput *training_input_load(const char *model);

/* The format of the model's input if a few lines of it pass for text, as baskets do; or NULL. */
const char *training_input_format(const TrainingInput *training);

/* Adds overrides to `flags` by which the stage `read` of `pipeline` takes its text and ids from the
 * same columns, unless `input` names others or the input lacks them. */
void training_input_reuse_columns(const TrainingInput *training, Registry *registry,
                                  const char *pipeline, const InputFlags *input, RunFlags *flags);
