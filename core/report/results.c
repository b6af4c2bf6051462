#include "report/results.h"

#include "base/context.h"
#include "report/settings.h"
#include "values/model_load.h"

#include <string.h>

#define MANIFEST "results.json"

enum { NEWEST_VERSION = 1 };

const char *run_setting(const RunResult *run, const char *key)
{
    return json_get_text(run->settings, key);
}

const json_t *run_stages(const RunResult *run)
{
    return json_object_get(run->record, "stages");
}

KedgeModel *run_load_model(KedgeContext *context, const RunResult *run)
{
    return model_load_to_show(context, run->folder);
}

static bool reads_stage(const json_t *stage, const char *name)
{
    size_t i;
    const json_t *input;
    json_array_foreach (json_object_get(stage, "inputs"), i, input)
        if (g_str_equal(json_get_text(input, "stage"), name) && !json_object_get(input, "run"))
            return true;
    return false;
}

bool run_has_documents(const RunResult *run)
{
    const char *model = json_get_text(run->record, "model");
    const char *proportions = json_get_text(run->record, "proportions");
    size_t i;
    const json_t *stage;
    json_array_foreach (run_stages(run), i, stage)
        if (g_str_equal(json_get_text(stage, "name"), proportions))
            return g_str_equal(proportions, model) || reads_stage(stage, model);
    return false;
}

/* Runs and stages give their names to files, which must lie inside the folder. */
static bool is_file_name(const json_t *name)
{
    const char *text = json_string_value(name);
    return text && *text && !strchr(text, '/') && !g_str_equal(text, "..");
}

static bool is_sound_run(const json_t *run)
{
    size_t i;
    const json_t *stage, *stages = json_object_get(run, "stages");
    json_array_foreach (stages, i, stage)
        if (!is_file_name(json_object_get(stage, "name")))
            return false;
    return json_is_array(stages) && is_file_name(json_object_get(run, "name"));
}

static bool check_file(KedgeContext *context, const json_t *file, const char *path)
{
    const double version = json_get_number(file, "version");
    if (version > NEWEST_VERSION)
        return kedge_fail(context,
                          "%s has format version %.0f, but this kedge reads up to %d; "
                          "use a newer kedge",
                          path, version, NEWEST_VERSION);

    const json_t *run, *runs = json_object_get(file, "runs");
    bool sound = version >= 1 && json_array_size(runs) > 0;
    size_t i;
    json_array_foreach (runs, i, run)
        sound = sound && is_sound_run(run);
    return sound || kedge_fail(context,
                               "%s does not list runs as kedge does; the file is damaged, "
                               "so run the pipeline again",
                               path);
}

static json_t *read_file(KedgeContext *context, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        kedge_fail(context,
                   "%s is not a results folder: it has no " MANIFEST "; name a folder "
                   "that 'kedge run' or 'kedge fit' wrote",
                   folder);
        return NULL;
    }
    json_error_t fault;
    json_auto_t *file = json_load_file(path, 0, &fault);
    if (!file)
        kedge_fail(context, "%s:%d: %s; run the pipeline again", path, MAX(fault.line, 1),
                   fault.text);
    return file && check_file(context, file, path) ? json_incref(file) : NULL;
}

static char *base_name(const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return g_path_get_basename(absolute);
}

/* A folder goes by its base name, unless another has the same. */
static char *label_folder(const char *const *folders, int which)
{
    g_autofree char *label = base_name(folders[which]);
    for (int i = 0; folders[i]; i++) {
        g_autofree char *other = base_name(folders[i]);
        if (i != which && g_str_equal(label, other))
            return g_utf8_make_valid(folders[which], -1);
    }
    return g_utf8_make_valid(label, -1);
}

static void add_runs(Results *results, const json_t *file, const char *folder, const char *label)
{
    g_autoptr(GRegex) seed = g_regex_new(",([^,=]*\\.)?seed=[^,]*", 0, 0, NULL);
    const json_t *record, *records = json_object_get(file, "runs");
    results->runs = g_renew(RunResult, results->runs, results->count + json_array_size(records));
    size_t i;
    json_array_foreach (records, i, record) {
        const char *name = json_get_text(record, "name");
        const bool ok = g_str_equal(json_get_text(record, "status"), "ok");
        g_autofree char *seedless_name = g_regex_replace_literal(seed, name, -1, 0, "", 0, NULL);
        results->runs[results->count++] = (RunResult){
            .name = g_build_filename(label ? label : "", name, NULL),
            .seedless_name = g_build_filename(label ? label : "", seedless_name, NULL),
            .folder = g_build_filename(folder, "runs", name, NULL),
            .record = record,
            .plugins = json_object_get(file, "plugins"),
            .settings = settings_of_run(record, label),
            .ok = ok,
            .has_model = ok && *json_get_text(record, "model"),
        };
    }
}

static void results_clear(void *data)
{
    Results *results = data;
    for (int i = 0; i < results->count; i++) {
        g_free(results->runs[i].name);
        g_free(results->runs[i].seedless_name);
        g_free(results->runs[i].folder);
        json_decref(results->runs[i].settings);
    }
    g_free(results->runs);
    g_free(results->title);
    g_strfreev(results->keys);
    json_decref(results->files);
}

static bool is_repeated(const char *const *folders, int which)
{
    for (int i = 0; i < which; i++)
        if (g_str_equal(folders[i], folders[which]))
            return true;
    return false;
}

Results *results_load(KedgeContext *context, const char *const *folders)
{
    kedge_auto Results *results = kedge_object_new(sizeof *results, results_clear);
    results->files = json_array();
    g_autoptr(GString) title = g_string_new(NULL);
    for (int i = 0; folders[i]; i++) {
        if (is_repeated(folders, i))
            continue;
        json_t *file = read_file(context, folders[i]);
        if (!file)
            return NULL;
        json_array_append_new(results->files, file);
        g_autofree char *label = folders[1] ? label_folder(folders, i) : NULL;
        add_runs(results, file, folders[i], label);
        g_string_append_printf(title, "%s%s", i > 0 ? ", " : "",
                               label ? label : json_get_text(file, "name"));
    }
    results->title = g_strdup(title->str);
    results->keys = settings_that_differ(results);
    return g_steal_pointer(&results);
}

bool results_check_documents(KedgeContext *context, const char *path)
{
    g_autofree char *run_folder = g_path_get_dirname(path);
    g_autofree char *folder = g_canonicalize_filename("../..", run_folder);
    g_autofree char *manifest = g_build_filename(folder, MANIFEST, NULL);
    if (!g_file_test(manifest, G_FILE_TEST_EXISTS))
        return true;
    kedge_auto Results *results = results_load(context, (const char *[]){folder, NULL});
    for (int i = 0; results && i < results->count; i++) {
        const RunResult *run = &results->runs[i];
        if (g_str_equal(run->folder, run_folder) && !run_has_documents(run))
            return kedge_fail(context,
                              "%s holds the shares of other topics than those saved from stage "
                              "'%s'; infer the proportions from that stage",
                              path, json_get_text(run->record, "model"));
    }
    return results != NULL;
}
