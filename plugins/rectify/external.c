/* A rectifier in any language: a command that reads one .npy file and writes another. */
#include "process.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>

typedef enum { FULL, LOWRANK } Form;

typedef struct {
    const char *const *command;
    Form as;
    int topics;
    const char *folder;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_LIST(Options, command, KEDGE_REQUIRED,
                     "The program and its arguments, with {input}, {output} and {topics} filled "
                     "in; a file that none of them names is appended"),
    KEDGE_PARAM_CHOICE(Options, as, "full", "full|lowrank", "What the command writes"),
    KEDGE_PARAM_INT(Options, topics, 0, 0, 10000, "Number of topics, for {topics}"),
    KEDGE_PARAM_FOLDER(Options, folder, ".", "Where the command runs"),
    {0},
};

static bool mentions(const char *const *command, const char *placeholder)
{
    for (; *command; command++)
        if (strstr(*command, placeholder))
            return true;
    return false;
}

static GStrv fill_in(const Options *o, const char *input, const char *output)
{
    g_autofree char *topics = g_strdup_printf("%d", o->topics);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (const char *const *word = o->command; *word; word++) {
        g_autoptr(GString) argument = g_string_new(*word);
        g_string_replace(argument, "{topics}", topics, 0);
        g_string_replace(argument, "{input}", input, 0);
        g_string_replace(argument, "{output}", output, 0);
        g_strv_builder_add(arguments, argument->str);
    }
    if (!mentions(o->command, "{input}"))
        g_strv_builder_add(arguments, input);
    if (!mentions(o->command, "{output}"))
        g_strv_builder_add(arguments, output);
    return g_strv_builder_end(arguments);
}

static bool save(KedgeContext *context, const KedgeMatrix *matrix, const char *path)
{
    FILE *stream = fopen(path, "wbe");
    if (stream) {
        kedge_npy_write(stream, matrix);
        const bool written = !ferror(stream);
        if (fclose(stream) == 0 && written)
            return true;
    }
    return kedge_fail(context, "cannot write %s: %s; set TMPDIR to a folder with more room", path,
                      g_strerror(errno));
}

/* The matrix that the command makes of `matrix`, by way of files in the folder `scratch`. */
static KedgeMatrix *exchange(KedgeContext *context, const Options *o, const KedgeMatrix *matrix,
                             const char *scratch)
{
    g_autofree char *input = g_build_filename(scratch, "input.npy", NULL);
    g_autofree char *output = g_build_filename(scratch, "output.npy", NULL);
    g_auto(GStrv) arguments = fill_in(o, input, output);
    if (!save(context, matrix, input) || !process_run(context, arguments, o->folder))
        return NULL;
    if (g_file_test(output, G_FILE_TEST_EXISTS))
        return kedge_npy_read(context, output);
    kedge_fail(context, "%s wrote no result; it must save a .npy file at %s", o->command[0],
               mentions(o->command, "{output}") ? "{output}" : "the path in its last argument");
    return NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position)
{
    return g_remove(path);
}

static bool run(KedgeContext *context, const void *options)
{
    const Options *o = options;
    if (!o->command || !o->command[0])
        return kedge_fail(context, "command is empty; give a list, like [python3, mine.py]");
    if (o->topics == 0 && mentions(o->command, "{topics}"))
        return kedge_fail(context, "the command uses {topics}; set topics here or under params");

    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("kedge-external-XXXXXX", &error);
    if (!made)
        return kedge_fail(context, "%s; set TMPDIR to a folder that can be written",
                          error->message);
    g_autofree char *scratch = g_canonicalize_filename(made, NULL);
    const KedgeCooccurrence *input = kedge_input(context, "matrix");
    kedge_auto KedgeMatrix *x = exchange(context, o, kedge_cooccurrence_matrix(input), scratch);
    if (nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) != 0)
        kedge_warn(context, "cannot remove %s: %s", scratch, g_strerror(errno));
    if (!x)
        return false;

    const KedgeVocabulary *vocabulary = kedge_cooccurrence_vocabulary(input);
    if (o->as == FULL && x->rows != x->columns)
        return kedge_fail(context,
                          "%s wrote a %" PRId64 " × %" PRId64 " matrix, which is not square; if it "
                          "is a factor, set as: lowrank",
                          o->command[0], x->rows, x->columns);
    return kedge_output(context, "matrix",
                        o->as == FULL ? kedge_cooccurrence_new_full(context, vocabulary, x)
                                      : kedge_cooccurrence_new_lowrank(context, vocabulary, x));
}

KEDGE_PLUGIN(.name = "rectify.external", .summary = "Rectify by a command, through .npy files",
             .flags = KEDGE_PLUGIN_UNCACHED | KEDGE_PLUGIN_NEEDS_TRUST,
             .inputs = KEDGE_PORTS({KEDGE_FULL | KEDGE_LOWRANK}),
             .outputs = KEDGE_PORTS({KEDGE_FULL | KEDGE_LOWRANK, .type_param = "as"}),
             .params = params, .options_size = sizeof(Options), .run = run);
