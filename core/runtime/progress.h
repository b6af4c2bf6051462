/* Telling the user on standard error how the work goes: on a terminal in one line that keeps
 * changing, elsewhere in plain lines. All of it may be called from any thread. */
#pragma once

#include "stage/record.h"

typedef enum {
    VERBOSITY_SILENT,
    VERBOSITY_WARNINGS, /* and failed runs */
    VERBOSITY_ALL,      /* and notes and progress */
} Verbosity;

typedef struct Progress Progress;

/* Dropping it clears its line. `told` is as in Execution. */
Progress *progress_new(Verbosity verbosity, int runs, GHashTable *told);

/* Prints a message, unless the same one has been printed. `label` says whose it is, or is NULL. */
void progress_tell(Progress *progress, const char *label, MessageKind kind, const char *text);

/* Prints the time of a stage that has succeeded, and its messages if it came from the cache. */
void progress_stage_over(Progress *progress, const char *label, const StageRecord *record);

/* Counts a run as over. If it is one of several and has an `error`, prints that. */
void progress_run_over(Progress *progress, const char *name, const GError *error);

/* A piece of work, shown as under way until the object is dropped. It is the owner that
 * `activity_listener` expects. */
typedef struct Activity Activity;
Activity *activity_new(Progress *progress, const char *label);

extern const Listener activity_listener;
