/* Which nodes of a plan depend on which, and where each first appears. */
#pragma once

#include "pipeline/plan.h"

/* New arrays of Node, each after those that it reads: a node with all that led to it, and all that
 * a run needs, a sibling run's nodes included. */
GPtrArray *node_dependencies(const Node *node);
GPtrArray *run_dependencies(const Run *run);

typedef struct {
    const Run *run;
    const Stage *stage;
} Place;

/* For each node the first stage that it is, for g_free(). */
Place *plan_first_places(const Plan *plan);
