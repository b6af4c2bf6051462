/* The options of the commands that run a pipeline. */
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
    GHashTable *told;       /* no flag either: as in Execution, and borrowed */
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
