/* Usage: starved DEPTH SCENE
 * Makes the library's own allocations fail, on whichever thread: one in each call, which is repeated until every place
 * that it allocates at has failed on its first visit and on its second. Places are told apart by DEPTH stack frames.
 * Each failure must be reported, and the results must be those of an undisturbed run. Prints how many calls failed.
 *
 * The tests starve one scene. After changing what allocates, try others:
 *     tools/build build-sanitize tests/starved
 *     ASAN_OPTIONS=detect_leaks=0 build-sanitize/tests/starved 7 campfire */
#include <sparkreel.h>

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 54, STEPS = 7, MOST_FRAMES = 32, PLACES = 1 << 18 };

static int depth;
static atomic_bool armed;
static atomic_int visits[PLACES], failures_at[PLACES]; /* in this call, and in all its repeats */

/* A sanitizer allocates before it is ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined", "thread")))

UNCHECKED static bool fails(void *caller)
{
    Dl_info library;
    if (!armed || !dladdr(caller, &library) || !strstr(library.dli_fname, "libsparkreel"))
        return false;
    void *frames[MOST_FRAMES];
    uint64_t hash = 0;
    for (int i = backtrace(frames, depth); i-- > 0;)
        hash = (hash + (uintptr_t)frames[i]) * 0x9e3779b97f4a7c15;
    const size_t place = (hash >> 32) % PLACES;
    if (visits[place]++ != failures_at[place] || failures_at[place] == 2 || !atomic_exchange(&armed, false))
        return false;
    failures_at[place]++;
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
} playback;

static bool call(int step, const char *scene, sr_player **player, playback *result, sr_failure *failure)
{
    const sr_particles *groups = NULL;
    size_t count = 0;
    switch (step) {
    case 0:
        return (*player = sr_player_open(scene, &(sr_player_options){.size = "96x54", .threads = 3}, failure)) != NULL;
    case 1:
        return sr_player_seek(*player, 1.5, failure);
    case 5:
        return sr_player_seek(*player, 2.5, failure);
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

/* Returns how many calls failed. */
static int play(const char *scene, bool starve, playback *result)
{
    sr_player *player = NULL;
    sr_failure failure;
    int failures = 0;
    for (int step = 0; step < STEPS; step++) {
        memset(failures_at, 0, sizeof failures_at);
        for (;; failures++) {
            memset(visits, 0, sizeof visits);
            armed = starve;
            const bool done = call(step, scene, &player, result, &failure);
            const bool starved = starve && !atomic_exchange(&armed, false);
            if (done)
                break;
            if (!starved || !failure.out_of_memory || failure.bad_input) {
                fprintf(stderr, "%s\n", failure.message);
                exit(1);
            }
        }
    }
    sr_player_close(player);
    return failures;
}

static void disarm(void)
{
    armed = false;
}

int main(int argc, char **argv)
{
    static playback starved, undisturbed;
    depth = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (depth < 1 || depth > MOST_FRAMES)
        return 2;
    pthread_atfork(NULL, NULL, disarm); /* a model's reader has a limit of its own */
    backtrace((void *[1]){0}, 1);       /* the first call loads a library */
    printf("%d\n", play(argv[2], true, &starved));
    play(argv[2], false, &undisturbed);
    return starved.particles != undisturbed.particles ||
           memcmp(starved.pixels, undisturbed.pixels, sizeof starved.pixels) != 0;
}
