#include "cli/run_flags.h"

#include "base/consensus.h"
#include "base/numbers.h"
#include "cli/job.h"

#include <string.h>

void run_flags_clear(RunFlags *flags)
{
    g_free(flags->out);
    g_strfreev(flags->overrides);
    g_strfreev(flags->only);
}

static gboolean parse_threads(const char *option, const char *text, void *flags, GError **error)
{
    return count_parse(option, text, &((RunFlags *)flags)->threads, error);
}

static gboolean parse_repeat(const char *option, const char *text, void *flags, GError **error)
{
    return count_parse(option, text, &((RunFlags *)flags)->repeat, error);
}

static gboolean parse_memory(const char *option, const char *text, void *flags, GError **error)
{
    return size_parse(option, text, &((RunFlags *)flags)->memory, error);
}

static gboolean parse_distribute(const char *option, const char *text, void *flags, GError **error)
{
    const bool documents = g_str_equal(text, "documents");
    if (!documents && !g_str_equal(text, "runs"))
        return usage_error(error, "%s takes 'documents' or 'runs', not '%s'", option, text);
    ((RunFlags *)flags)->distribution = documents ? DISTRIBUTE_DOCUMENTS : DISTRIBUTE_RUNS;
    return true;
}

static gboolean after_parsing(GOptionContext *parser G_GNUC_UNUSED,
                              GOptionGroup *group G_GNUC_UNUSED, void *data, GError **error)
{
    RunFlags *flags = data;
    if (flags->distribution != DISTRIBUTE_NOTHING && !job_start(error))
        return false;
    flags->quiet |= flags->distribution == DISTRIBUTE_DOCUMENTS && !team_leads(job_team());
    return !flags->out || *flags->out || usage_error(error, "--out needs a folder's name");
}

GOptionGroup *run_flags_group(RunFlags *flags)
{
    GOptionGroup *group = g_option_group_new("run", "", "", flags, NULL);
    g_option_group_set_parse_hooks(group, NULL, after_parsing);
    return group;
}

void run_flags_add(GOptionGroup *group, RunFlags *flags, RunTarget target)
{
    /* File names pass as they are, where strings would be converted from the locale's encoding. */
    const GOptionEntry for_folders[] = {
        {"out", 'o', 0, G_OPTION_ARG_FILENAME, &flags->out,
         "Write the results here (default results/NAME)", "DIR"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->only,
         "Take only this variant; may be repeated", "VARIANT"},
        {"repeat", 0, 0, G_OPTION_ARG_CALLBACK, parse_repeat,
         "Time each run N times, one at a time and without the cache", "N"},
        {"distribute", 0, 0, G_OPTION_ARG_CALLBACK, parse_distribute,
         "Divide these among the processes that mpirun or srun starts", "documents|runs"},
        {"trust", 0, 0, G_OPTION_ARG_NONE, &flags->trust,
         "Let the pipeline run commands and load plugins by path", NULL},
        {0},
    };
    const GOptionEntry for_all[] = {
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->overrides,
         "Change a parameter or a whole stage; may be repeated", "KEY=VALUE"},
        {"threads", 0, 0, G_OPTION_ARG_CALLBACK, parse_threads,
         "Use this many threads (default all)", "N"},
        {"memory", 0, 0, G_OPTION_ARG_CALLBACK, parse_memory,
         "Stay within this much, such as 8G (default what is free)", "SIZE"},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &flags->no_cache,
         "Neither read nor write the stage cache", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &flags->quiet,
         "Show warnings, but no progress and no notes", NULL},
        {0},
    };
    g_option_group_add_entries(group, for_all);
    if (target == RUN_INTO_FOLDER)
        g_option_group_add_entries(group, for_folders);
}

/* "a.b.csv.gz" gives "a.b", and "mail/x*.txt" gives "mail". */
static char *name_after(const char *path)
{
    if (g_str_equal(path, "-"))
        return g_strdup("stdin");
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    char *pattern = g_file_test(whole, G_FILE_TEST_EXISTS) ? NULL : strpbrk(whole, "*?[");
    if (pattern) {
        *pattern = '\0';
        *strrchr(whole, '/') = '\0';
    }
    g_autofree char *name = g_path_get_basename(whole);
    g_autoptr(GRegex) suffix = g_regex_new("(?<=.)(\\.[a-z]\\w{0,7})?(\\.(gz|bz2|xz|zst|lz4))?$",
                                           G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    if (!g_file_test(whole, G_FILE_TEST_IS_DIR))
        return g_regex_replace_literal(suffix, name, -1, 0, "", 0, NULL);
    return strspn(name, "./") < strlen(name) ? g_steal_pointer(&name) : g_strdup("root");
}

void run_flags_default_out(RunFlags *flags, const char *path)
{
    if (flags->out)
        return;
    g_autofree char *name = name_after(path);
    flags->out = g_build_filename("results", name, NULL);
}
