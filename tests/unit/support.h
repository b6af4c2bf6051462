/* What the unit tests share. */
#pragma once

#include "base/context.h"

#include <string.h>

/* A context with `threads` threads and `memory` bytes, or with 0 all that is free. */
static inline KedgeContext *test_context_within(int threads, int64_t memory)
{
    return kedge_context_new(threads, memory);
}

static inline KedgeContext *test_context(int threads)
{
    return test_context_within(threads, 0);
}

static inline void assert_ok(KedgeContext *context)
{
    g_autoptr(GError) error = NULL;
    kedge_context_check(context, &error);
    g_assert_no_error(error);
}

/* Asserts that the context has failed, with `part` in its message. */
static inline void assert_failed(KedgeContext *context, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_assert_false(kedge_context_check(context, &error));
    if (!strstr(error->message, part))
        g_assert_cmpstr(error->message, ==, part);
}
