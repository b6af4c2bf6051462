/* What the core needs of objects beyond <kedge/object.h>. */
#pragma once

#include "base/account.h"

/* Whether the caller's reference is the only one. */
bool object_has_one_owner(const void *object);

/* A list of `count` NULLs that owns the objects put into it. */
GPtrArray *object_list_new(int count);

/* `bytes` of zeros, aligned to 64 and charged to the account for as long as they live. NULL if the
 * account or the system refuses. */
void *array_new(Account *account, int64_t bytes);

/* Makes the C library keep the memory of small arrays. It would otherwise return it to the system,
 * and an iteration's temporaries would fault in again each time. Affects the whole process. */
void arrays_reuse_memory(void);
