/* Reads a pipeline file and its --set and --only, all but the sweep. */
#include "pipeline/read.h"

#include "yaml/fault.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILE_BYTES = 64 * 1000 * 1000, LONGEST_STAGE_NAME = 200, LONGEST_SET_SHOWN = 100 };

static GString *read_file(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FILE *file = fopen(path, "rbe");
    char block[BUFSIZ];
    while (file && !feof(file) && !ferror(file) && text->len <= MOST_FILE_BYTES)
        g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, file));
    const int failure = !file || ferror(file) ? errno : text->len > MOST_FILE_BYTES ? EFBIG : 0;
    if (file)
        fclose(file);
    if (failure)
        return fault_at(&(Tree){.origin.name = path}, error, "cannot read this pipeline file: %s",
                        g_strerror(failure));
    return g_steal_pointer(&text);
}

/* Links are resolved so that ".." means what it does in a shell. A pipe lies in no folder. */
static char *folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const bool in_folder =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/");
    char *real = in_folder ? realpath(folder, NULL) : NULL;
    return real ? real : g_get_current_dir();
}

static const Tree *parse_file(Arena *arena, const PlanRequest *request, GError **error)
{
    g_autoptr(GString) yaml =
        request->text ? g_string_new(request->text) : read_file(request->path, error);
    if (!yaml)
        return NULL;
    const Origin origin = {
        .name = request->path,
        .folder = arena_keep(arena, request->text ? g_get_current_dir() : folder_of(request->path)),
        .has_lines = true,
    };
    return tree_parse(arena, origin, yaml->str, yaml->len, error);
}

const Tree *set_parse(Arena *arena, const char *set, GError **error)
{
    g_autofree char *shown = g_strdup_printf("--set %.*s", LONGEST_SET_SHOWN, set);
    const Tree place = {.origin = {arena_keep(arena, g_utf8_make_valid(shown, -1)),
                                   arena_keep(arena, g_get_current_dir())}};
    const char *equals = strchr(set, '=');
    if (!equals || equals == set)
        return fault_at(&place, error, "this is not KEY=VALUE, as in --set topics=20");

    const char *yaml =
        g_str_equal(equals + 1, "-") ? "'-'" : equals + 1; /* or it would be a list */
    const Tree *value = tree_parse(arena, place.origin, yaml, strlen(yaml), error);
    g_autofree char *key = g_strndup(set, equals - set);
    return value ? tree_new_pair(arena, tree_new_scalar(arena, &place, key), value) : NULL;
}

/* A stage's name is that of a folder in the results, and comes before a dot in keys. */
static bool check_stage_name(const Tree *name, GError **error)
{
    static const char *const reserved[] = {"", "params", "sweep", NULL};
    bool plain = g_utf8_validate(name->text, -1, NULL) && strlen(name->text) <= LONGEST_STAGE_NAME;
    for (const char *c = name->text; plain && *c; c = g_utf8_next_char(c))
        plain = g_unichar_isalnum(g_utf8_get_char(c)) || *c == '_' || *c == '-';
    if (plain && !g_strv_contains(reserved, name->text))
        return true;
    if (strchr(name->text, '.'))
        return fault_at(name, error,
                        "'%s' cannot name a stage; write STAGE: {use: PLUGIN} for a plugin, and "
                        "STAGE: {PARAMETER: VALUE} for a parameter",
                        name->text);
    return fault_at(name, error,
                    "'%s' cannot name a stage; use letters, digits, _ and -, and neither 'params' "
                    "nor 'sweep'",
                    name->text);
}

static bool check_stage(const Tree *name, const Tree *stage, GError **error)
{
    if (!check_stage_name(name, error))
        return false;
    if (stage->kind == TREE_SCALAR && tree_is(name, "use"))
        return fault_at(name, error,
                        "'use' belongs inside a stage, as in STAGE: {use: PLUGIN}; name the stage, "
                        "or check the indentation");
    if (!tree_is_null(stage) && stage->kind != TREE_MAP)
        return fault_at(stage, error,
                        "'%s' stands for a stage here, so it takes a map, as in {use: PLUGIN}, or "
                        "null to remove it; a param goes under 'params'",
                        name->text);
    const Tree *after = tree_get(stage, "after");
    if (after && after->kind != TREE_SCALAR)
        return fault_wrong(after, error, "'after'", "the name of a stage");
    const Tree *in = tree_get(stage, "in");
    if (!tree_is_null(in) && in->kind != TREE_MAP)
        return fault_wrong(in, error, "'in'", "a map, as in {PORT: STAGE}");
    return true;
}

bool change_check(const Tree *change, const char *what, GError **error)
{
    if (!require_map(change, what, error))
        return false;
    for (int i = 0; i < tree_count(change); i++) {
        const Tree *key = change->keys[i], *value = change->items[i];
        if (tree_is(key, "params") ? !require_map(value, "'params'", error)
                                   : !check_stage(key, value, error))
            return false;
    }
    return true;
}

void change_bind_params(const Tree *change, AxisSet axis, GArray *params)
{
    const Tree *map = tree_get(change, "params");
    for (int i = 0; i < tree_count(map); i++)
        bindings_set(params, (Binding){map->keys[i], map->items[i], axis});
}

