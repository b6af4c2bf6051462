/* Ctrl-C, and the other signals that ask a command to stop. */
#pragma once

#include "base/context.h"

typedef struct Watch Watch;

/* Until the object is dropped, such a signal cancels `root`. If the work has not ended half a
 * second later, as in a long LAPACK call or a plugin that never looks, the process removes its
 * unfinished results for `out`, which may be NULL, and exits. A process of an MPI job does that at
 * once. One watch at a time. */
Watch *interrupt_watch(KedgeContext *root, const char *out);
