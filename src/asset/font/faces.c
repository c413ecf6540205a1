#include "asset/font/faces.h"

#include "base/confine.h"
#include "base/file.h"
#include "base/text.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Named, so that most machines agree on it. */
static const char default_font[] = "DejaVu Sans,sans\\-serif:bold";

struct sr_faces {
    const sr_lettering *lettering;
    sr_store *store;
    FT_Library library;
    SR_ARRAY(hb_font_t *) fonts;
    FcConfig *config;     /* loaded only once a font is asked for by name */
    FcFontSet *installed; /* the likest to that name first */
};

static void release(void *object)
{
    sr_faces *faces = object;
    for (size_t i = 0; i < faces->fonts.count; i++)
        hb_font_destroy(faces->fonts.items[i]);
    free(faces->fonts.items);
    FT_Done_FreeType(faces->library);
    if (faces->installed)
        FcFontSetDestroy(faces->installed);
    if (faces->config)
        FcConfigDestroy(faces->config);
}

/* ---- Files ---- */

static const void *keep_bytes(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    (void)path, (void)where, (void)error;
    return sr_arena_copy(arena, &bytes, sizeof bytes);
}

static bool open_file(sr_faces *faces, const char *path, int index, sr_where where, sr_error *error)
{
    const sr_bytes *bytes = sr_store_load(faces->store, keep_bytes, path, where, error);
    FT_Face face = NULL;
    if (!bytes)
        return false;
    if (FT_New_Memory_Face(faces->library, bytes->data, (FT_Long)bytes->size, index, &face))
        return sr_fail(error, SR_BAD_INPUT, where, "\"%s\" is damaged or is not a font", path);
    const bool usable = FT_IS_SCALABLE(face) && !FT_Set_Char_Size(face, 0, SR_EM, 72, 72);
    if (usable) {
        hb_font_t *font = hb_ft_font_create_referenced(face);
        hb_ft_font_set_load_flags(font, SR_GLYPH_FLAGS);
        SR_PUSH(faces->fonts, font);
    }
    FT_Done_Face(face);
    return usable || sr_fail(error, SR_BAD_INPUT, where, "the font \"%s\" has only bitmaps, and no outlines", path);
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

static bool names_file(const char *name)
{
    return strchr(name, '/') || sr_path_has_extension(name, ".ttf .otf .ttc .otc .woff .woff2 .pfb");
}

/* ---- Installed fonts ---- */

static const char *property(const FcPattern *font, const char *name, int rank)
{
    FcChar8 *text = NULL;
    return FcPatternGetString(font, name, rank, &text) == FcResultMatch ? (const char *)text : NULL;
}

static bool has_outlines(const FcPattern *font)
{
    FcBool outlines = FcFalse;
    return FcPatternGetBool(font, FC_OUTLINE, 0, &outlines) == FcResultMatch && outlines && property(font, FC_FILE, 0);
}

static bool open_installed(sr_faces *faces, const FcPattern *font, sr_where where, sr_error *error)
{
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    sr_confinement_lift(true);
    const bool opened = open_file(faces, property(font, FC_FILE, 0), index, where, error);
    sr_confinement_lift(false);
    return opened;
}

/* The first font that bears the suggestion's name in that property. With no property, any will do. */
static const FcPattern *first_named(const FcFontSet *fonts, const char *which, sr_suggestion *suggestion)
{
    for (int i = 0; fonts && i < fonts->nfont; i++) {
        if (!has_outlines(fonts->fonts[i]))
            continue;
        if (!which)
            return fonts->fonts[i];
        const char *name = NULL;
        for (int rank = 0; (name = property(fonts->fonts[i], which, rank)); rank++) {
            if (strcasecmp(name, suggestion->typed) == 0)
                return fonts->fonts[i];
            sr_suggest(suggestion, name);
        }
    }
    return NULL;
}

static FcFontSet *rank_installed(sr_faces *faces, const FcPattern *wanted)
{
    if (!faces->config)
        faces->config = FcInitLoadConfigAndFonts();
    FcPattern *pattern = FcPatternDuplicate(wanted);
    FcResult result = FcResultMatch;
    FcPatternAddString(pattern, FC_LANG, (const FcChar8 *)"en"); /* or the user's locale would have a say */
    FcConfigSubstitute(faces->config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcFontSet *ranked = FcFontSort(faces->config, pattern, FcFalse, NULL, &result);
    FcPatternDestroy(pattern);
    return ranked;
}

/* Fontconfig answers any name with some font, so the answer has to be checked against the question. */
static bool open_named(sr_faces *faces, const char *name, sr_where where, sr_error *error)
{
    static const char *const generic[] = {"sans", "sans serif", "serif", "mono", "monospace", NULL};
    FcPattern *wanted = FcNameParse((const FcChar8 *)name);
    if (!wanted)
        return sr_fail(error, SR_BAD_INPUT, where, "\"%s\" is not a font's name, such as \"DejaVu Serif:bold\"", name);
    FcFontSet *ranked = rank_installed(faces, wanted);
    sr_suggestion family = {.typed = property(wanted, FC_FAMILY, 0)}, whole = {.typed = name};
    const bool any = name == default_font || !family.typed || is_among(family.typed, generic);
    const FcPattern *font = first_named(ranked, FC_POSTSCRIPT_NAME, &whole);
    font = font ? font : first_named(ranked, any ? NULL : FC_FAMILY, &family);
    font = font ? font : first_named(ranked, FC_FULLNAME, &whole);
    const bool ok = font  ? open_installed(faces, font, where, error)
                    : any ? sr_fail(error, SR_BAD_INPUT, where, "no fonts are installed; give \"font\" a font file")
                          : sr_fail(error, SR_BAD_INPUT, where, "the font \"%s\" is not installed%s", name,
                                    family.best  ? sr_suggestion_hint(&family)
                                    : whole.best ? sr_suggestion_hint(&whole)
                                                 : "; fc-list shows those that are, or name a font file");
    FcPatternDestroy(wanted);
    if (!faces->installed)
        faces->installed = ranked;
    else if (ranked)
        FcFontSetDestroy(ranked);
    return ok;
}

sr_faces *sr_faces_open(const sr_lettering *lettering, sr_store *store, sr_arena *arena, sr_error *error)
{
    sr_faces *faces = sr_arena_copy(arena, &(sr_faces){lettering, store}, sizeof *faces);
    sr_arena_adopt(arena, faces, release);
    bool ok = !FT_Init_FreeType(&faces->library) || sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "FreeType failed");
    if (lettering->font_count == 0)
        ok = ok && open_named(faces, default_font, lettering->where, error);
    for (size_t i = 0; ok && i < lettering->font_count; i++) {
        const sr_font_choice *choice = &lettering->fonts[i];
        ok = names_file(choice->name) ? open_file(faces, choice->path, 0, choice->where, error)
                                      : open_named(faces, choice->name, choice->where, error);
    }
    return ok ? faces : NULL;
}

hb_font_t *sr_faces_find(sr_faces *faces, uint32_t character, sr_error *error)
{
    const sr_where where = faces->lettering->where;
    hb_codepoint_t glyph = 0;
    for (size_t i = 0; i < faces->fonts.count; i++)
        if (hb_font_get_nominal_glyph(faces->fonts.items[i], character, &glyph))
            return faces->fonts.items[i];
    for (int i = 0; faces->installed && i < faces->installed->nfont; i++) {
        const FcPattern *font = faces->installed->fonts[i];
        FcCharSet *has = NULL;
        if (has_outlines(font) && FcPatternGetCharSet(font, FC_CHARSET, 0, &has) == FcResultMatch &&
            FcCharSetHasChar(has, character))
            return open_installed(faces, font, where, error) ? faces->fonts.items[faces->fonts.count - 1] : NULL;
    }
    FcChar8 spelled[FC_UTF8_MAX_LEN + 1] = {0};
    FcUcs4ToUtf8(character < ' ' ? '?' : character, spelled);
    return sr_fail_null(
        error, SR_BAD_INPUT, where, "%s has an outline for \"%s\" (U+%04X); add one that does to \"font\"",
        faces->installed ? "no installed font" : "no font that is given", (const char *)spelled, character);
}
