#include "cache/build_id.h"

#include <link.h>

typedef struct {
    uintptr_t address;
    SerialWriter *hasher;
    const char *path;
} Search;

static bool holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && address >= start && address < start + segment->p_memsz)
            return true;
    }
    return false;
}

static int visit(struct dl_phdr_info *object, size_t size G_GNUC_UNUSED, void *data)
{
    Search *search = data;
    if (!holds(object, search->address))
        return false;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            serial_put_bytes(search->hasher, (const void *)(object->dlpi_addr + segment->p_vaddr),
                             (int64_t)segment->p_memsz);
    }
    search->path = object->dlpi_name;
    return true;
}

const char *build_id_hash(const void *address, SerialWriter *hasher)
{
    Search search = {(uintptr_t)address, hasher, ""};
    dl_iterate_phdr(visit, &search);
    return search.path;
}
