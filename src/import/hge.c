/* HGE's .psi: the memory image of the engine's settings, with no magic number. */
#include "import/designer.h"
#include "import/format.h"

#include <math.h>
#include <string.h>

enum { MOST_ALIVE = 500, ALPHA_BLEND_FLAG = 2, ENDLESS = -1, SHEET_SIDE = 4, FRAME_PIXELS = 32, SCATTER_PIXELS = 2 };

static const char SHEET[] = "particles.png";
static const double DEGREES = 180 / M_PI;

/* A pair is a least and a most. A change is a start, an end, and how far toward the end a particle may start. */
typedef struct {
    uint16_t frame, blend_flags;
    int32_t rate;
    float duration, life[2], direction, spread;
    uint8_t relative, padding[3];
    float speed[2], gravity[2], radial[2], tangential[2];
    float size[3], spin[3];
    float color[2][4], color_variation, alpha_variation;
} psi_file;

_Static_assert(sizeof(psi_file) == 128 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is copied as it is");

/* The high half of the rate is 0, and no text in UTF-8 or UTF-16 has two such bytes there. */
static bool is_psi(sr_bytes bytes)
{
    const size_t at = offsetof(psi_file, rate) + 2;
    return bytes.size >= at + 2 && bytes.size <= sizeof(psi_file) && !bytes.data[at] && !bytes.data[at + 1];
}

static bool check_numbers(sr_bytes bytes, sr_where where, sr_error *error)
{
    if (bytes.size != sizeof(psi_file))
        return sr_fail(error, SR_BAD_INPUT, where, "this seems to be an HGE .psi cut short: it has %zu bytes of %zu",
                       bytes.size, sizeof(psi_file));
    for (size_t at = offsetof(psi_file, duration); at < bytes.size; at += sizeof(float)) {
        float number = 0;
        memcpy(&number, bytes.data + at, sizeof number);
        if (at != offsetof(psi_file, relative) && !(fabsf(number) <= SR_DESIGNER_LARGEST))
            return sr_fail(error, SR_BAD_INPUT, where,
                           "this HGE .psi is damaged: the number at byte %zu is %g; the limit is %g", at, number,
                           SR_DESIGNER_LARGEST);
    }
    return true;
}

static bool check_shows(const psi_file *psi, sr_where where, sr_error *error)
{
    const char *lacking = NULL;
    if (psi->rate == 0)
        lacking = "emission rate";
    else if (psi->duration <= 0 && psi->duration != ENDLESS)
        lacking = "system lifetime";
    else if (psi->life[0] <= 0 && psi->life[1] <= 0)
        lacking = "particle lifetime";
    return !lacking || sr_fail(error, SR_BAD_INPUT, where,
                               "the %s of this HGE .psi is not above 0, so nothing would show", lacking);
}

static sr_varied between(double a, double b, sr_where where)
{
    return (sr_varied){(a + b) / 2, (b - a) / 2, where};
}

static void set_change(sr_varied *start, sr_varied *end, double from, double to, double variation, sr_where where)
{
    *start = between(from, from + (to - from) * variation, where);
    *end = between(to, to, where);
}

static void set_looks(sr_designer_effect *effect, const psi_file *psi, sr_where where)
{
    set_change(&effect->size[0], &effect->size[1], (double)psi->size[0] * FRAME_PIXELS,
               (double)psi->size[1] * FRAME_PIXELS, psi->size[2], where);
    set_change(&effect->spin[0], &effect->spin[1], psi->spin[0] * DEGREES, psi->spin[1] * DEGREES, psi->spin[2], where);
    const bool tinted = psi->color[0][0] >= 0;
    for (int i = 0; i < 3; i++)
        set_change(&effect->color[0][i], &effect->color[1][i], tinted ? psi->color[0][i] : 1,
                   tinted ? psi->color[1][i] : 1, psi->color_variation, where);
    set_change(&effect->color[0][3], &effect->color[1][3], psi->color[0][3], psi->color[1][3], psi->alpha_variation,
               where);
}

static sr_designer_effect effect_of(const psi_file *psi, sr_where where)
{
    const sr_varied zero = {.where = where}, scatter = {0, SCATTER_PIXELS, where};
    const char *destination = psi->blend_flags & ALPHA_BLEND_FLAG ? "one_minus_src_alpha" : "one";
    sr_designer_effect effect = {
        .mode = zero,
        .rate = psi->rate,
        .max_particles = {MOST_ALIVE, 0, where},
        .duration = {psi->duration, 0, where},
        .life = between(psi->life[0], psi->life[1], where),
        .position = {scatter, scatter},
        .speed = between(psi->speed[0], psi->speed[1], where),
        /* Direction 0 is up; relative to an emitter that stands still, it is to the right. */
        .angle = {psi->direction * DEGREES - (psi->relative ? 0 : 90), psi->spread * DEGREES / 2, where},
        .gravity = {zero, between(psi->gravity[0], psi->gravity[1], where)},
        .radial = between(psi->radial[0], psi->radial[1], where),
        .tangential = between(psi->tangential[0], psi->tangential[1], where),
        .blend = {{sr_designer_blend_number("src_alpha"), 0, where}, {sr_designer_blend_number(destination), 0, where}},
        .texture = {.field = "the sprite of a .psi", .name = SHEET, .where = where},
        .y_down = true,
    };
    set_looks(&effect, psi, where);
    return effect;
}

/* The editor's sheet is a grid of frames, wherever it was found; any other image is one sprite. */
static void choose_frame(sr_arena *arena, sr_node *draw, const psi_file *psi)
{
    const sr_node *texture = sr_node_get(draw, "texture");
    if (!texture || !sr_same_name(basename(texture->text), SHEET))
        return;
    const double side = SHEET_SIDE, frame = psi->frame % (SHEET_SIDE * SHEET_SIDE);
    sr_node *grid = sr_node_add(arena, draw, "flipbook", sr_node_new(arena, SR_MAP, draw->where));
    sr_node_add_numbers(arena, grid, "columns", &side, 1);
    sr_node_add_numbers(arena, grid, "rows", &side, 1);
    sr_node_add_numbers(arena, draw, "frame", &frame, 1);
}

static sr_node *read_psi(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                         sr_error *error)
{
    const sr_where where = {file};
    if (!check_numbers(bytes, where, error))
        return NULL;
    psi_file psi;
    memcpy(&psi, bytes.data, sizeof psi);
    if (!check_shows(&psi, where, error))
        return NULL;
    const sr_designer_effect effect = effect_of(&psi, where);
    sr_node *scene = sr_designer_scene(arena, &effect, where, options, error);
    if (!scene)
        return NULL;
    sr_node *draw = sr_designer_draw(scene);
    sr_node_put(arena, draw, "premultiply", sr_node_scalar(arena, "none", where));
    choose_frame(arena, draw, &psi);
    return scene;
}

const sr_import_format sr_format_hge = {is_psi, read_psi};
