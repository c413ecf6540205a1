#include "base/build_hash.h"

#include "base/hash64.h"

#include <link.h>
#include <stdbool.h>

/* The notes of the program or library that holds this code include the linker's hash of it. */
static int add_build(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    uint64_t *hash = context;
    bool ours = false;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
        ours = ours || (uintptr_t)add_build - (object->dlpi_addr + part->p_vaddr) < part->p_memsz;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; ours && part < object->dlpi_phdr + object->dlpi_phnum; part++)
        if (part->p_type == PT_NOTE) /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives a number */
            *hash = sr_fold_bytes(*hash, (const void *)(object->dlpi_addr + part->p_vaddr), part->p_memsz);
    return ours;
}

uint64_t sr_build_hash(void)
{
    uint64_t hash = sr_fold_text(0, SR_VERSION);
    dl_iterate_phdr(add_build, &hash);
    return hash;
}
