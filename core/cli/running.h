/* What the commands that run a pipeline share: their flags, and running a plan under them. */
#pragma once

#include "cli/command.h"
#include "runtime/execute.h"

typedef struct {
    char *out;
    GStrv overrides, only;
    int threads, repeat;
    int64_t memory;
    Distribution distribution;
    gboolean no_cache, quiet, trust;
    AddFilesFunc add_files; /* no flag: a command may set it */
    const void *files_data; /* passed to it */
} RunFlags;

void run_flags_clear(RunFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunFlags, run_flags_clear)

typedef enum {
    RUN_IN_MEMORY,   /* --set, --threads, --memory, --no-cache, --quiet */
    RUN_INTO_FOLDER, /* and --out, --only, --repeat, --trust, --distribute */
} RunTarget;

/* A group for command_parse(), and the options in it that fill `flags`, which start zeroed. What a
 * command adds between the two calls comes first in its --help. */
GOptionGroup *run_flags_group(RunFlags *flags);
void run_flags_add(GOptionGroup *group, RunFlags *flags, RunTarget target);

/* Unless --out was given, sets it to results/NAME after the pipeline or input at `path`. */
void run_flags_default_out(RunFlags *flags, const char *path);

/* Prints the plan's warnings and executes it, with progress and with Ctrl-C handled. With
 * `flags->out` it writes the results folder, report.html included; without, the outcome holds the
 * models and proportions. Some runs may have failed, so end with outcome_check(). */
Outcome *run_plan(const Plan *plan, const RunFlags *flags, GError **error);

/* Prints `flags->out` through `print`, and says where it is. Of an MPI job only the leader does. */
bool run_show(const RunFlags *flags, bool (*print)(KedgeContext *context, const char *folder),
              GError **error);
