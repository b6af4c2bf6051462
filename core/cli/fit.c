/* kedge fit: the recommended pipeline on any input, without a pipeline file. */
#include "cli/bundled.h"
#include "cli/choice.h"
#include "cli/input.h"
#include "cli/running.h"
#include "yaml/tree.h"

#include <stdio.h>
#include <string.h>

static const char recommended_yaml[] = {
#include "pipelines/recommended.yaml.inc"
};
static const char trials_yaml[] = {
#include "pipelines/trials.part.inc"
};

extern const Command fit_command;

typedef struct {
    RunFlags run;
    InputFlags input;
    char *topics;
    GStrv anchors;
    gboolean print;

    GArray *candidates; /* of int: the numbers in `topics` */
    Registry *registry;
    GString *pipeline;
} Fit;

static void fit_clear(Fit *fit)
{
    run_flags_clear(&fit->run);
    input_flags_clear(&fit->input);
    g_free(fit->topics);
    g_strfreev(fit->anchors);
    g_array_unref(fit->candidates);
    kedge_unref(fit->registry);
    g_string_free(fit->pipeline, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

static bool parse_topics(const char *text, GArray *candidates, GError **error)
{
    if (!text || !*text)
        return usage_error(error, "say how many topics to find, as in --topics 20, or which "
                                  "numbers to compare, as in --topics 10,20,40");
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        gint64 number = 0;
        if (!g_ascii_string_to_signed(g_strstrip(*item), 10, 1, G_MAXINT, &number, NULL))
            return usage_error(error,
                               "--topics takes a whole number of at least 1, or several to choose "
                               "from, as in 10,20,40; not '%s'",
                               text);
        const int topics = (int)number;
        for (guint i = 0; i < candidates->len; i++)
            if (g_array_index(candidates, int, i) == topics)
                return usage_error(error, "--topics lists %d twice", topics);
        g_array_append_val(candidates, topics);
    }
    return true;
}

/* "a + b" gives ["a", "b"]. A plus joins only what stands on both its sides, so "c++" is a word. */
static void append_group(GString *yaml, const char *group)
{
    g_auto(GStrv) words = g_regex_split_simple("(?<=.)\\+(?=[^+])", group, 0, 0);
    g_string_append_c(yaml, '[');
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = yaml_literal(g_strstrip(*word));
        g_string_append_printf(yaml, "%s%s", word == words ? "" : ", ", quoted);
    }
    g_string_append_c(yaml, ']');
}

/* Topics are parted by commas, unless the user writes the parameter's own YAML. */
static char *anchors_yaml(GStrv anchors)
{
    g_autofree char *all = g_strjoinv(",", anchors);
    if (all[0] == '[')
        return g_steal_pointer(&all);
    g_auto(GStrv) groups = g_strsplit(all, ",", -1);
    GString *yaml = g_string_new("[");
    for (char **group = groups; *group; group++) {
        g_string_append(yaml, group == groups ? "" : ", ");
        append_group(yaml, g_strstrip(*group));
    }
    return g_string_free(g_string_append_c(yaml, ']'), false);
}

static bool parse_arguments(Fit *fit, char ***arguments, GError **error)
{
    const GOptionEntry entries[] = {
        {"topics", 'k', 0, G_OPTION_ARG_STRING, &fit->topics,
         "The number of topics, or several to choose from, as in 10,20,40", "K"},
        {"anchors", 0, 0, G_OPTION_ARG_STRING_ARRAY, &fit->anchors,
         "Build topics around these words or groups, as in price,staff+manager", "WORDS"},
        {"print", 0, 0, G_OPTION_ARG_NONE, &fit->print, "Show the pipeline and do not run it",
         NULL},
        {0},
    };
    GOptionGroup *group = run_flags_group(&fit->run);
    g_option_group_add_entries(group, entries);
    input_flags_add(group, &fit->input);
    run_flags_add(group, &fit->run, RUN_INTO_FOLDER);
    if (!command_parse(&fit_command, NULL, group, arguments, 1, 1, error))
        return false;
    g_autofree char *anchors = fit->anchors ? anchors_yaml(fit->anchors) : NULL;
    if (anchors)
        overrides_prepend(&fit->run, "factor.anchors", anchors);
    run_flags_default_out(&fit->run, (*arguments)[1]);
    return parse_topics(fit->topics, fit->candidates, error);
}

/* Whether an override is for a stage that the trials set to a value that starts with `change`. */
static bool trials_change(const char *override, const char *change)
{
    g_autofree char *line =
        g_strdup_printf("\n    %.*s: %s", (int)strcspn(override, ".="), override, change);
    return strstr(trials_yaml, line) != NULL;
}

/* The overrides for the trials or for the fit after them: each lacks some stages of the other. */
static GStrv overrides_for(const Fit *fit, bool trials)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **override = fit->run.overrides; override && *override; override++)
        if (fit->candidates->len == 1 || !trials_change(*override, trials ? "null" : "{use"))
            g_strv_builder_add(builder, *override);
    return g_strv_builder_end(builder);
}

static Plan *load_fit(const Fit *fit, int topics, GError **error)
{
    g_autofree char *number = g_strdup_printf("%d", topics);
    bundled_set(fit->pipeline, "topics", number);
    g_auto(RunFlags) flags = {.overrides = overrides_for(fit, false),
                              .only = g_strdupv(fit->run.only),
                              .trust = fit->run.trust};
    return bundled_load(fit->registry, "recommended.yaml", fit->pipeline->str, &flags, error);
}

