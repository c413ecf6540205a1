/* Prints where a scene's particles are at one moment, and loads no GL.
 *     cc simulate.c $(pkg-config --cflags --libs sparkreel) -o simulate
 *     ./simulate fire 1.5 [KEY=VALUE]... */
#include <sparkreel.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: simulate SCENE SECONDS [KEY=VALUE]...\n", stderr);
        return 2;
    }
    const sr_player_options options = {.set = (const char *const *)argv + 3};
    sr_failure failure;
    const sr_particles *groups = NULL;
    size_t count = 0;
    sr_player *player = sr_player_open(argv[1], &options, &failure);
    const bool ok = player && sr_player_seek(player, strtod(argv[2], NULL), &failure) &&
                    sr_player_particles(player, &groups, &count, &failure);
    if (!ok)
        fprintf(stderr, "%s\n", failure.message);

    for (size_t g = 0; g < count; g++)
        for (size_t i = 0; i < groups[g].count; i++) {
            const float *at = groups[g].position + 3 * i;
            printf("%s %" PRIu32 " %.9g %.9g %.9g\n", groups[g].emitter, groups[g].id[i], at[0], at[1], at[2]);
        }
    sr_player_close(player);
    return ok ? 0 : 1;
}
