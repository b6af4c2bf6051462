#include "cli/running.h"

#include "base/consensus.h"
#include "cli/interrupt.h"
#include "cli/job.h"
#include "report/report.h"

#include <signal.h>

Outcome *run_plan(const Plan *plan, const RunFlags *flags, GError **error)
{
    static const PageParts page = {report_write_overview, report_write_details};
    const Execution execution = {
        .out = flags->out,
        .keep_values = !flags->out,
        .use_cache = !flags->no_cache,
        .repeat = flags->repeat,
        .verbosity = flags->quiet ? VERBOSITY_WARNINGS : VERBOSITY_ALL,
        .told = flags->told,
        .add_files = flags->add_files,
        .files_data = flags->files_data,
        .page = &page,
        .team = job_team(),
        .distribution = flags->distribution,
    };
    if (!job_muster(error))
        return NULL;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then a write error like a full disk */
    kedge_auto KedgeContext *root =
        kedge_context_new(flags->threads ? flags->threads : job_threads(),
                          flags->memory ? flags->memory : job_memory());
    kedge_auto Watch *watch = interrupt_watch(root, flags->out);
    return plan_execute(root, plan, &execution, error);
}

bool run_show(const RunFlags *flags, const Outcome *outcome, RunView view, GError **error)
{
    if (!team_leads(job_team()))
        return true;
    kedge_auto KedgeContext *context = command_context();
    const bool shown = view == SHOW_TOPICS
                           ? report_print_topics(context, flags->out)
                           : report_print_comparison(context, flags->out, outcome->overview);
    if (shown && !flags->quiet) {
        fflush(stdout);
        fprintf(stderr, "\nThe results are in %s; open report.html there.\n", flags->out);
    }
    return kedge_context_check(context, error);
}
