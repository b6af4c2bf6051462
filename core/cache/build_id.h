/* Telling one build of a loaded shared object from another. */
#pragma once

#include "io/serial.h"

/* Adds to a hash the ELF notes, the build id among them, of the object that holds `address`, and
 * returns the path of its file. The file alone would mislead if it has been rebuilt since. */
const char *build_id_hash(const void *address, SerialWriter *hasher);
