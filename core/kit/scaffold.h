/* The start of a new plugin: a working C file, its Makefile, and a pipeline that compares it with
 * the bundled ones. */
#pragma once

#include <kedge/context.h>

/* "rectifier, reader, ... or writer", for g_free(). */
char *scaffold_kinds(void);

/* Fills `folder`, which must be new or empty and gives the plugin its name. Returns the name of the
 * C file, for g_free(). */
char *scaffold_write(KedgeContext *context, const char *kind, const char *folder);
