#include "import/import.h"

#include <criterion/criterion.h>
#include <string.h>

#define CURVE(heading)                                                                                 \
    "- " heading " -\nactive: true\nlowMin: 1\nlowMax: 2\nhighMin: 30\nhighMax: 40\nrelative: false\n" \
    "scalingCount: 2\nscaling0: 1\nscaling1: 0\ntimelineCount: 2\ntimeline0: 0\ntimeline1: 1\n"
#define OFF(heading) "- " heading " -\nactive: false\n"

static const char *const sections[] = {
    "Fire\n" OFF("Delay") "- Duration -\nlowMin: 500\nlowMax: 900\n- Count -\nmin: 1\nmax: 9\n",
    CURVE("Emission") CURVE("Life") CURVE("Life Offset") OFF("X Offset") OFF("Y Offset"),
    "- Spawn Shape -\nshape: ellipse\nedges: true\nside: top\n" CURVE("Spawn Width") CURVE("Spawn Height"),
    CURVE("Scale") CURVE("Velocity") OFF("Angle") OFF("Rotation") OFF("Wind") OFF("Gravity"),
    "- Tint -\ncolorsCount: 3\ncolors0: 1\ncolors1: 0\ncolors2: 0\ntimelineCount: 1\ntimeline0: 0\n",
    CURVE("Transparency") "- Options -\nattached: false\ncontinuous: true\naligned: true\nadditive: true\n",
    "behind: false\n- Image Path -\ndot.png\n",
};

Test(gdx, a_file_cut_at_any_length_is_an_error_until_its_last_heading)
{
    char text[4096] = "";
    for (size_t i = 0, used = 0; i < SR_COUNT(sections); used += strlen(sections[i++]))
        memcpy(text + used, sections[i], strlen(sections[i]));
    const size_t opened = strlen("Fire\n- Delay -"), whole = strlen(text) - strlen("\ndot.png\n");
    for (size_t size = 0; size <= strlen(text); size++) {
        sr_arena *arena = sr_arena_new();
        sr_error error = {0};
        const sr_node *root = sr_import(arena, (sr_bytes){sr_arena_copy(arena, text, size), size}, "a.p",
                                        &(sr_import_options){.texture = "dot.png"}, &error);
        if (size >= whole)
            cr_assert(sr_node_get(sr_node_get(root, "emitters"), "fire"), "%zu bytes: %s", size, error.message);
        else if (size >= opened)
            cr_assert(!root && strstr(error.message, "a.p:") && strstr(error.message, "expected"), "%zu bytes", size);
        else
            cr_assert(root || error.status == SR_BAD_INPUT, "%zu bytes", size);
        sr_arena_free(&arena);
    }
}
