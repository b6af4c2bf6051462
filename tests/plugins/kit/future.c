/* A plugin as if built against a later kedge, in which every struct has one more field. It leaves
 * them zero, but for the one that the variable USES names. */
#include <kedge/kedge.h>

#define LATER(Type)                                                                                \
    struct {                                                                                       \
        Type today;                                                                                \
        const char *added;                                                                         \
    }

typedef struct {
    bool first, second;
} Options;

static LATER(KedgePort) inputs[3] = {{{KEDGE_MODEL}}, {{KEDGE_CORPUS}}};
static LATER(KedgeParam) params[3] = {{KEDGE_PARAM_BOOL(Options, first, true, "One switch")},
                                      {KEDGE_PARAM_BOOL(Options, second, true, "Another")}};
static LATER(KedgeMetric) metrics[2] = {{{"score", KEDGE_HIGHER, "A score"}}};

static bool run(KedgeContext *context, const void *options G_GNUC_UNUSED)
{
    return kedge_ok(context);
}

__attribute__((visibility("default"))) LATER(KedgePlugin) descriptor __asm__("kedge_plugin") = {
    {KEDGE_ABI_VERSION, sizeof descriptor, sizeof *inputs, sizeof *params, sizeof *metrics,
     .name = "eval.future", .summary = "Built for a later kedge", .inputs = &inputs[0].today,
     .params = &params[0].today, .metrics = &metrics[0].today, .options_size = sizeof(Options),
     .run = run}};

static const char *if_used(const char *name)
{
    return g_strcmp0(g_getenv("USES"), name) == 0 ? name : NULL;
}

static __attribute__((constructor)) void use_a_field(void)
{
    descriptor.added = if_used("descriptor");
    inputs[1].added = if_used("port");
    params[1].added = if_used("parameter");
    metrics[0].added = if_used("metric");
}
