#include "report/page.h"

#include "report/page_data.h"

#include <stdlib.h>
#include <string.h>

static const char head[] = {
#include "core/report/page/head.html.inc"
};

static const char style[] = {
#include "core/report/page/page.css.inc"
};

static const char script[] = {
#include "core/report/page/page.js.inc"
};

typedef struct {
    const Results *results;
    FILE *stream;
} Page;

/* No '<' is left in the JSON, so nothing in it can end the element or start a comment. */
static void put_data(FILE *stream, const char *attributes, const json_t *data)
{
    char *text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(9));
    fprintf(stream, "<script type=\"application/json\" %s>", attributes);
    for (const char *rest = text; rest && *rest;) {
        const size_t length = strcspn(rest, "<");
        fwrite(rest, 1, length, stream);
        rest += length;
        if (*rest) {
            fputs("\\u003c", stream);
            rest++;
        }
    }
    fputs("</script>\n", stream);
    free(text);
}

static bool put_details(KedgeContext *context, const Pairing *pairing, void *data)
{
    const Page *page = data;
    json_auto_t *details = page_details(context, pairing);
    g_autofree char *attributes =
        g_strdup_printf("id=\"run-%td\" data-baseline=\"%td\"", pairing->run - page->results->runs,
                        pairing->baseline - page->results->runs);
    if (details)
        put_data(page->stream, attributes, details);
    return details != NULL;
}

bool page_write_overview(KedgeContext *context, const Comparison *comparison, FILE *stream)
{
    json_auto_t *overview = page_overview(context, comparison);
    if (!overview)
        return false;
    fprintf(stream, "%s<style>\n%s</style>\n<body>\n", head, style);
    put_data(stream, "id=\"overview\"", overview);
    return true;
}

bool page_write_details(KedgeContext *context, const Results *results, const char *baseline,
                        FILE *stream)
{
    if (!pair_topics(context, results, baseline, put_details, &(Page){results, stream}))
        return false;
    fprintf(stream, "<script type=\"module\">\n%s</script>\n</body>\n</html>\n", script);
    return true;
}

bool page_write(KedgeContext *context, const Results *results, const char *baseline, FILE *stream)
{
    kedge_auto Comparison *comparison = comparison_new(context, results, &usual_comparison);
    return comparison && page_write_overview(context, comparison, stream) &&
           page_write_details(context, results, baseline, stream);
}
