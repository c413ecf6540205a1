#include "asset/font/ink.h"

#include "asset/font/faces.h"

#include FT_BBOX_H
#include FT_OUTLINE_H
#include <fontconfig/fontconfig.h>
#include <fribidi.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A map aims at this many pixels, which is finer than particles can show, but keeps small print legible. */
enum { INK_PIXELS = 1 << 20, LEAST_EM = 48, MOST_EM = 2048 };

typedef struct {
    FT_Face face;
    uint32_t id;
    FT_Pos x, y; /* y is up */
} glyph;

/* Characters are shaped together for as long as all of this stays the same. */
typedef struct {
    hb_font_t *font;
    hb_script_t script;
    FriBidiLevel level;
} style;

typedef struct {
    const sr_lettering *lettering;
    sr_faces *faces;
    sr_arena *scratch;
    hb_buffer_t *buffer;
    SR_ARRAY(glyph) glyphs;
    FT_Vector pen;
    sr_error *error;
} typesetter;

/* ---- From characters to placed glyphs ---- */

static bool has_own_script(hb_script_t script)
{
    return script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED && script != HB_SCRIPT_UNKNOWN;
}

/* Joiners, direction marks, variation selectors and spaces need no glyph: HarfBuzz makes do without. */
static bool is_unseen(uint32_t character, hb_unicode_general_category_t category)
{
    return category == HB_UNICODE_GENERAL_CATEGORY_FORMAT || category == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR ||
           (character >= 0xfe00 && character <= 0xfe0f) || (character >= 0xe0100 && character <= 0xe01ef);
}

static bool choose_styles(typesetter *set, const uint32_t *line, int length, const FriBidiLevel *levels, style *styles)
{
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    style now = {.script = HB_SCRIPT_COMMON};
    for (int i = 0; i < length && !has_own_script(now.script); i++)
        now.script = hb_unicode_script(unicode, line[i]);
    for (int i = 0; i < length; i++) {
        const hb_unicode_general_category_t category = hb_unicode_general_category(unicode, line[i]);
        const hb_script_t script = hb_unicode_script(unicode, line[i]);
        const bool unseen = is_unseen(line[i], category);
        hb_codepoint_t id = 0;
        const bool stays = now.font && (unseen || (category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK &&
                                                   hb_font_get_nominal_glyph(now.font, line[i], &id)));
        if (!stays && !(now.font = sr_faces_find(set->faces, unseen ? ' ' : line[i], set->error)))
            return false;
        now.script = has_own_script(script) ? script : now.script;
        now.level = levels[i];
        styles[i] = now;
    }
    return true;
}

static FT_Pos tracking_of(const typesetter *set)
{
    return lround(set->lettering->tracking * SR_EM);
}

