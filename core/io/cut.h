/* Where a plain file is cut between two shares. The place depends on the file alone, so the
 * processes on either side of it agree without a word between them. */
#pragma once

#include "io/listing.h"

#include <kedge/source.h>

/* The offset of the first line that `may_cut` parts from the one before it, both starting after
 * `from`. INT64_MAX if there is none up to `limit`, and on failure. */
int64_t cut_find(KedgeContext *context, const ListedFile *file, int64_t from, int64_t limit,
                 KedgeCutFunc may_cut, const void *data);
