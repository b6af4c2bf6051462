/* What the processes of a team settle before they execute a plan. All is collective, and gives
 * every process the same answer. With a NULL team there is nothing to settle. */
#pragma once

#include "cache/keys.h"
#include "results/staging.h"
#include "runtime/execute.h"

/* Refuses by name a stage that cannot be distributed as asked. */
bool distribution_check_plan(const Plan *plan, const Execution *execution, GError **error);

/* The leader opens the staging for `execution->out`, and the others visit it. */
bool distribution_open_staging(KedgeContext *root, const Execution *execution, Staging **staging,
                               GError **error);

/* Fails unless all would compute the same: one plan, build and kind of processor. */
bool distribution_check_keys(const Team *team, const Keys *keys, GError **error);
