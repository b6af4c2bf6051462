/* What `kedge fit` and `kedge infer` share: finding the reader for an input, and putting it into a
 * bundled pipeline. */
#pragma once

#include "cli/run_flags.h"
#include "values/model_folder.h"

typedef struct {
    char *format, *id, *encoding;
    GStrv text;
    const ModelFolder *model; /* set by a command, to read the input as this one's was; or NULL */
} InputFlags;

void input_flags_clear(InputFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputFlags, input_flags_clear)

/* Adds the options that fill `flags`, which start zeroed. */
void input_flags_add(GOptionGroup *group, InputFlags *flags);

/* Makes the stage `read` of `pipeline` read `path`, and says how. If that gives counts, drops
 * `text_stage`, which would have counted. */
bool input_insert(GString *pipeline, const char *text_stage, const char *path,
                  const InputFlags *flags, const RunFlags *run_flags, Registry *registry,
                  GError **error);

/* Whether a node has one output, and that of one of `types`. */
static inline bool node_gives(const Node *node, unsigned types)
{
    return node->plugin->output_count == 1 && node->output_types[0] & types;
}
