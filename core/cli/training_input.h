/* How a model's training input was read, by its recipe, so that new input can be read alike. */
#pragma once

#include "cli/input.h"
#include "values/model_folder.h"

/* NULL, in silence, unless `model` is a folder that holds one. The functions below accept that. */
ModelFolder *training_input_open(const char *model);

/* The format of the model's input if that was of items, which may pass for text; or NULL. */
const char *training_input_format(const ModelFolder *model);

/* The format of `path` if it has a header that names the model's column of text; or NULL. */
const char *training_input_text_format(const ModelFolder *model, Registry *registry,
                                       const char *path, const char *encoding);

/* Adds overrides to `flags` by which the stage `read` of `pipeline` takes its text and ids from the
 * same columns, unless `input` names others or the input lacks them. */
void training_input_reuse_columns(const ModelFolder *model, Registry *registry,
                                  const char *pipeline, const InputFlags *input, RunFlags *flags);
