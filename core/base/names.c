#include "base/names.h"

#include "base/strings.h"

enum { MOST_NAMES_LISTED = 24 };

GPtrArray *names_split(const char *names)
{
    GPtrArray *split = g_ptr_array_new_with_free_func(g_free);
    g_autofree char **parts = g_strsplit(names ? names : "", "|", -1);
    for (char **part = parts; *part; part++)
        g_ptr_array_add(split, *part);
    return split;
}

char *names_join(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        if (i > 0)
            g_string_append(text, i + 1 < names->len ? ", " : " or ");
        g_string_append(text, names->pdata[i]);
    }
    return g_string_free(text, false);
}

int names_find(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++)
        if (g_str_equal(names->pdata[i], name))
            return (int)i;
    return -1;
}

void names_add(GPtrArray *names, const char *name)
{
    if (name && names_find(names, name) < 0)
        g_ptr_array_add(names, (char *)name);
}

const char *names_nearest(const GPtrArray *names, const char *typed)
{
    g_autofree const char **ended = g_new0(const char *, names->len + 1);
    for (guint i = 0; i < names->len; i++)
        ended[i] = names->pdata[i];
    return nearest_name(typed, ended);
}

char *names_advice(const GPtrArray *names, const char *typed)
{
    const char *nearest = names_nearest(names, typed);
    if (nearest)
        return g_strdup_printf("did you mean '%s'?", nearest);
    if (names->len == 0)
        return NULL;
    if (names->len > MOST_NAMES_LISTED)
        return g_strdup_printf("choose one of the %u, such as %s", names->len,
                               (const char *)names->pdata[0]);
    g_autofree char *all = names_join(names);
    return g_strconcat("choose ", all, NULL);
}