static void set_run(typesetter *set, const uint32_t *line, int length, int first, int count, style run)
{
    static const hb_feature_t no_ligatures = {HB_TAG('l', 'i', 'g', 'a'), 0, 0, HB_FEATURE_GLOBAL_END};
    const FT_Pos tracking = tracking_of(set);
    hb_buffer_clear_contents(set->buffer);
    hb_buffer_add_codepoints(set->buffer, line, length, (unsigned)first, count);
    hb_buffer_set_direction(set->buffer, FRIBIDI_LEVEL_IS_RTL(run.level) ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(set->buffer, run.script);
    hb_shape(run.font, set->buffer, &no_ligatures, tracking != 0);
    unsigned shaped = 0;
    const hb_glyph_info_t *info = hb_buffer_get_glyph_infos(set->buffer, &shaped);
    const hb_glyph_position_t *at = hb_buffer_get_glyph_positions(set->buffer, NULL);
    for (unsigned i = 0; i < shaped; i++) {
        SR_PUSH(set->glyphs, (glyph){hb_ft_font_get_ft_face(run.font), info[i].codepoint, set->pen.x + at[i].x_offset,
                                     set->pen.y + at[i].y_offset});
        set->pen.x += at[i].x_advance + (i + 1 == shaped || info[i + 1].cluster != info[i].cluster ? tracking : 0);
    }
}

static bool same_style(style a, style b)
{
    return a.font == b.font && a.script == b.script && a.level == b.level;
}

static bool set_line(typesetter *set, const uint32_t *line, int length)
{
    FriBidiLevel *levels = sr_arena_alloc(set->scratch, (size_t)length, sizeof *levels);
    FriBidiStrIndex *seen = sr_arena_alloc(set->scratch, (size_t)length, sizeof *seen); /* from left to right */
    style *styles = sr_arena_alloc(set->scratch, (size_t)length, sizeof *styles);
    FriBidiParType direction = FRIBIDI_PAR_ON;
    if (!fribidi_log2vis(line, length, &direction, NULL, NULL, seen, levels))
        return sr_fail(set->error, SR_SYSTEM_FAILURE, set->lettering->where, "cannot put the text in order");
    if (!choose_styles(set, line, length, levels, styles))
        return false;
    /* FriBidi moves marks ahead of their letters, which HarfBuzz wants to do itself: so take whole runs. */
    bool *done = sr_arena_alloc(set->scratch, (size_t)length, sizeof *done);
    const size_t before = set->glyphs.count;
    set->pen.x = 0;
    for (int i = 0; i < length; i++) {
        int first = seen[i], end = first + 1;
        if (done[first])
            continue;
        while (first > 0 && same_style(styles[first - 1], styles[first]))
            first--;
        while (end < length && same_style(styles[end], styles[first]))
            end++;
        memset(done + first, true, (size_t)(end - first));
        set_run(set, line, length, first, end - first, styles[first]);
    }
    const FT_Pos shift = (set->pen.x - tracking_of(set)) * (int)set->lettering->alignment / SR_ALIGN_RIGHT;
    for (size_t i = before; i < set->glyphs.count; i++)
        set->glyphs.items[i].x -= shift;
    return true;
}

static bool set_text(typesetter *set)
{
    const sr_lettering *lettering = set->lettering;
    const FcChar8 *next = (const FcChar8 *)lettering->text;
    uint32_t *line = sr_arena_alloc(set->scratch, SR_MAX_LETTERS + 1, sizeof *line);
    for (int length = 0, total = 0;; total++) {
        FcChar32 character = 0;
        const int bytes = FcUtf8ToUcs4(next, &character, (int)strnlen((const char *)next, FC_UTF8_MAX_LEN) + 1);
        if (bytes <= 0)
            return sr_fail(set->error, SR_BAD_INPUT, lettering->where, "the text is not UTF-8");
        if (total > SR_MAX_LETTERS)
            return sr_fail(set->error, SR_BAD_INPUT, lettering->where,
                           "the text is longer than the limit of %d characters", SR_MAX_LETTERS);
        next += bytes;
        if (character && character != '\n') {
            if (character != '\r')
                line[length++] = character == '\t' ? ' ' : character;
            continue;
        }
        if (length && !set_line(set, line, length))
            return false;
        if (!character)
            return true;
        length = 0;
        set->pen.y -= lround(lettering->leading * SR_EM);
    }
}

/* ---- From glyphs to ink ---- */

/* In its place. It lasts until the face loads another. */
static FT_Outline *load_outline(const typesetter *set, glyph letter)
{
    if (FT_Load_Glyph(letter.face, letter.id, SR_GLYPH_FLAGS) || letter.face->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
        return sr_fail_null(set->error, SR_BAD_INPUT, set->lettering->where, "glyph %u of the font is damaged",
                            letter.id);
    FT_Outline_Translate(&letter.face->glyph->outline, letter.x, letter.y);
    return &letter.face->glyph->outline;
}

static bool measure(const typesetter *set, FT_BBox *all)
{
    *all = (FT_BBox){LONG_MAX, LONG_MAX, LONG_MIN, LONG_MIN};
    for (size_t i = 0; i < set->glyphs.count; i++) {
        FT_Outline *outline = load_outline(set, set->glyphs.items[i]);
        FT_BBox box;
        if (!outline)
            return false;
        if (outline->n_points == 0 || FT_Outline_Get_BBox(outline, &box))
            continue;
        *all = (FT_BBox){MIN(all->xMin, box.xMin), MIN(all->yMin, box.yMin), MAX(all->xMax, box.xMax),
                         MAX(all->yMax, box.yMax)};
    }
    return (all->xMin < all->xMax && all->yMin < all->yMax) ||
           sr_fail(set->error, SR_BAD_INPUT, set->lettering->where, "the text has no letter that can be seen");
}

/* Adds, so that letters that join leave no seam. */
static void add_spans(int y, int count, const FT_Span *spans, void *target)
{
    const sr_ink *ink = target;
    uint8_t *row = ink->coverage + (size_t)(ink->height - 1 - y) * (size_t)ink->width;
    for (int i = 0; i < count; i++)
        for (int x = spans[i].x; x < spans[i].x + spans[i].len; x++)
            row[x] = (uint8_t)MIN(row[x] + spans[i].coverage, 255);
}

static bool draw(const typesetter *set, sr_arena *arena, sr_ink *ink)
{
    FT_BBox box;
    if (!measure(set, &box))
        return false;
    const double across = (double)(box.xMax - box.xMin) / SR_EM, down = (double)(box.yMax - box.yMin) / SR_EM;
    const double most = MIN(MOST_EM, (SR_MAX_IMAGE_SIDE - 1) / MAX(across, down));
    const int asked = set->lettering->em;
    const int em = (int)MIN(asked ? asked : MAX(sqrt(INK_PIXELS / (across * down)), LEAST_EM), most);
    if (em < (asked ? 1 : LEAST_EM / 2) || across * down * em * em > SR_MAX_IMAGE_PIXELS)
        return sr_fail(set->error, SR_BAD_INPUT, set->lettering->where,
                       "the text is %.0f by %.0f times its size, which is too large; shorten it or its lines", across,
                       down);
    *ink = (sr_ink){(int)ceil(across * em), (int)ceil(down * em), em};
    ink->baseline = ink->height + (int)lround((double)box.yMin * em / SR_EM);
    ink->coverage = sr_arena_alloc(arena, (size_t)ink->width, (size_t)ink->height);
    const FT_Matrix to_pixels = {.xx = em * 64L, .yy = em * 64L}; /* 16.16 factors, to 26.6 pixels */
    FT_Raster_Params params = {
        .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP, .gray_spans = add_spans, .user = ink};
    for (size_t i = 0; i < set->glyphs.count; i++) {
        FT_Outline *outline = load_outline(set, set->glyphs.items[i]);
        FT_BBox own;
        if (!outline)
            return false;
        FT_Outline_Translate(outline, -box.xMin, -box.yMin);
        FT_Outline_Transform(outline, &to_pixels);
        /* The rasteriser's work grows with the box that it is given. */
        FT_Outline_Get_CBox(outline, &own);
        params.clip_box = (FT_BBox){MAX(own.xMin / 64, 0), MAX(own.yMin / 64, 0), MIN(own.xMax / 64 + 1, ink->width),
                                    MIN(own.yMax / 64 + 1, ink->height)};
        if (FT_Outline_Render(set->glyphs.items[i].face->glyph->library, outline, &params))
            return sr_fail(set->error, SR_BAD_INPUT, set->lettering->where, "a glyph of the font cannot be drawn");
    }
    return true;
}

bool sr_lettering_draw(const sr_lettering *lettering, sr_store *store, sr_arena *arena, sr_ink *ink, sr_error *error)
{
    typesetter set = {lettering, .scratch = sr_arena_new(), .buffer = hb_buffer_create(), .error = error};
    set.faces = sr_faces_open(lettering, store, set.scratch, error);
    const bool ok = set.faces && set_text(&set) && draw(&set, arena, ink);
    free(set.glyphs.items);
    hb_buffer_destroy(set.buffer);
    sr_arena_free(&set.scratch);
    return ok;
}
