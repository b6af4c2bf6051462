/* Running a plan under a command's options, and showing what came of it. */
#pragma once

#include "cli/run_flags.h"

/* Prints the plan's warnings and executes it, with progress and with Ctrl-C handled. With
 * `flags->out` it writes the results folder, report.html included; without, the outcome holds the
 * models and proportions. Some runs may have failed, so end with outcome_check(). */
Outcome *run_plan(const Plan *plan, const RunFlags *flags, GError **error);

typedef enum { SHOW_COMPARISON, SHOW_TOPICS } RunView;

/* Prints the results in `flags->out`, and says where they are. Of an MPI job only the leader does.
 */
bool run_show(const RunFlags *flags, const Outcome *outcome, RunView view, GError **error);
