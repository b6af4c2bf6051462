/* Running one plugin once, and holding it to what its descriptor declares. */
#pragma once

#include "pipeline/plan.h"
#include "stage/record.h"

typedef struct {
    const Plugin *plugin;
    const Settings *settings;
    const void *const *inputs;     /* a value for each input port; NULL for an unwired one */
    const KedgeType *output_types; /* for each output port; NULL accepts any type of the port */
    const char *folder;            /* for the files that it creates; NULL discards them */
    const Listener *listener;      /* hears the stage as it runs; may be NULL */
    void *owner;                   /* passed to the listener */
    const Team *team; /* the processes that run this same stage on their shares, or NULL */
} StageCall;

/* Runs the plugin in a context nested in `parent`. The record is an object, and never NULL. On
 * success `*outputs` is a new array, which owns a value for each output port; on failure it is
 * NULL. An output that is missing or has the wrong type or shape, or an undeclared metric, is a
 * failure. */
StageRecord *stage_run(KedgeContext *parent, const StageCall *call, GPtrArray **outputs);
