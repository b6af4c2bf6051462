/* The state of a plan's nodes while it executes, for any number of threads.
 *
 * Work is done on demand. A node is settled (recalled from the cache, or computed) once, by the
 * first run that asks, while others that ask wait. Its values are held while an unsettled node or
 * an expected run still reads them. A value that is not held, because its node came from the cache
 * or because it was let go, is recalled or computed again when asked for. So a damaged entry and a
 * shortage of memory need no other care. */
#pragma once

#include "runtime/runtime.h"

typedef struct Graph Graph;

/* Expects all of the plan's runs. Both arguments must outlive the graph. */
Graph *graph_new(const Plan *plan, const Runtime *runtime);

/* Start and stop holding values for a run. */
void graph_expect_run(Graph *graph, const Run *run);
void graph_forget_run(Graph *graph, const Run *run);

/* Settles a node, and returns a reference to its record. A failure is remembered for other runs,
 * unless it was for want of memory. Its error names the stage. Call it after pool_enter(). */
StageRecord *graph_settle(Graph *graph, const Node *node);

/* The same for the link's node, and on success sets `*value` to a reference to its output. */
StageRecord *graph_fetch(Graph *graph, Link link, const void **value);

/* A reference to a node's latest record, or NULL if it is not settled. */
StageRecord *graph_record(Graph *graph, const Node *node);
