/* The pipelines that commands carry. They are edited as text, so that `kedge fit --print` can show
 * them with their comments. */
#pragma once

#include "cli/run_flags.h"

/* Rewrites the last entry "  KEY: ...", or with a NULL `value` drops it. */
void bundled_set(GString *pipeline, const char *key, const char *value);

/* Puts "KEY=VALUE" before the overrides in `flags`, so that the user's own win. */
void overrides_prepend(RunFlags *flags, const char *key, const char *value);

/* Loads a pipeline under the overrides in `flags`. `name` stands for it in messages. */
Plan *bundled_load(Registry *registry, const char *name, const char *pipeline,
                   const RunFlags *flags, GError **error);

/* A pipeline file, for g_free(), that gives `plan`, which `pipeline` gave under `flags`. It is that
 * text with the overrides written in, or where that cannot be done, the plan with nothing left to
 * defaults. */
char *bundled_with_overrides(Registry *registry, const char *pipeline, const RunFlags *flags,
                             const Plan *plan);
