/* Reference counting. An object's header lies just before the address that its users hold. */
#include "base/object.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Large arrays are mapped: they start as zeros for free, and leave the process when released, so
 * that its resident size follows the account. */
enum { HEADER_BYTES = 64, MAPPED_FROM = 2 << 20 };

typedef struct {
    atomic_int references;
    GDestroyNotify clear;
    Account *account; /* of an array */
    size_t bytes;     /* header included */
} Header;

void arrays_reuse_memory(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, MAPPED_FROM);
    mallopt(M_TRIM_THRESHOLD, 4 * MAPPED_FROM);
#endif
}

static Header *header_of(const void *object)
{
    return (Header *)((char *)object - HEADER_BYTES);
}

static void *acquire(size_t bytes)
{
    void *memory = NULL;
    if (bytes < MAPPED_FROM)
        return posix_memalign(&memory, HEADER_BYTES, bytes) == 0 ? memset(memory, 0, bytes) : NULL;

    memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE); /* rows are read at random, which strains the TLB */
#endif
    return memory;
}

static void release(Header *header)
{
    if (header->bytes < MAPPED_FROM)
        free(header);
    else
        munmap(header, header->bytes);
}

static void *object_try_new(size_t size, GDestroyNotify clear, Account *account)
{
    Header *header = acquire(HEADER_BYTES + size);
    if (!header)
        return NULL;
    atomic_init(&header->references, 1);
    header->clear = clear;
    header->account = kedge_ref(account);
    header->bytes = HEADER_BYTES + size;
    return (char *)header + HEADER_BYTES;
}

void *kedge_object_new(size_t size, GDestroyNotify clear)
{
    void *object = object_try_new(size, clear, NULL);
    if (!object)
        g_error("out of memory for an object of %zu bytes", size);
    return object;
}

GPtrArray *object_list_new(int count)
{
    GPtrArray *objects = g_ptr_array_new_with_free_func((GDestroyNotify)kedge_unref);
    g_ptr_array_set_size(objects, count);
    return objects;
}

void *array_new(Account *account, int64_t bytes)
{
    if (!account_charge(account, bytes))
        return NULL;
    void *array = object_try_new((size_t)bytes, NULL, account);
    if (!array)
        account_refund(account, bytes);
    return array;
}

void *kedge_ref(const void *object)
{
    if (object)
        atomic_fetch_add(&header_of(object)->references, 1);
    return (void *)object;
}

void kedge_unref(const void *object)
{
    if (!object || atomic_fetch_sub(&header_of(object)->references, 1) > 1)
        return;

    Header *header = header_of(object);
    if (header->clear)
        header->clear((void *)object);
    if (header->account)
        account_refund(header->account, (int64_t)header->bytes - HEADER_BYTES);
    kedge_unref(header->account);
    release(header);
}

bool object_has_one_owner(const void *object)
{
    return header_of(object)->references == 1;
}

void kedge_clear(void *variable)
{
    /* Copied as bytes, since the variable is a pointer of any type. */
    void *object = NULL;
    void *const none = NULL;
    memcpy(&object, variable, sizeof object);
    memcpy(variable, &none, sizeof none);
    kedge_unref(object);
}