static bool check_stages(const Tree *owner, GError **error)
{
    const Tree *stages = tree_get(owner, "stages");
    if (!require_map(stages, "'stages'", error))
        return false;
    if (tree_count(stages) == 0)
        return fault_at(stages ? stages : owner, error,
                        "a pipeline needs 'stages', each as NAME: {use: PLUGIN}");
    for (int i = 0; i < stages->count; i++)
        if (!check_stage(stages->keys[i], stages->items[i], error))
            return false;
    return true;
}

static bool read_variants(Experiment *experiment, GError **error)
{
    const Tree *file = experiment->file, *variants = tree_get(file, "variants");
    if (!check_stages(file, error) || !require_map(variants, "'variants'", error))
        return false;
    Variant variant = {"default", tree_get(file, "stages"), .output = tree_get(file, "output")};
    if (tree_count(variants) == 0)
        g_array_append_val(experiment->variants, variant);
    for (int i = 0; i < tree_count(variants); i++) {
        variant.name = variants->keys[i]->text;
        variant.change = variants->items[i];
        if (!change_check(variant.change, "a variant", error))
            return false;
        if (!*variant.name)
            return fault_at(variants->keys[i], error, "this variant has no name; give it one");
        g_array_append_val(experiment->variants, variant);
    }
    return true;
}

/* `runs` lists every run in full, as the pipeline file in a results folder does. */
static bool read_runs(Experiment *experiment, const Tree *runs, GError **error)
{
    if (!require_keys(experiment->file, "a file with 'runs'", "params|runs|plugins|inputs", error))
        return false;
    if (runs->kind != TREE_LIST || runs->count == 0)
        return fault_wrong(runs, error, "'runs'", "a list of runs");
    for (int i = 0; i < runs->count; i++) {
        const Tree *run = runs->items[i], *name = tree_get(run, "variant");
        if (!require_keys(run, "a run", "variant|at|stages|output", error) ||
            !check_stages(run, error) || !require_map(tree_get(run, "at"), "'at'", error))
            return false;
        if (!name || name->kind != TREE_SCALAR || !*name->text)
            return fault_at(name ? name : run, error, "this run needs a name as its 'variant'");
        const Variant variant = {name->text, tree_get(run, "stages"),
                                 .output = tree_get(run, "output"), .point = tree_get(run, "at")};
        g_array_append_val(experiment->variants, variant);
    }
    return true;
}

static bool keep_variants(Experiment *experiment, const char *const *only, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < experiment->variants->len; i++) {
        Variant *variant = &g_array_index(experiment->variants, Variant, i);
        variant->kept = !only || !*only || g_strv_contains(only, variant->name);
        if (only && names_find(names, variant->name) < 0)
            g_ptr_array_add(names, (char *)variant->name);
    }
    for (; only && *only; only++)
        if (names_find(names, *only) < 0)
            return fault_unknown(&(Tree){.text = *only, .origin.name = "--only"}, names, error,
                                 "%s has no variant '%s'", experiment->file->origin.name, *only);
    return true;
}

static bool read_form(Experiment *experiment, GError **error)
{
    static const char keys[] = "params|stages|variants|sweep|output|plugins|runs|inputs";
    const Tree *file = experiment->file, *runs = tree_get(file, "runs");
    return require_keys(file, "a pipeline file", keys, error) &&
           require_map(tree_get(file, "params"), "'params'", error) &&
           require_map(tree_get(file, "inputs"), "'inputs'", error) &&
           (runs ? read_runs(experiment, runs, error) : read_variants(experiment, error));
}

static void axis_clear(void *data)
{
    const Axis *axis = data;
    g_ptr_array_unref(axis->labels);
    g_ptr_array_unref(axis->changes);
}

static void experiment_clear(void *data)
{
    const Experiment *experiment = data;
    g_array_unref(experiment->variants);
    g_array_unref(experiment->axes);
    g_ptr_array_unref(experiment->overrides);
    usage_clear(&experiment->usage);
    kedge_unref(experiment->arena);
}

Experiment *read_experiment(const PlanRequest *request, GError **error)
{
    kedge_auto Experiment *experiment = kedge_object_new(sizeof *experiment, experiment_clear);
    experiment->arena = arena_new();
    experiment->variants = g_array_new(false, false, sizeof(Variant));
    experiment->axes = g_array_new(false, false, sizeof(Axis));
    g_array_set_clear_func(experiment->axes, axis_clear);
    experiment->overrides = g_ptr_array_new();
    experiment->usage = usage_start();
    experiment->file = parse_file(experiment->arena, request, error);
    if (!experiment->file || !read_form(experiment, error) ||
        !keep_variants(experiment, request->only, error))
        return NULL;

    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    for (const char *const *text = request->overrides; text && *text; text++) {
        const Tree *set = set_parse(experiment->arena, *text, error);
        if (!set)
            return NULL;
        g_ptr_array_add(sets, (Tree *)set);
    }
    return read_sweep(experiment, sets, error) ? g_steal_pointer(&experiment) : NULL;
}
