/* Keeping the processes of a team in step. Each function is collective. With a NULL team, a process
 * agrees with itself. */
#pragma once

#include "base/team.h"

/* Whether this process speaks for the team, and writes what is written once. */
bool team_leads(const Team *team);

/* The highest of their `severity`s. If that is above 0, `*error` becomes in every process that of
 * the first with that severity. `error` may be NULL. */
int consensus_worst(const Team *team, int severity, GError **error);

/* Whether all are `ok`, with the error as above. */
bool consensus_ok(const Team *team, bool ok, GError **error);

/* The leader's text, for g_free(). */
char *consensus_text(const Team *team, const char *text);
