/* A target writes its input to a file and parses that. Any error message will do: what counts as a
 * finding is a crash, a leak, a hang, memory past the budget, or text that is not UTF-8. */
#include "targets.h"

#include "plugin/probe.h"
#include "report/report.h"
#include "stage/stage.h"
#include "values/store.h"

#include <kedge/kedge.h>

#define RUN "results/runs/default/"

typedef struct Target Target;
struct Target {
    const char *name, *file;
    void (*parse)(KedgeContext *context, const Target *target);
    const char *stage; /* a reader, and its parameters */
    const char *next;  /* a stage that takes what it reads, or NULL */
};

static const Target *chosen;
static Registry *registry;
static KedgeContext *root;

static bool check_document(const KedgeDocument *document, void *data G_GNUC_UNUSED)
{
    g_assert_true(g_utf8_validate_len(document->text, document->length, NULL));
    g_assert_true(!document->id || g_utf8_validate(document->id, -1, NULL));
    for (int i = 0; i < document->field_count; i++)
        g_assert_true(g_utf8_validate(document->fields[i].value, -1, NULL));
    return true;
}

static void run_reader(KedgeContext *context, const Target *target)
{
    static Plan *plan;
    if (!plan) {
        g_autofree char *text =
            g_strdup_printf("stages:\n  read: {path: %s, use: %s}\n  %s", target->file,
                            target->stage, target->next ? target->next : "");
        GError *error = NULL;
        plan = plan_load(registry, &(PlanRequest){"fuzz.yaml", text}, &error);
        g_assert_no_error(error);
    }
    const Node *node = plan->nodes->pdata[0];
    g_autoptr(GPtrArray) outputs = NULL;
    kedge_unref(stage_run(root, &(StageCall){node->plugin, node->settings}, &outputs));
    if (outputs && node->output_types[0] == KEDGE_TEXT)
        kedge_text_read(context, outputs->pdata[0], check_document, NULL);
    if (outputs && target->next) {
        const Node *next = plan->nodes->pdata[1];
        const StageCall call = {next->plugin, next->settings, (const void **)outputs->pdata};
        g_autoptr(GPtrArray) ignored = NULL;
        kedge_unref(stage_run(root, &call, &ignored));
    }
}

static void choose_reader(KedgeContext *context, const Target *target)
{
    kedge_unref(reader_choose(context, registry, &(ReaderRequest){target->file}));
}

static void read_npy(KedgeContext *context, const Target *target)
{
    kedge_unref(kedge_npy_read(context, target->file));
}

static void load_pipeline(KedgeContext *context G_GNUC_UNUSED, const Target *target)
{
    g_autoptr(GError) error = NULL;
    kedge_auto Plan *plan = plan_load(registry, &(PlanRequest){target->file}, &error);
    if (plan)
        g_free(plan_to_yaml(plan, NULL));
}

static void load_model(KedgeContext *context, const Target *target G_GNUC_UNUSED)
{
    kedge_unref(kedge_model_load(context, "results"));
}

static void show_results(KedgeContext *context, const Target *target G_GNUC_UNUSED)
{
    FILE *page = fopen("page.html", "w");
    g_assert_nonnull(page);
    report_write_overview(context, "results", page);
    report_write_details(context, "results", page);
    report_print_comparison(context, "results");
    fclose(page);
}

/* The checksum is made right, or no input would get past it. */
static SerialReader *open_with_checksum(KedgeContext *context, const char *path)
{
    FILE *stream = fopen("checksummed", "w+");
    g_assert_nonnull(stream);
    kedge_auto SerialWriter *writer = serial_writer_new(context, stream);
    serial_put_file(writer, path);
    serial_finish(writer);
    rewind(stream);
    return serial_reader_new(context, stream);
}

/* The cache's files do not say what they hold, so each is tried as everything. */
static void restore_cached(KedgeContext *context, const Target *target)
{
    enum { VOCABULARY, DOCUMENTS, RECORD, VALUES, KINDS };
    kedge_auto KedgeVocabulary *words = kedge_vocabulary_read(context, RUN "model/vocabulary.txt");
    kedge_auto KedgeDocuments *documents = kedge_documents_new();
    for (int i = 0; i < 8; i++)
        kedge_documents_add(documents, NULL, NULL, 0);

    for (int kind = 0; kind < KINDS; kind++) {
        kedge_auto KedgeContext *own = context_new(root, NULL, NULL);
        kedge_auto SerialReader *reader = open_with_checksum(own, target->file);
        char header[sizeof(int64_t) + 2 * sizeof(Digest)]; /* a count, and the parts' names */
        if (kind == VALUES)
            serial_get_bytes(reader, header, sizeof header);
        kedge_unref(kind == VOCABULARY  ? vocabulary_restore(own, reader)
                    : kind == DOCUMENTS ? documents_restore(own, reader)
                    : kind == RECORD
                        ? stage_record_restore(own, reader)
                        : value_restore(own, reader, (SharedParts){words, documents}, NULL));
    }
}

static const Target targets[] = {
    {"probe", "input", choose_reader},
    {"text", "input", run_reader, "read.text, split: paragraph, skip_headers: true"},
    {"tokenize", "input", run_reader, "read.text", "tokenize: {use: prep.tokenize}"},
    {"csv", "input", run_reader, "read.csv"},
    {"jsonl", "input", run_reader, "read.jsonl"},
    {"mallet", "input", run_reader, "read.mallet"},
    {"baskets", "input", run_reader, "read.baskets"},
    {"crosstab", "input", run_reader, "read.crosstab"},
    {"events", "input", run_reader, "read.events"},
    {"uci", "input", run_reader, "read.uci"},
    {"ldac", "input", run_reader, "read.ldac, vocabulary: " RUN "model/vocabulary.txt"},
    {"svmlight", "input", run_reader, "read.svmlight"},
    {"mtx", "input", run_reader, "read.mtx"},
    {"weights", RUN "topics.tsv", run_reader, "read.model"},
    {"npy", RUN "model/topics.npy", read_npy},
    {"pipeline", "results/pipeline.yaml", load_pipeline},
    {"manifest", RUN "model/model.json", load_model},
    {"vocabulary", RUN "model/vocabulary.txt", load_model},
    {"removed", RUN "model/removed.tsv", load_model},
    {"correlations", RUN "model/correlations.npy", load_model},
    {"results", "results/results.json", show_results},
    {"documents", RUN "documents.tsv", show_results},
    {"cache", "input", restore_cached},
};

void list_targets(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        printf("%s %s\n", targets[i].name, targets[i].file);
}

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_strcmp0(g_getenv("KEDGE_FUZZ_TARGET"), targets[i].name) == 0)
            chosen = &targets[i];
    g_assert_nonnull(chosen);
    registry = registry_new();
    g_assert_cmpuint(registry_plugins(registry)->len, >, 0);
    root = kedge_context_new(1, 32 << 20);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_assert_true(g_file_set_contents_full(chosen->file, (const char *)bytes, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    kedge_auto KedgeContext *context = context_new(root, NULL, NULL);
    chosen->parse(context, chosen);
    return 0;
}
