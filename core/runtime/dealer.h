/* --distribute runs: which process takes which of a sweep's runs.
 *
 * Runs that share stages form a hand, as long as it stays within a fair share of all runs. Every
 * process goes through the hands in one order, and takes each that nobody has yet. Taking one is
 * making a folder in the results' staging, so no process has to stop its work to hand out runs. */
#pragma once

#include "results/outcome.h"
#include "results/staging.h"

typedef struct Dealer Dealer;

/* Without a staging, the hands go round the processes in turn. All must outlive the dealer. */
Dealer *dealer_new(const Plan *plan, const Team *team, const Staging *staging);

/* The position in the plan of the run that comes at this `turn`. */
int dealer_run(const Dealer *dealer, int turn);

/* Whether that run falls to this process. Ask turn by turn, when free to start it. */
bool dealer_takes(Dealer *dealer, int turn);

/* Collective. Completes the outcome with the runs of the others, less their values and the cells of
 * their tables. Returns kedge_ok(). */
bool dealer_collect(KedgeContext *context, const Dealer *dealer, Outcome *outcome);
