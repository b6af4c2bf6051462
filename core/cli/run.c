/* kedge run: every variant and sweep point of a pipeline file. */
#include "cli/running.h"

extern const Command run_command;

static bool run(char ***arguments, GError **error)
{
    g_auto(RunFlags) flags = {0};
    GOptionGroup *group = run_flags_group(&flags);
    run_flags_add(group, &flags, RUN_INTO_FOLDER);
    if (!command_parse(&run_command, NULL, group, arguments, 1, 1, error))
        return false;

    const PlanRequest request = {
        .path = (*arguments)[1],
        .overrides = (const char *const *)flags.overrides,
        .only = (const char *const *)flags.only,
        .trusted = flags.trust,
    };
    kedge_auto Registry *registry = registry_new();
    kedge_auto Plan *plan = plan_load(registry, &request, error);
    if (!plan)
        return false;

    run_flags_default_out(&flags, request.path);
    kedge_auto Outcome *outcome = run_plan(plan, &flags, error);
    return outcome && run_show(&flags, outcome, SHOW_COMPARISON, error) &&
           outcome_check(outcome, error);
}

const Command run_command = {
    "run", "FILE.yaml", "Run every variant and sweep point of a pipeline", run,
    "KEY is an entry of params, STAGE.PARAMETER or STAGE, and VALUE is YAML. For example:\n"
    "  kedge run compare.yaml --set topics=50 --set 'rectify={use: rectify.palm}'"};
