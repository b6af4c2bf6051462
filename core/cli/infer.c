/* kedge infer: the topic proportions of new documents. The stages of the bundled pipeline run one
 * after another, and those that follow the reader run once for each batch of its documents. */
#include "cli/batches.h"
#include "cli/bundled.h"
#include "cli/training_input.h"
#include "results/tables.h"
#include "stage/stage.h"
#include "yaml/tree.h"

static const char infer_yaml[] = {
#include "pipelines/infer.yaml.inc"
};

extern const Command infer_command;

typedef struct {
    const Plan *plan;
    bool quiet;
    KedgeContext *context;
    GHashTable *said;   /* the messages shown, which every batch would repeat */
    GPtrArray *outputs; /* for each node, the array of its values */
    guint reader;       /* its node */
    int64_t documents, empty_documents;
    double tokens, unknown_tokens;
} Inference;

static void show_message(void *owner, MessageKind kind, const char *text)
{
    Inference *inference = owner;
    if ((kind == MESSAGE_WARNING || !inference->quiet) &&
        g_hash_table_add(inference->said, g_strdup(text)))
        print_message(kind, text);
}

static const Listener listener = {.message = show_message};

static const void *value_at(const Inference *inference, Link link)
{
    if (!link.node)
        return NULL;
    const GPtrArray *values = inference->outputs->pdata[link.node->index];
    return values->pdata[link.output];
}

static void count_tokens(Inference *inference, const Findings *findings)
{
    for (guint i = 0; i < findings->metrics->len; i++) {
        const Metric *metric = &g_array_index(findings->metrics, Metric, i);
        if (g_str_equal(metric->name, "unknown_tokens"))
            inference->unknown_tokens += metric->value;
        else if (g_str_equal(metric->name, "content_tokens"))
            inference->tokens += metric->value;
    }
}

/* Runs the first node that has no outputs yet, and returns it. NULL at the end or on failure. */
static const Node *run_next_node(Inference *inference)
{
    if (inference->outputs->len == inference->plan->nodes->len)
        return NULL;
    const Node *node = inference->plan->nodes->pdata[inference->outputs->len];
    g_autofree const void **inputs = g_new(const void *, node->plugin->input_count);
    for (int i = 0; i < node->plugin->input_count; i++)
        inputs[i] = value_at(inference, node->inputs[i]);
    const StageCall call = {node->plugin,       node->settings,        inputs,
                            node->output_types, .listener = &listener, .owner = inference};
    GPtrArray *values = NULL;
    kedge_auto StageRecord *record = stage_run(inference->context, &call, &values);
    if (record->error) {
        context_fail_with(inference->context, record->error->code, "%s%s",
                          node_gives(node, KEDGE_MODEL) ? "cannot open the model: " : "",
                          record->error->message);
        return NULL;
    }
    g_ptr_array_add(inference->outputs, values);
    count_tokens(inference, record->findings);
    return node;
}

static bool write_proportions(Inference *inference)
{
    const Run *run = inference->plan->runs->pdata[0];
    const KedgeProportions *proportions = value_at(inference, run->proportions);
    if (inference->documents == 0)
        documents_table_write_header(stdout, proportions);
    const int64_t count = kedge_proportions_matrix(proportions)->rows;
    inference->documents += count;
    for (int64_t i = 0; i < count; i++)
        inference->empty_documents += kedge_proportions_main_topic(proportions, i) < 0;
    return documents_table_write_rows(inference->context, stdout, proportions) && !ferror(stdout);
}

/* Returns the first node that gives documents, or NULL once all have run. */
static const Node *run_up_to_reader(Inference *inference)
{
    for (const Node *node; (node = run_next_node(inference));)
        if (node_gives(node, KEDGE_TEXT | KEDGE_CORPUS))
            return node;
    return NULL;
}