static bool print_pipeline(const Fit *fit, const char *pipeline, const RunFlags *flags,
                           const Plan *plan)
{
    g_autofree char *yaml = bundled_with_overrides(fit->registry, pipeline, flags, plan);
    fputs(yaml, stdout);
    return true;
}

static bool fit_plan(const Fit *fit, const Plan *plan, GError **error)
{
    kedge_auto Outcome *outcome = run_plan(plan, &fit->run, error);
    return outcome && outcome_check(outcome, error) &&
           run_show(&fit->run, outcome, outcome->run_count == 1 ? SHOW_TOPICS : SHOW_COMPARISON,
                    error);
}

/* The pipeline of the trials: of all candidates, or of those that `earlier` trials could score. */
static char *trials_pipeline(const Fit *fit, const Choice *earlier)
{
    g_autoptr(GString) list = g_string_new(NULL);
    int most = 0;
    for (guint i = 0; i < fit->candidates->len; i++) {
        const int topics = g_array_index(fit->candidates, int, i);
        if (earlier && !choice_scored(earlier, topics))
            continue;
        g_string_append_printf(list, "%s%d", list->len ? ", " : "", topics);
        most = MAX(most, topics);
    }
    g_autofree char *number = g_strdup_printf("%d", most);
    GString *trials = g_string_new(trials_yaml);
    g_string_replace(trials, "@TOPICS@", list->str, 1);
    g_string_replace(trials, "@MOST@", number, 1);
    return g_string_free(g_string_prepend(trials, fit->pipeline->str), false);
}

static Outcome *run_trials(const Fit *fit, const Plan *plan, bool quiet, GError **error)
{
    RunFlags in_memory = fit->run;
    in_memory.out = NULL;
    in_memory.quiet |= quiet;
    return run_plan(plan, &in_memory, error);
}

/* Repeats the trials with other documents held out, unless the user has said which. */
static bool try_more_splits(const Fit *fit, const RunFlags *flags, Choice *choice, GError **error)
{
    g_autofree char *first = trials_pipeline(fit, choice);
    g_autoptr(GString) pipeline = g_string_append(g_string_new(first), "  split.data_seed:\n");
    for (int seed = 1; seed <= choice_splits_wanted(choice); seed++)
        g_string_append_printf(pipeline, "    - %d\n", seed);
    kedge_auto Plan *plan =
        bundled_load(fit->registry, "recommended.yaml", pipeline->str, flags, error);
    if (!plan || g_strv_length(plan->axes) == 1)
        return plan != NULL;
    kedge_auto Outcome *trials = run_trials(fit, plan, true, error);
    if (trials)
        choice_add_splits(choice, trials);
    return trials != NULL;
}

static bool choose_and_fit(Fit *fit, const Plan *trial_plan, const RunFlags *trial_flags,
                           GError **error)
{
    if (g_strv_length(trial_plan->axes) != 1)
        return usage_error(error, "several --topics do not go with a --set of the topics or of a "
                                  "sweep; keep one, or start an experiment with --print");
    kedge_auto Outcome *trials = run_trials(fit, trial_plan, false, error);
    if (!trials)
        return false;
    kedge_auto Choice *choice = choice_new(trials);
    if (choice_suggest(choice) == 0)
        return outcome_check(trials, error) &&
               usage_error(error, "choosing among --topics needs a stage that reports perplexity");
    kedge_clear(&trials); /* whose models the last fit has no use for */
    if (choice_splits_wanted(choice) > 0 && !try_more_splits(fit, trial_flags, choice, error))
        return false;
    choice_print(choice);

    fit->run.add_files = choice_save;
    fit->run.files_data = choice;
    kedge_auto Plan *plan = load_fit(fit, choice_suggest(choice), error);
    return plan && fit_plan(fit, plan, error);
}

static bool compare_candidates(Fit *fit, GError **error)
{
    g_autofree char *pipeline = trials_pipeline(fit, NULL);
    g_auto(RunFlags) flags = {.overrides = overrides_for(fit, true), .trust = fit->run.trust};
    kedge_auto Plan *plan =
        bundled_load(fit->registry, "recommended.yaml", pipeline, &flags, error);
    if (!plan)
        return false;
    return fit->print ? print_pipeline(fit, pipeline, &flags, plan)
                      : choose_and_fit(fit, plan, &flags, error);
}

static bool run(char ***arguments, GError **error)
{
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(Fit) fit = {.run.told = told,
                       .candidates = g_array_new(false, false, sizeof(int)),
                       .pipeline = g_string_new(recommended_yaml)};
    if (!parse_arguments(&fit, arguments, error))
        return false;
    fit.registry = registry_new();
    if (!input_insert(fit.pipeline, "tokenize", (*arguments)[1], &fit.input, &fit.run, fit.registry,
                      error))
        return false;

    /* Loaded before any trial too, so that a fault in it is found at once. */
    kedge_auto Plan *plan = load_fit(&fit, g_array_index(fit.candidates, int, 0), error);
    if (!plan)
        return false;
    if (fit.candidates->len > 1)
        return compare_candidates(&fit, error);
    return fit.print ? print_pipeline(&fit, fit.pipeline->str, &fit.run, plan)
                     : fit_plan(&fit, plan, error);
}

const Command fit_command = {
    "fit", "INPUT --topics K", "Find the topics of a file, folder or archive", run,
    "INPUT may also be a pattern in quotes, or - for standard input. For example:\n"
    "  kedge fit answers.csv --topics 4,6,8 --text answer --id respondent_id\n"
    "  kedge fit letters/ --topics 20 --set 'curate.extra_stopwords=[dear, sincerely]'\n\n"
    "--print shows the stages, and 'kedge plugins NAME' the parameters that --set can change."};
