/* A plugin with a parameter of every type, which it shows in a table. As it is loaded, it gives its
 * own descriptor the flaw that the variable FLAW names. */
#include <kedge/kedge.h>

typedef struct {
    int count;
    double share;
    bool flag;
    enum { RED, GREEN } colour;
    const char *text, *path, *folder;
    const char *const *list;
    const char *const *const *groups;
    KedgeWords words;
} Options;

static KedgeParam params[] = {
    KEDGE_PARAM_INT(Options, count, auto, 0, 9, "A count"),
    KEDGE_PARAM_REAL(Options, share, 0.5, 0, 1, "A share"),
    KEDGE_PARAM_BOOL(Options, flag, false, "A flag"),
    KEDGE_PARAM_CHOICE(Options, colour, "red", "red|green", "A colour"),
    KEDGE_PARAM_STRING(Options, text, KEDGE_OPTIONAL, "A text"),
    KEDGE_PARAM_PATH(Options, path, KEDGE_OPTIONAL, "A path"),
    KEDGE_PARAM_FOLDER(Options, folder, ".", "A folder"),
    KEDGE_PARAM_LIST(Options, list, "[]", "A list"),
    KEDGE_PARAM_GROUPS(Options, groups, "[]", "Groups"),
    KEDGE_PARAM_WORDS(Options, words, "few", "few|many", "Words"),
    {0},
    {0}, /* ends the table when a flaw has spoilt the other */
};

static KedgePort outputs[] = {{0}, {0}, {0}};
static KedgeMetric metrics[] = {{0}, {0}};

static void put_list(KedgeTable *table, const char *name, const char *const *texts)
{
    g_autofree char *joined = texts ? g_strjoinv("|", (char **)texts) : NULL;
    kedge_table_add_text(table, name);
    kedge_table_add_text(table, joined);
}

static void put_number(KedgeTable *table, const char *name, double number)
{
    kedge_table_add_text(table, name);
    kedge_table_add_number(table, number);
}

static bool run(KedgeContext *context, const void *options)
{
    const Options *o = options;
    KedgeTable *table = kedge_table_start(context, "options", "name value");
    put_number(table, "count", o->count);
    put_number(table, "share", o->share);
    put_number(table, "flag", o->flag);
    put_number(table, "colour", o->colour);
    put_list(table, "text", (const char *[]){o->text, NULL});
    put_list(table, "path", (const char *[]){o->path, NULL});
    put_list(table, "folder", (const char *[]){o->folder, NULL});
    put_list(table, "list", o->list);
    for (const char *const *const *group = o->groups; *group; group++)
        put_list(table, "group", *group);
    put_list(table, "words.name", (const char *[]){o->words.name, NULL});
    put_list(table, "words.path", (const char *[]){o->words.path, NULL});
    put_list(table, "words.words", o->words.words);
    return kedge_ok(context);
}

/* The symbol that KEDGE_PLUGIN() would define, but not constant. */
__attribute__((visibility("default")))
KedgePlugin descriptor __asm__("kedge_plugin") = {KEDGE_ABI_VERSION,
                                                  sizeof(KedgePlugin),
                                                  sizeof(KedgePort),
                                                  sizeof(KedgeParam),
                                                  sizeof(KedgeMetric),
                                                  .name = "eval.echo",
                                                  .summary = "Shows its options",
                                                  .outputs = outputs,
                                                  .params = params,
                                                  .metrics = metrics,
                                                  .options_size = sizeof(Options),
                                                  .run = run};

#define FLAW(name, change)                                                                         \
    if (g_strcmp0(g_getenv("FLAW"), name) == 0)                                                    \
    change

static __attribute__((constructor)) void add_flaw(void)
{
    FLAW("abi", descriptor.abi_version = 7);
    FLAW("size", descriptor.size = 24);
    FLAW("name", descriptor.name = "echo");
    FLAW("summary", descriptor.summary = NULL);
    FLAW("run", descriptor.run = NULL);
    FLAW("flags", descriptor.flags = 1 << 20);
    FLAW("port type", outputs[0].types = KEDGE_TEXT | KEDGE_MODEL);
    FLAW("port name", outputs[0].types = outputs[1].types = KEDGE_MODEL);
    FLAW("port flags", (outputs[0] = (KedgePort){KEDGE_MODEL, .flags = 1 << 20}));
    FLAW("two types", outputs[0].types = KEDGE_FULL | KEDGE_LOWRANK);
    FLAW("options size", descriptor.options_size = 0);
    FLAW("parameter name", params[1].name = "in");
    FLAW("parameter type", params[1].type = 99);
    FLAW("help", params[1].help = NULL);
    FLAW("default", params[1].default_value = "2");
    FLAW("choices", params[3].choices = NULL);
    FLAW("empty default", params[4].default_value = "");
    FLAW("auto", params[0].minimum = -1);
    FLAW("endless table", (params[10] = (KedgeParam){(const char *)8, .offset = 4096}));
    FLAW("metric", metrics[0].name = "score");
    FLAW("metric name", (metrics[0] = (KedgeMetric){"seconds", KEDGE_LOWER, "Time"}));
}
