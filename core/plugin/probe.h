/* Choosing the reader for an input, by asking every plugin's probe. */
#pragma once

#include "plugin/registry.h"

#include <jansson.h>

/* What is known about the input. All but `path` may be NULL. */
typedef struct {
    const char *path;        /* a file, folder, glob or archive, or "-" */
    const char *format;      /* a reader, as "read.csv" or "csv", or a file suffix, as "tsv" */
    const char *const *text; /* the columns or fields that hold the text, ended by NULL */
    const char *id;          /* the one that holds the id */
    const char *encoding;
    json_t *recipe; /* a model's, whose entries "PLUGIN.PARAMETER" are offered to the probes */
} ReaderRequest;

typedef struct {
    const Plugin *plugin;
    char *stage;    /* the whole stage as one line of YAML: "{use: read.csv, path: ...}" */
    char *sentence; /* what was chosen, and how to choose otherwise */
} ReaderChoice;

/* Reads the start of the input. Fails with KEDGE_ERROR_USAGE for an unknown format, or an option
 * that the reader does not take. An object. */
ReaderChoice *reader_choose(KedgeContext *context, const Registry *registry,
                            const ReaderRequest *request);
