/* What all parts of a plan's execution work with. From the top down those are:
 *
 *   execute     prepares all this, and publishes the results folder at the end
 *   scheduler   decides which runs go when
 *   run         takes one run through its nodes, and saves what it made
 *   graph       has each node done once for all runs, and frees its values after their last reader
 *   node        recalls one node from the cache, or computes it */
#pragma once

#include "cache/cache.h"
#include "cache/keys.h"
#include "results/staging.h"
#include "runtime/progress.h"
#include "runtime/run_queue.h"

/* All borrowed. */
typedef struct {
    KedgeContext *context; /* in which all others nest, so that cancelling it stops everything */
    Progress *progress;
    Cache *cache;           /* or NULL */
    Keys *keys;             /* may be NULL without a cache */
    const Staging *staging; /* of the results folder, or NULL */
    const Team *sharers;    /* under --distribute documents: those who go in step with this one */
    RunQueue *queue;        /* under --distribute runs */
    int repeat;             /* as in Execution */
    bool keep_values;       /* likewise */
} Runtime;
