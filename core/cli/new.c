/* kedge new: writes a plugin that builds outside the source tree. */
#include "cli/command.h"
#include "kit/scaffold.h"

#include <stdio.h>
#include <string.h>

extern const Command new_command;

static bool run(char ***arguments, GError **error)
{
    const GOptionEntry entries[] = {{0}};
    g_autofree char *kinds = scaffold_kinds();
    g_autofree char *summary = g_strdup_printf("%s\n\nKIND is %s.", new_command.summary, kinds);
    const Command with_kinds = {new_command.name, new_command.arguments, summary};
    if (!command_parse(&with_kinds, entries, NULL, arguments, 2, 2, error))
        return false;

    const char *folder = (*arguments)[2];
    kedge_auto KedgeContext *context = command_context();
    g_autofree char *source = scaffold_write(context, (*arguments)[1], folder);
    if (!source)
        return kedge_context_check(context, error);

    const bool plain = !strpbrk(folder, " \t\n'\"\\$`&|;<>()*?[]#~!{}");
    g_autofree char *word = plain ? g_strdup(folder) : g_shell_quote(folder);
    printf("Wrote %s/%s, a Makefile and pipeline.yaml. Next:\n\n"
           "  make -C %s\n  kedge run %s/pipeline.yaml --trust\n  kedge verify %s\n",
           word, source, word, word, word);
    return true;
}

const Command new_command = {"new", "KIND NAME", "Write a plugin to start from, in the folder NAME",
                             run};
