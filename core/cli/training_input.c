#include "cli/training_input.h"

#include "cli/bundled.h"
#include "plugin/probe.h"
#include "stage/stage.h"
#include "yaml/tree.h"

#include <kedge/text.h>

ModelFolder *training_input_open(const char *model)
{
    kedge_auto KedgeContext *context = kedge_context_new(1, 0);
    return model_folder_open(context, model);
}

static const char *recall(const ModelFolder *model, const char *key)
{
    return model ? json_string_value(json_object_get(model->recipe, key)) : NULL;
}

const char *training_input_format(const ModelFolder *model)
{
    return recall(model, "read.unit") ? recall(model, "read.format") : NULL;
}

/* The columns of the text as a YAML list, for g_free(). */
static char *text_columns(const ModelFolder *model)
{
    GString *list = g_string_new("[");
    for (int number = 1;; number++) {
        g_autofree char *key = g_strdup_printf("read.text_column.%d", number);
        if (!recall(model, key))
            return g_string_free(g_string_append_c(list, ']'), false);
        g_autofree char *name = yaml_literal(recall(model, key));
        g_string_append_printf(list, "%s%s", number > 1 ? ", " : "", name);
    }
}

static bool stop_reading(const KedgeDocument *document G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    return false;
}

/* Whether the plan's text can be read as far as its first document. */
static bool text_opens(const Plan *plan)
{
    kedge_auto KedgeContext *context = kedge_context_new(1, 0);
    for (guint i = 0; i < plan->nodes->len; i++) {
        const Node *node = plan->nodes->pdata[i];
        if (node->plugin->input_count > 0 || !node_gives(node, KEDGE_TEXT))
            continue;
        const StageCall call = {node->plugin, node->settings};
        g_autoptr(GPtrArray) values = NULL;
        kedge_unref(stage_run(context, &call, &values));
        return values && kedge_text_read(context, values->pdata[0], stop_reading, NULL);
    }
    return false;
}

const char *training_input_text_format(const ModelFolder *model, Registry *registry,
                                       const char *path, const char *encoding)
{
    const char *text[] = {recall(model, "read.text_column.1"), NULL};
    const ReaderRequest request = {.path = path, .text = text, .encoding = encoding};
    kedge_auto KedgeContext *context = kedge_context_new(1, 0);
    kedge_auto ReaderChoice *choice = *text ? reader_choose(context, registry, &request) : NULL;
    if (!choice)
        return NULL;
    g_autofree char *pipeline = g_strdup_printf("stages:\n  read: %s\n", choice->stage);
    g_auto(RunFlags) flags = {0};
    overrides_prepend(&flags, "read.header", "true"); /* or any file would have a "column_1" */
    kedge_auto Plan *plan = bundled_load(registry, "", pipeline, &flags, NULL);
    return plan && text_opens(plan) ? choice->plugin->descriptor.name : NULL;
}

/* Sets a parameter of the stage `read`, if the input can be read with it. Returns false only if the
 * reader has such a parameter and cannot. */
static bool try_setting(Registry *registry, const char *pipeline, RunFlags *flags,
                        const char *parameter, const char *value)
{
    g_autofree char *key = g_strconcat("read.", parameter, NULL);
    g_auto(RunFlags) trial = {.overrides = g_strdupv(flags->overrides)};
    overrides_prepend(&trial, key, value);
    kedge_auto Plan *plan = bundled_load(registry, "", pipeline, &trial, NULL);
    const bool opens = plan && text_opens(plan);
    if (opens)
        overrides_prepend(flags, key, value);
    return opens || !plan;
}

void training_input_reuse_columns(const ModelFolder *model, Registry *registry,
                                  const char *pipeline, const InputFlags *input, RunFlags *flags)
{
    kedge_auto KedgeContext *context = command_context();
    const char *text = recall(model, "read.text_column.1"), *id = recall(model, "read.id_column.1");
    g_autofree char *text_yaml = text_columns(model), *id_yaml = id ? yaml_literal(id) : NULL;
    if (text && !input->text && !try_setting(registry, pipeline, flags, "text", text_yaml))
        kedge_warn(context,
                   "the model's text came from '%s'%s, which cannot be read here, so the column is "
                   "guessed; name it with --text",
                   text, recall(model, "read.text_column.2") ? " and more" : "");
    if (id && !input->id)
        try_setting(registry, pipeline, flags, "id", id_yaml);
}
