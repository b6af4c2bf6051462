/* One plugin, loaded from its file and checked. */
#pragma once

#include <kedge/error.h>
#include <kedge/plugin.h>

/* The two forms of a co-occurrence matrix, and the only types that one port may have together. */
enum { MATRIX_TYPES = KEDGE_FULL | KEDGE_LOWRANK };

/* An object. Its code stays loaded until the process ends. */
typedef struct {
    /* In this version's layout, whatever the plugin was built against. Its tables are never NULL
     * and its ports all have names. */
    KedgePlugin descriptor;
    int input_count, output_count, param_count, metric_count;
    char *path; /* of the module, absolute */
    bool stale; /* whether it is NAME.so, and NAME.c beside it has been changed since */
} Plugin;

/* Runs the module's initialisers, so `path` must be trusted. Fails with the path and the reason. */
Plugin *plugin_load(const char *path, GError **error);

/* The position of a parameter, or of a port in a table; -1 if there is none of that name. A port
 * named "matrix" also answers to "full" and "lowrank". */
int plugin_find_param(const Plugin *plugin, const char *name);
int ports_find(const KedgePort *ports, const char *name);

/* The names in a table of ports. */
GPtrArray *ports_names(const KedgePort *ports);

/* Whether both names have the same KIND before the dot. */
bool plugin_same_kind(const Plugin *a, const Plugin *b);
