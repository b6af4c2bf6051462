/* Finding where the largest few of many numbers end, without sorting them. */
#pragma once

#include <kedge/context.h>

KEDGE_BEGIN_API

/* The value that would be at index `n` if the `count` values, none of them NaN, were in falling
 * order; -INFINITY if there is none. So at most n values exceed it. O(count) time on average. It
 * works on a copy, so it fails as kedge_allocate() does. */
double kedge_nth_largest(KedgeContext *context, const double *values, int64_t count, int64_t n);

KEDGE_END_API
