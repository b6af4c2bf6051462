#include "cli/bundled.h"

#include "pipeline/plan.h"

#include <string.h>

/* An entry under a top-level key, from the line break before it to the end of its last line. */
typedef struct {
    gssize start, length;
} Entry;

/* The last entry of this name; one of no length if there is none. */
static Entry find_entry(const GString *pipeline, const char *key)
{
    g_autofree char *opening = g_strdup_printf("\n  %s:", key);
    const char *start = g_strrstr(pipeline->str, opening), *end = start;
    if (!start)
        return (Entry){0};
    do
        end = strchrnul(end + 1, '\n');
    while (g_str_has_prefix(end, "\n    "));
    return (Entry){start - pipeline->str, end - start};
}

static void replace_entry(GString *pipeline, Entry entry, const char *lines)
{
    g_string_insert(g_string_erase(pipeline, entry.start, entry.length), entry.start, lines);
}

void bundled_set(GString *pipeline, const char *key, const char *value)
{
    const Entry entry = find_entry(pipeline, key);
    g_assert(entry.length > 0);
    g_autofree char *line = value ? g_strdup_printf("\n  %s: %s", key, value) : NULL;
    replace_entry(pipeline, entry, line ? line : "");
}

void overrides_prepend(RunFlags *flags, const char *key, const char *value)
{
    g_autofree char *first = g_strdup_printf("%s=%s", key, value);
    g_auto(GStrv) others = flags->overrides;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, first);
    if (others)
        g_strv_builder_addv(builder, (const char **)others);
    flags->overrides = g_strv_builder_end(builder);
}

Plan *bundled_load(Registry *registry, const char *name, const char *pipeline,
                   const RunFlags *flags, GError **error)
{
    const PlanRequest request = {name, pipeline, (const char *const *)flags->overrides,
                                 (const char *const *)flags->only, flags->trust};
    return plan_load(registry, &request, error);
}

/* Where `before` has the same line, it keeps its comment. */
static void append_setting(GString *lines, const char *name, const char *value, const char *before)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "\n    %s: %s", name, value);
    g_string_replace(line, "$", "$$", 0);
    g_string_append(lines, line->str);
    const char *same = strstr(before, line->str);
    if (same && same[line->len] == ' ')
        g_string_append_len(lines, same + line->len, (gssize)strcspn(same + line->len, "\n"));
}

/* Values are taken from the plan, where paths are absolute. */
static void append_stage(GString *lines, const Stage *stage, const char *before)
{
    const KedgePlugin *plugin = &stage->node->plugin->descriptor;
    const Settings *settings = stage->node->settings;
    g_string_append_printf(lines, "\n  %s:", stage->name);
    append_setting(lines, "use", plugin->name, before);
    for (int i = 0; plugin->params[i].name; i++)
        if (settings->given[i] && !g_strv_contains(inherited_params, plugin->params[i].name))
            append_setting(lines, plugin->params[i].name, settings->values[i], before);
}

/* Writes in a stage as the run has it, or a value for `params`. */
static void write_override(GString *pipeline, const char *override, const Run *run)
{
    g_autofree char *key = g_strndup(override, strcspn(override, ".="));
    const Entry entry = find_entry(pipeline, key);
    g_autoptr(GString) lines = g_string_new(NULL);
    if (g_strv_contains(inherited_params, key)) {
        g_string_printf(lines, "\n  %s: %s", key, strchr(override, '=') + 1);
        const Entry end_of_params = {strstr(pipeline->str, "\n\nstages:") - pipeline->str};
        replace_entry(pipeline, entry.length ? entry : end_of_params, lines->str);
        return;
    }
    g_autofree char *before = g_strndup(pipeline->str + entry.start, entry.length);
    for (guint i = 0; entry.length && i < run->stages->len; i++)
        if (g_str_equal(((const Stage *)run->stages->pdata[i])->name, key))
            append_stage(lines, run->stages->pdata[i], before);
    replace_entry(pipeline, entry, lines->str);
}

char *bundled_with_overrides(Registry *registry, const char *pipeline, const RunFlags *flags,
                             const Plan *plan)
{
    g_autoptr(GString) edited = g_string_new(pipeline);
    for (char **override = flags->overrides; override && *override; override++)
        write_override(edited, *override, plan->runs->pdata[0]);

    kedge_auto Plan *edited_plan =
        bundled_load(registry, "", edited->str, &(RunFlags){.trust = flags->trust}, NULL);
    g_autofree char *wanted = plan_to_yaml(plan, NULL);
    g_autofree char *got = edited_plan ? plan_to_yaml(edited_plan, NULL) : NULL;
    return g_strdup(g_strcmp0(got, wanted) == 0 ? edited->str : wanted);
}
