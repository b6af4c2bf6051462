/* Web and mail addresses in lower-case text. */
#pragma once

#include <stdbool.h>

/* Finds the first one, less any punctuation at its end. */
bool find_address(char *text, char **start, char **end);
