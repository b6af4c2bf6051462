/* results.json: all that is known of the runs, and the list of files by which kedge knows a folder
 * as its own. docs/results.md has the layout. */
#pragma once

#include "results/outcome.h"

#define MANIFEST_PAGE "report.html"

/* What the outcome does not say. */
typedef struct {
    int threads, repeat;
    bool has_page; /* whether the page is still to come */
} ManifestExtras;

/* Writes results.json into a folder that holds the other files. */
bool manifest_write(KedgeContext *context, const char *folder, const Outcome *outcome,
                    ManifestExtras extras);

/* Fails, naming a file, unless this kedge or an older one wrote every file in the folder. */
bool manifest_covers(KedgeContext *context, const char *folder);
