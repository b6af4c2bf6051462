#include "cli/input.h"

#include "base/strings.h"
#include "cli/bundled.h"
#include "cli/training_input.h"
#include "plugin/probe.h"

#include <stdio.h>

void input_flags_clear(InputFlags *flags)
{
    g_free(flags->format);
    g_free(flags->id);
    g_free(flags->encoding);
    g_strfreev(flags->text);
}

void input_flags_add(GOptionGroup *group, InputFlags *flags)
{
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &flags->format,
         "Read the input as text, csv, jsonl, baskets or another format", "FORMAT"},
        {"text", 0, 0, G_OPTION_ARG_STRING_ARRAY, &flags->text,
         "The column or field that holds the text; may be repeated", "COLUMN"},
        {"id", 0, 0, G_OPTION_ARG_STRING, &flags->id,
         "The column or field that names each document", "COLUMN"},
        {"encoding", 0, 0, G_OPTION_ARG_STRING, &flags->encoding,
         "The input's encoding, if not UTF-8, UTF-16 or Windows-1252", "ENCODING"},
        {0},
    };
    g_option_group_add_entries(group, entries);
}

/* A stage given whole by --set needs no guess, and must not fail for want of one. */
static bool reader_is_given(const RunFlags *flags)
{
    for (char **override = flags->overrides; override && *override; override++)
        if (g_str_has_prefix(*override, "read="))
            return true;
    return false;
}

static bool gives_text(const ReaderChoice *choice)
{
    return choice->plugin->descriptor.outputs[0].types == KEDGE_TEXT;
}

static ReaderChoice *choose_reader(KedgeContext *context, Registry *registry, const char *path,
                                   const InputFlags *flags)
{
    ReaderRequest request = {
        path,      flags->format,   (const char *const *)flags->text,
        flags->id, flags->encoding, flags->model ? flags->model->recipe : NULL};
    kedge_auto ReaderChoice *choice = reader_choose(context, registry, &request);
    const bool guessed = !flags->format && !flags->text && !flags->id;
    if (!choice || !guessed)
        return g_steal_pointer(&choice);
    request.format = gives_text(choice) ? training_input_format(flags->model)
                                        : training_input_text_format(flags->model, registry, path,
                                                                     flags->encoding);
    return request.format ? reader_choose(context, registry, &request) : g_steal_pointer(&choice);
}

bool input_insert(GString *pipeline, const char *text_stage, const char *path,
                  const InputFlags *flags, const RunFlags *run_flags, Registry *registry,
                  GError **error)
{
    if (reader_is_given(run_flags))
        return true;
    kedge_auto KedgeContext *context = command_context();
    kedge_auto ReaderChoice *choice = choose_reader(context, registry, path, flags);
    if (!choice)
        return kedge_context_check(context, error);

    g_autofree char *sentence = printable(choice->sentence);
    if (!run_flags->quiet)
        fprintf(stderr, "%s\n", sentence);
    bundled_set(pipeline, "read", choice->stage);
    if (!gives_text(choice))
        bundled_set(pipeline, text_stage, NULL);
    return true;
}
