/* Running a plan under a command's options, and showing what came of it. */
#pragma once

#include "cli/run_flags.h"

/* Prints the plan's warnings and executes it, with progress and with Ctrl-C handled. With
 * `flags->out` it writes the results folder, report.html included; without, the outcome holds the
 * models and proportions. Some runs may have failed, so end with outcome_check(). */
Outcome *run_plan(const Plan *plan, const RunFlags *flags, GError **error);

/* Prints `flags->out` through `print`, and says where it is. Of an MPI job only the leader does. */
bool run_show(const RunFlags *flags, bool (*print)(KedgeContext *context, const char *folder),
              GError **error);
