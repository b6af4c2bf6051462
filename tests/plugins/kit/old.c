/* A plugin as if built against an earlier kedge, in which every struct was shorter. It declares
 * those itself. Whatever lies behind each is poison, should kedge read past its stated size. */
#include <kedge/model.h>
#include <kedge/stage.h>

typedef struct {
    unsigned types;
    const char *name;
} Port;

typedef struct {
    const char *name, *help;
    int type;
    size_t offset;
    const char *default_value;
    double minimum, maximum;
} Param;

typedef struct {
    const char *name;
    int better;
    const char *help;
} Metric;

typedef struct {
    uint32_t abi_version, size, port_size, param_size, metric_size;
    const char *name, *summary;
    unsigned flags;
    const Port *inputs, *outputs;
    const Param *params;
    const Metric *metrics;
    size_t options_size;
    bool (*run)(KedgeContext *context, const void *options);
} Descriptor;

enum { MODEL = 1 << 4, CORPUS = 1 << 1, INT = 0 };

static const Port inputs[] = {{MODEL}, {CORPUS}, {0}};

static const Param params[] = {
    {"times", "A factor", INT, 0, "2", 0, 9},
    {"plus", "A term", INT, sizeof(int), "1", 0, 9},
    {0},
};

static const Metric metrics[] = {{"answer", 0, "times × topics + plus"}, {0}};

static bool run(KedgeContext *context, const void *options)
{
    const int *numbers = options;
    const int topics = kedge_model_size(kedge_input(context, "model"));
    kedge_report(context, "answer", numbers[0] * topics + numbers[1]);
    return kedge_ok(context);
}

__attribute__((visibility("default"))) const struct {
    Descriptor descriptor;
    intptr_t poison[4];
} kedge_plugin = {
    {1, sizeof(Descriptor), sizeof(Port), sizeof(Param), sizeof(Metric), "eval.old",
     "Built long ago", 0, inputs, NULL, params, metrics, 2 * sizeof(int), run},
    {-1, -1, -1, -1},
};
