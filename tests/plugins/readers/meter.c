/* Reads a text or takes a corpus, and reports what the busiest process has read since the last such
 * stage. The processes run their stages one at a time, so that is this run's reading. */
#include <kedge/kedge.h>
#include <string.h>

static const KedgeMetric metrics[] = {
    {"documents", KEDGE_NEITHER, "Documents of all processes"},
    {"bytes_read", KEDGE_LOWER, "The most that one process read"},
    {0},
};

static bool count_document(const KedgeDocument *document G_GNUC_UNUSED, void *count)
{
    ++*(int64_t *)count;
    return true;
}

static int64_t bytes_read_since_last(void)
{
    static int64_t last;
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/io", &text, NULL, NULL))
        return 0;
    const int64_t before = last;
    last = g_ascii_strtoll(text + strlen("rchar:"), NULL, 10);
    return last - before;
}

static bool run(KedgeContext *context, const void *options G_GNUC_UNUSED)
{
    const KedgeText *text = kedge_input(context, "text");
    int64_t documents = 0;
    if (text)
        kedge_text_read(context, text, count_document, &documents);
    else
        documents = kedge_corpus_active_rows(kedge_input(context, "corpus"));

    const int64_t bytes = bytes_read_since_last();
    g_autoptr(GPtrArray) all = kedge_share_gather(context, &bytes, sizeof bytes);
    int64_t most = 0;
    for (guint i = 0; all && i < all->len; i++)
        most = MAX(most, *(const int64_t *)g_bytes_get_data(all->pdata[i], NULL));
    kedge_report(context, "bytes_read", (double)most);
    kedge_report(context, "documents", (double)kedge_share_total(context, documents));
    return kedge_ok(context);
}

KEDGE_PLUGIN(.name = "test.meter", .summary = "Measures how much of its input each process reads",
             .flags = KEDGE_PLUGIN_UNCACHED | KEDGE_PLUGIN_SHARES,
             .inputs = KEDGE_PORTS({KEDGE_TEXT, .flags = KEDGE_PORT_OPTIONAL},
                                   {KEDGE_CORPUS, .flags = KEDGE_PORT_OPTIONAL}),
             .metrics = metrics, .run = run);
