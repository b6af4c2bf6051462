/* One run of a plugin on the specimens. It has a process of its own, so that a crash or an endless
 * loop is a finding like any other. */
#pragma once

#include "io/serial.h"
#include "kit/distances.h"
#include "kit/specimens.h"
#include "plugin/settings.h"

/* When to cancel a trial: at whichever comes first. */
typedef struct {
    int64_t microseconds; /* of processor time, or 0 for never */
    bool on_progress;
} Moment;

typedef struct {
    const Plugin *plugin;
    const Settings *settings;
    const Specimens *specimens;
    KedgeType form;     /* for an input that takes a full or a lowrank matrix */
    const char *folder; /* in which a folder for its files is made and removed */
    int threads;
    int64_t memory; /* its budget, or 0 for none */
    bool twice;     /* report on a second run in the same process */
    Moment cancel;
    int rank; /* if not 0, measure its first output's distances for this many topics */
} Trial;

typedef enum {
    TRIAL_CRASHED, /* or left its process in any other way */
    TRIAL_STUCK,
    TRIAL_FAILED,
    TRIAL_REFUSED, /* memory */
    TRIAL_CANCELLED,
    TRIAL_DONE,
} TrialEnd;

typedef struct {
    TrialEnd end;
    char message[1000]; /* unless it is done */
    bool inputs_changed;
    int64_t own_bytes;    /* at its peak */
    int64_t microseconds; /* of processor time */
    Digest results;       /* of its outputs, metrics, tables and files */
    Distances distances;
} Verdict;

/* The calling process must have no other threads. */
Verdict trial_run(const Trial *trial);
