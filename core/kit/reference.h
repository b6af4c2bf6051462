/* What plugins' tables say about them, printed to standard output for people and for editors. */
#pragma once

#include "plugin/registry.h"

/* For a terminal: a line for each plugin, and all about one. */
void reference_print_list(const GPtrArray *plugins);
void reference_print_plugin(const Plugin *plugin);

/* The manual's page on these plugins. */
void reference_print_markdown(const GPtrArray *plugins);

/* A JSON Schema (draft 7) of pipeline files that use them. */
void reference_print_schema(const GPtrArray *plugins);
