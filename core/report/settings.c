#include "report/settings.h"

#include <string.h>

bool setting_is_swept_seed(const Results *results, const char *key)
{
    if (!g_str_equal(key, "seed") && !g_str_has_suffix(key, ".seed"))
        return false;
    for (int i = 0; i < results->count; i++)
        if (json_object_get(json_object_get(results->runs[i].record, "point"), key))
            return true;
    return false;
}

/* Sets a key that has no value yet. Returns whether it now has this one. */
static bool offer(json_t *settings, const char *key, json_t *value)
{
    if (!json_object_get(settings, key))
        json_object_set(settings, key, value);
    return json_equal(json_object_get(settings, key), value);
}

/* `topics` and `seed` reach many stages at once, so they count once where the stages agree. */
static void add_stage(json_t *settings, const json_t *stage)
{
    const char *name = json_get_text(stage, "name"), *parameter;
    g_autofree char *use = g_strconcat(name, ".use", NULL);
    offer(settings, use, json_object_get(stage, "plugin"));

    json_t *value;
    json_object_foreach (json_object_get(stage, "params"), parameter, value) {
        const bool common = g_str_equal(parameter, "topics") || g_str_equal(parameter, "seed");
        g_autofree char *key = g_strconcat(name, ".", parameter, NULL);
        if (!common || !offer(settings, parameter, value))
            offer(settings, key, value);
    }
}

json_t *settings_of_run(const json_t *record, const char *folder)
{
    json_t *settings = json_object();
    json_object_set_new(settings, SETTING_FOLDER, json_from_text(folder));
    json_object_set(settings, SETTING_VARIANT, json_object_get(record, "variant"));
    json_object_update(settings, json_object_get(record, "point"));
    size_t i;
    const json_t *stage;
    json_array_foreach (json_object_get(record, "stages"), i, stage)
        add_stage(settings, stage);
    return settings;
}

char *settings_signature(const RunResult *run, const char *const *keys)
{
    GString *signature = g_string_new(NULL);
    for (; *keys; keys++) {
        const char *value = run_setting(run, *keys);
        g_string_append_printf(signature, "%zu:%s", strlen(value), value);
    }
    return g_string_free(signature, false);
}

static void add_key(GPtrArray *keys, const char *key)
{
    if (!g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
        g_ptr_array_add(keys, g_strdup(key));
}

static void add_key_if_it_differs(GPtrArray *keys, const Results *results, const char *key)
{
    for (int i = 1; key && i < results->count; i++)
        if (!g_str_equal(run_setting(&results->runs[i], key), run_setting(results->runs, key)))
            add_key(keys, key);
}

/* A parameter that only one of the two has comes with its plugin, which is the difference. */
static void add_differences(GPtrArray *keys, const RunResult *a, const RunResult *b)
{
    const char *key;
    const json_t *value;
    json_object_foreach (a->settings, key, value) {
        const json_t *other = json_object_get(b->settings, key);
        if (other ? !json_equal(value, other) : g_str_has_suffix(key, ".use"))
            add_key(keys, key);
    }
}

/* Compares the runs that have the same name in different folders. */
static void add_undeclared_keys(GPtrArray *keys, const Results *results)
{
    g_autoptr(GHashTable) first_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (RunResult *run = results->runs; run < results->runs + results->count; run++) {
        const char *name = json_get_text(run->record, "name");
        const RunResult *namesake = g_hash_table_lookup(first_by_name, name);
        if (namesake) {
            add_differences(keys, namesake, run);
            add_differences(keys, run, namesake);
        } else {
            g_hash_table_insert(first_by_name, (char *)name, run);
        }
    }
}

GStrv settings_that_differ(const Results *results)
{
    GPtrArray *keys = g_ptr_array_new();
    add_key_if_it_differs(keys, results, SETTING_FOLDER);
    add_key_if_it_differs(keys, results, SETTING_VARIANT);
    size_t i, j;
    const json_t *file, *axis;
    json_array_foreach (results->files, i, file)
        json_array_foreach (json_object_get(file, "axes"), j, axis)
            add_key_if_it_differs(keys, results, json_string_value(axis));
    add_undeclared_keys(keys, results);
    g_ptr_array_add(keys, NULL);
    return (GStrv)g_ptr_array_free(keys, false);
}
