#include "cli/heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, LARGEST_KEPT_BLOCK = 32 << 20, RESERVE = 256 << 20 };

/* Mesa, LLVM and x264 allocate much and touch it once, and a fault for each 4 KiB of that is a quarter of the time of a
 * still. So every thread shares one heap, which starts with a reserve in huge pages and keeps what is freed. The
 * reserve costs nothing until it is touched, unless address space is limited. */
void sr_heap_tune(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    struct rlimit space = {0}, data = {0};
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    if (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY)
        return;
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, RESERVE);
    void *volatile pushes_the_top = malloc(HUGE_PAGE);
    mallopt(M_TOP_PAD, HUGE_PAGE);
    const char *end = sbrk(0);
    start += -(uintptr_t)start % HUGE_PAGE;
    if (start < end)
        madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
    free(pushes_the_top);
    errno = 0; /* an emulator may refuse the reserve, and sr_error_set would take that for a lack of memory */
#endif
}
