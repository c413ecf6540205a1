/* Writes every frame of a scene to standard output as raw RGBA.
 *     cc render.c $(pkg-config --cflags --libs sparkreel) -o render
 *     ./render fire 640x360 [KEY=VALUE]... > fire.rgba */
#include <sparkreel.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: render SCENE SIZE [KEY=VALUE]...\n", stderr);
        return 2;
    }
    const sr_player_options options = {.size = argv[2], .set = (const char *const *)argv + 3};
    sr_failure failure;
    sr_player *player = sr_player_open(argv[1], &options, &failure);
    if (!player) {
        fprintf(stderr, "%s\n", failure.message);
        return 1;
    }

    const sr_player_facts *facts = sr_player_describe(player);
    const size_t stride = 4 * (size_t)facts->width, bytes = stride * (size_t)facts->height;
    uint8_t *pixels = malloc(bytes);
    bool ok = pixels != NULL;
    for (int64_t frame = 0; ok && frame < facts->frames; frame++) {
        ok = sr_player_seek_frame(player, frame, &failure) &&
             sr_player_render(player, pixels, (ptrdiff_t)stride, &failure);
        if (!ok)
            fprintf(stderr, "%s\n", failure.message);
        ok = ok && fwrite(pixels, 1, bytes, stdout) == bytes;
    }
    free(pixels);
    sr_player_close(player);
    return ok && fflush(stdout) == 0 ? 0 : 1;
}
