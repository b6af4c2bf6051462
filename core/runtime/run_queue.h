/* --distribute runs: which process takes which of a sweep's runs.
 *
 * Runs that share stages form a group, as long as it stays within a fair share of all runs. Every
 * process goes through the groups in one order, and takes each that nobody has yet. Taking one is
 * making a folder in the results' staging, so no process has to stop its work to give out runs. */
#pragma once

#include "results/outcome.h"
#include "results/staging.h"

typedef struct RunQueue RunQueue;

/* Without a staging, the groups go round the processes in turn. All must outlive the queue. */
RunQueue *run_queue_new(const Plan *plan, const Team *team, const Staging *staging);

/* The position in the plan of the run that comes at this `turn`. */
int run_queue_at(const RunQueue *queue, int turn);

/* Whether that run falls to this process. Ask turn by turn, when free to start it. */
bool run_queue_take(RunQueue *queue, int turn);

/* Collective. Completes the outcome with the runs of the others, less their values and the cells of
 * their tables. Returns kedge_ok(). */
bool run_queue_collect(KedgeContext *context, const RunQueue *queue, Outcome *outcome);
