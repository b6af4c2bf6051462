/* Lists of names, as arrays of strings, and the advice that a message gives about an unknown one.
 */
#pragma once

#include <glib.h>

/* The names in "a|b|c", or none for NULL. The array owns them. */
GPtrArray *names_split(const char *names);

/* "a, b or c", for g_free(). */
char *names_join(const GPtrArray *names);

/* The position of `name`, or -1. */
int names_find(const GPtrArray *names, const char *name);

/* Adds `name`, without copying it, unless it is NULL or there already. */
void names_add(GPtrArray *names, const char *name);

/* The one that `typed` is most likely a slip for, or NULL. */
const char *names_nearest(const GPtrArray *names, const char *typed);

/* "did you mean 'a'?" or "choose a, b or c", for g_free(). NULL if there is no name. */
char *names_advice(const GPtrArray *names, const char *typed);