/* Puts the batch in the whole's place, forgets what the last one led to, and runs the rest. */
static bool infer_batch(const void *batch, void *data)
{
    Inference *inference = data;
    GPtrArray *values = g_ptr_array_new_with_free_func((GDestroyNotify)kedge_unref);
    g_ptr_array_add(values, kedge_ref(batch));
    g_ptr_array_set_size(inference->outputs, (int)inference->reader);
    g_ptr_array_add(inference->outputs, values);
    while (run_next_node(inference))
        continue;
    return kedge_ok(inference->context) && write_proportions(inference);
}

static void summarise(const Inference *inference)
{
    if (inference->tokens > 0) {
        const double share = inference->unknown_tokens / inference->tokens;
        (share > 0.5 ? kedge_warn : kedge_note)(
            inference->context, "%.1f%% of the tokens are unknown to the model, stop words aside",
            100 * share);
    }
    if (inference->documents == 0)
        kedge_warn(inference->context, "the input holds no documents");
    if (inference->empty_documents)
        kedge_warn(inference->context,
                   "%" PRId64 " of %" PRId64 " documents have no known word; their cells are empty",
                   inference->empty_documents, inference->documents);
}

static bool infer(const Plan *plan, const RunFlags *flags, GError **error)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) outputs =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Inference inference = {plan, flags->quiet, .said = said, .outputs = outputs};
    kedge_auto KedgeContext *root = kedge_context_new(flags->threads, flags->memory);
    kedge_auto KedgeContext *context = context_new(root, &listener, &inference);
    inference.context = context;

    const Node *reader = run_up_to_reader(&inference);
    kedge_auto void *whole = kedge_ref(value_at(&inference, (Link){reader}));
    inference.reader = outputs->len - 1;
    if (reader && node_gives(reader, KEDGE_TEXT))
        text_each_batch(context, whole, infer_batch, &inference);
    else if (reader)
        corpus_each_batch(context, whole, infer_batch, &inference);
    else if (kedge_ok(context))
        write_proportions(&inference);
    fflush(stdout);
    if (kedge_ok(context))
        summarise(&inference);
    return kedge_context_check(context, error);
}

static Plan *load_plan(Registry *registry, const char *model, const char *path, InputFlags *input,
                       RunFlags *flags, GError **error)
{
    kedge_auto ModelFolder *folder = training_input_open(model);
    kedge_auto ModelFolder *misplaced = folder ? NULL : training_input_open(path);
    if (misplaced) {
        usage_error(error, "%s is a model, which comes first; write 'kedge infer MODEL INPUT'",
                    path);
        return NULL;
    }
    input->model = folder;
    g_autoptr(GString) pipeline = g_string_new(infer_yaml);
    if (!input_insert(pipeline, "prepare", path, input, flags, registry, error))
        return NULL;
    g_autofree char *model_yaml = yaml_literal(model);
    overrides_prepend(flags, "model.path", model_yaml);
    training_input_reuse_columns(folder, registry, pipeline->str, input, flags);
    return bundled_load(registry, "infer.yaml", pipeline->str, flags, error);
}

static bool run(char ***arguments, GError **error)
{
    g_auto(RunFlags) flags = {0};
    g_auto(InputFlags) input = {0};
    GOptionGroup *group = run_flags_group(&flags);
    input_flags_add(group, &input);
    run_flags_add(group, &flags, RUN_IN_MEMORY);
    if (!command_parse(&infer_command, NULL, group, arguments, 2, 2, error))
        return false;

    kedge_auto Registry *registry = registry_new();
    kedge_auto Plan *plan =
        load_plan(registry, (*arguments)[1], (*arguments)[2], &input, &flags, error);
    if (!plan)
        return false;
    if (!((const Run *)plan->runs->pdata[0])->proportions.node)
        return usage_error(error, "--set has left no stage that infers proportions");
    return infer(plan, &flags, error);
}

const Command infer_command = {
    "infer", "MODEL INPUT", "Print the topic proportions of new documents", run,
    "MODEL is a results folder of 'kedge fit', or one run's folder. For example:\n"
    "  kedge infer results/answers new-answers.csv > proportions.tsv"};
