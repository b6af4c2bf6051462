/* Two ways to even out a text, which is valid UTF-8. Both compose accents and replace variants such
 * as ligatures and full-width letters. */
#pragma once

#include <kedge/kedge.h>

/* For showing: sets `lower` to the text in lower case, spelt as its readers expect. */
void lower_case(GString *lower, const char *text, size_t length);

/* The same for Turkish, in which the lower case of I is ı. `text` is terminated. */
void lower_case_turkish(GString *lower, const char *text, size_t length);

/* For comparing: sets `folded` to what "Straße", "straße" and "STRASSE" have in common, and returns
 * its characters. */
const char *fold(GString *folded, const char *text);
