/* The runs of one or more results folders, and the settings in which they differ. */
#pragma once

#include "report/json.h"

#include <kedge/model.h>

typedef struct {
    char *name;            /* after its folder's name and a slash, if there are several folders */
    char *seedless_name;   /* the name without its seed */
    char *folder;          /* of the run's own files */
    const json_t *record;  /* its entry in results.json */
    const json_t *plugins; /* what that file says of the plugins */
    json_t *settings;      /* text by key: folder, variant, swept keys, and stages' parameters */
    bool ok, has_model;
} RunResult;

typedef struct {
    char *title;
    RunResult *runs;
    int count;
    GStrv keys;    /* the settings that tell the runs apart */
    json_t *files; /* each folder's results.json */
} Results;

/* `folders` ends with NULL. One that is named twice counts once. */
Results *results_load(KedgeContext *context, const char *const *folders);

/* "" where the run has no such setting. */
const char *run_setting(const RunResult *run, const char *key);

/* The array of the run's stages. */
const json_t *run_stages(const RunResult *run);

KedgeModel *run_load_model(KedgeContext *context, const RunResult *run);

/* Whether it has a documents.tsv that was inferred with the model that it saved. */
bool run_has_documents(const RunResult *run);

/* Fails if the documents.tsv at the absolute `path` lies in a results folder which says that it is
 * not of its run's saved model. */
bool results_check_documents(KedgeContext *context, const char *path);
