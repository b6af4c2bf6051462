/* Taking HTML and encoded files out of text. */
#pragma once

#include <stddef.h>

/* Decodes entities and blanks out tags, comments, scripts, styles, attachments and escaped line
 * breaks, in place. `text` has a terminator after its `length` bytes. Returns the new length. */
size_t strip_markup(char *text, size_t length);
