#include "cli/command.h"

#include "base/wording.h"

#include <stdio.h>

bool usage_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(KEDGE_ERROR, KEDGE_ERROR_USAGE, format, arguments));
    va_end(arguments);
    return false;
}

bool command_parse(const Command *command, const GOptionEntry *entries, GOptionGroup *group,
                   char ***arguments, int least, int most, GError **error)
{
    g_autofree char *program = g_strconcat("kedge ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) parser = g_option_context_new(command->arguments);
    g_option_context_set_summary(parser, command->summary);
    if (group)
        g_option_context_set_main_group(parser, group);
    if (entries)
        g_option_context_add_main_entries(parser, entries, NULL);

    g_autoptr(GError) fault = NULL;
    if (!g_option_context_parse_strv(parser, arguments, &fault))
        return usage_error(error, "%s; see '%s --help'", fault->message, program);

    const int count = (int)g_strv_length(*arguments) - 1;
    if (count < least)
        return usage_error(error, "an argument is missing: %s %s", program, command->arguments);
    if (count > most)
        return usage_error(error, "unexpected argument '%s': %s %s", (*arguments)[most + 1],
                           program, command->arguments);
    return true;
}

bool count_parse(const char *option, const char *text, int *count, GError **error)
{
    gint64 number = *count;
    if (text && !g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL))
        return usage_error(error, "%s takes a whole number of at least 1, not '%s'", option, text);
    *count = (int)number;
    return true;
}

static void print_message(void *owner G_GNUC_UNUSED, MessageKind kind, const char *text)
{
    g_autofree char *shown = printable(text);
    fprintf(stderr, "%s: %s\n", kind == MESSAGE_WARNING ? "warning" : "note", shown);
}

KedgeContext *command_context(void)
{
    static const Listener listener = {.message = print_message};
    kedge_auto Workshop *workshop = workshop_new(0, 0);
    return context_new(workshop, &listener, NULL);
}
