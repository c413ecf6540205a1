/* Usage: starved STRIDE SCENE
 * Plays a scene again and again, each time with a later one of the library's own allocations failing, on whichever
 * thread makes it. The call must report that, and succeed when it is repeated. Prints how many failed. */
#include <sparkreel.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 54 };

static atomic_long countdown; /* the allocation that takes it from 1 to 0 fails */

/* A sanitizer allocates before it is ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined", "thread")))

UNCHECKED static bool fails(void *caller)
{
    Dl_info place;
    if (countdown <= 0 || !dladdr(caller, &place) || !strstr(place.dli_fname, "libsparkreel") || countdown-- != 1)
        return false;
    errno = ENOMEM;
    return true;
}

#define INTERPOSE(name, parameters, ...)                                      \
    UNCHECKED void *name parameters                                           \
    {                                                                         \
        static __typeof__(&(name)) _Atomic real;                              \
        if (!real)                                                            \
            real = (__typeof__(&(name)))dlsym(RTLD_NEXT, #name);              \
        return fails(__builtin_return_address(0)) ? NULL : real(__VA_ARGS__); \
    }

INTERPOSE(calloc, (size_t nmemb, size_t size), nmemb, size)
INTERPOSE(aligned_alloc, (size_t alignment, size_t size), alignment, size)
INTERPOSE(reallocarray, (void *ptr, size_t nmemb, size_t size), ptr, nmemb, size)

typedef struct {
    uint8_t pixels[HEIGHT][WIDTH][4];
    size_t particles;
} outcome;

static bool call(int step, const char *scene, sr_player **player, outcome *result, sr_failure *failure)
{
    const sr_particles *groups = NULL;
    size_t count = 0;
    switch (step) {
    case 0:
        return (*player = sr_player_open(scene, &(sr_player_options){.size = "96x54", .threads = 3}, failure)) != NULL;
    case 1:
        return sr_player_seek(*player, 1.5, failure);
    case 2:
        return sr_player_set(*player, "seed", "7", failure);
    case 3:
        if (!sr_player_particles(*player, &groups, &count, failure))
            return false;
        for (size_t i = 0; i < count; i++)
            result->particles += groups[i].count;
        return true;
    default:
        return sr_player_render(*player, result->pixels[0][0], sizeof result->pixels[0], failure);
    }
}

static void require(bool condition, const char *fault, long allocation)
{
    if (condition)
        return;
    fprintf(stderr, "with allocation %ld failing: %s\n", allocation, fault);
    exit(1);
}

/* Returns how many calls failed. */
static int play(const char *scene, long allocation, outcome *result)
{
    sr_player *player = NULL;
    sr_failure failure;
    int failures = 0;
    memset(result, 0, sizeof *result);
    countdown = allocation;
    for (int step = 0; step < 5; step++) {
        if (call(step, scene, &player, result, &failure))
            continue;
        failures++;
        require(failure.out_of_memory && !failure.bad_input, failure.message, allocation);
        require(call(step, scene, &player, result, &failure), failure.message, allocation);
    }
    sr_player_close(player);
    return failures;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    static outcome first, later;
    const long stride = strtol(argv[1], NULL, 10);
    int failures = play(argv[2], 1, &first);
    for (long allocation = 2; countdown <= 0; allocation += stride) {
        failures += play(argv[2], allocation, &later);
        require(first.particles == later.particles && memcmp(first.pixels, later.pixels, sizeof first.pixels) == 0,
                "the result differs", allocation);
    }
    printf("%d\n", failures);
    return 0;
}
