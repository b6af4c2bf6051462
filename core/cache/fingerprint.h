/* What a path held when it was looked at. */
#pragma once

#include "io/serial.h"

typedef struct {
    Digest content; /* of a file its bytes; of a folder or glob the files' names and bytes */
    Digest stamp;   /* of the files' sizes, times and inodes, which is quick to take again */
} Fingerprint;

/* Reads a file, a folder, a glob or "-" through. Collective. Returns kedge_ok(). */
bool fingerprint_take(KedgeContext *context, const char *path, Fingerprint *fingerprint);

/* Whether nothing at `path` has been touched since. */
bool fingerprint_holds(KedgeContext *context, const char *path, const Fingerprint *fingerprint);
