#include "base/consensus.h"

#include <kedge/error.h>
#include <string.h>

bool team_leads(const Team *team)
{
    return !team || team->rank == 0;
}

static const char *text_at(const GPtrArray *texts, guint rank)
{
    return g_bytes_get_data(texts->pdata[rank], NULL);
}

/* An answer is a digit for the severity, and perhaps one for an error's code and then its text. */
int consensus_worst(const Team *team, int severity, GError **error)
{
    if (!team)
        return severity;
    g_autofree char *answer =
        error && *error ? g_strdup_printf("%d%d%s", severity, (*error)->code, (*error)->message)
                        : g_strdup_printf("%d", severity);
    g_autoptr(GPtrArray) answers = team->gather(answer, strlen(answer) + 1);
    const char *worst = text_at(answers, 0);
    for (guint rank = 1; rank < answers->len; rank++)
        if (*text_at(answers, rank) > *worst)
            worst = text_at(answers, rank);

    if (worst[0] != '0' && worst[1]) {
        g_clear_error(error);
        g_set_error_literal(error, KEDGE_ERROR, g_ascii_digit_value(worst[1]), worst + 2);
    }
    return g_ascii_digit_value(worst[0]);
}

bool consensus_ok(const Team *team, bool ok, GError **error)
{
    return consensus_worst(team, !ok, error) == 0;
}

char *consensus_text(const Team *team, const char *text)
{
    if (!team)
        return g_strdup(text);
    g_autoptr(GPtrArray) texts = team->gather(text, team_leads(team) ? strlen(text) + 1 : 0);
    return g_strdup(text_at(texts, 0));
}
