#include "import/import.h"
#include "scene/tree_text.h"

#include <glob.h>

#define LIVES "<maxParticles value='100'/><particleLifeSpan value='2'/>"
#define Y_UP "<yCoordFlipped value='1'/>"

static sr_arena *arena;
static sr_error error;

static void set_up(void)
{
    arena = sr_arena_new();
}

static void tear_down(void)
{
    sr_arena_free(&arena);
}

TestSuite(pex, .init = set_up, .fini = tear_down);

/* Beside the project's meson.build, which stands in for a texture: the importer opens none. */
static const char FILE_NAME[] = SR_SOURCE_ROOT "/a.pex";

static sr_node *import_bytes(sr_bytes bytes, const char *texture)
{
    static const char *const shapes[] = {"glow", "disc", NULL};
    error = (sr_error){0};
    return sr_import(arena, bytes, FILE_NAME, &(sr_import_options){texture, shapes}, &error);
}

/* The body starts on line 2. */
static sr_node *import(const char *body, const char *texture)
{
    return import_bytes(bytes_of(sr_arena_printf(arena, "<particleEmitterConfig>\n%s</particleEmitterConfig>", body)),
                        texture);
}

static const sr_node *emitter_key(const sr_node *root, const char *key)
{
    cr_assert(root, "%s", error.message);
    return sr_node_get(sr_node_get(sr_node_get(root, "emitters"), "particles"), key);
}

/* Each case is a body, a key of the emitter and its value, or NULL if it is left out. */
static void expect_keys(const char *const (*cases)[3], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const sr_node *node = emitter_key(import(cases[i][0], "dot.png"), cases[i][1]);
        cr_expect_str_eq(node ? tree_text(arena, node) : "left out", cases[i][2] ? cases[i][2] : "left out");
    }
}

Test(pex, a_whole_effect_becomes_a_tidy_scene)
{
    const sr_node *root = import(Y_UP LIVES "<sourcePosition x='160' y='200'/><sourcePositionVariance x='7' y='-3'/>"
                                            "<speed value='90.00'/><speedVariance value='-30'/><angle value='80'/>"
                                            "<gravity x='0' y='-9.5'/><startParticleSize value='64'/>"
                                            "<FinishParticleSizeVariance value='2'/><absolutePosition value='YES'/>"
                                            "<startColor red='1' green='0.600000024' blue='0' alpha='1'/>"
                                            "<startColorVariance red='0.25' green='0' blue='0' alpha='0'/>"
                                            "<blendFuncSource value='1'/><blendFuncDestination value='771'/>",
                                 "dot.png");
    cr_assert(root, "%s", error.message);
    cr_expect_str_eq(
        tree_text(arena, root),
        "{duration: auto, color_space: display, units: pixels, post: {dither: false}, emitters: {particles: {rate: 50, "
        "life: 2, shape: {box: {size: [14, 6, 0]}}, heading: 80, speed: 60..120, "
        "forces: [{gravity: [0, -9.5]}], size: {over_life: [64, -2..2]}, "
        "color: {over_life: [[0.75..1.25, 0.6, 0], [0, 0, 0]]}, alpha: {over_life: [1, 0]}, "
        "draw: {as: sprite, texture: dot.png, aspect: 1, blend: [one, one_minus_src_alpha], "
        "premultiply: both}}}}");
}

Test(pex, births_follow_the_count_and_the_lifespan)
{
#define VARIED LIVES "<particleLifespanVariance value='3'/>"
#define INSTANT "<maxParticles value='75.9'/><particleLifespanVariance value='1'/>"
    static const char *const cases[][3] = {
        {LIVES, "max_alive", NULL},
        {LIVES "<duration value='-1'/>", "stop", NULL},
        {LIVES "<duration value='0.5'/>", "stop", "0.5"},
        {VARIED, "max_alive", "100"},
        {VARIED, "life", "-1..5"},
        {VARIED "<duration value='1'/>", "max_alive", NULL},
        {INSTANT, "min_alive", "75"},
        {INSTANT, "rate", NULL},
        {INSTANT "<duration value='0'/>", "stop", "0.016"},
    };
    expect_keys(cases, SR_COUNT(cases));
}

Test(pex, a_file_with_y_down_is_mirrored)
{
#define TURNING                                                                                         \
    LIVES "<speed value='1'/><angle value='270'/><angleVariance value='10'/><gravity x='3' y='4'/>"     \
          "<radialAcceleration value='5'/><tangentialAcceleration value='6'/><rotationEnd value='90'/>" \
          "<startParticleSize value='1'/><startParticleSizeVariance value='2'/>"
    static const char *const cases[][3] = {
        {TURNING, "heading", "80..100"},
        {TURNING, "forces", "[{gravity: [3, -4]}, {radial: 5}, {tangential: -6}]"},
        {TURNING, "angle", "{over_life: [0, -90]}"},
        {TURNING, "size", "{over_life: [max(0.1, mix(-1, 3, rand(\"start_size\"))), 0.1]}"},
        {TURNING, "draw", "{as: sprite, texture: dot.png, blend: [src_alpha, one], premultiply: texture}"},
        {Y_UP TURNING, "heading", "260..280"},
        {Y_UP TURNING, "forces", "[{gravity: [3, 4]}, {radial: 5}, {tangential: 6}]"},
        {Y_UP TURNING, "angle", "{over_life: [0, 90]}"},
        {Y_UP TURNING, "size", "{over_life: [max(0, mix(-1, 3, rand(\"start_size\"))), 0]}"},
    };
    expect_keys(cases, SR_COUNT(cases));
}

Test(pex, radius_mode_is_an_offset_and_nothing_else_moves)
{
#define ORBIT                                                                                          \
    LIVES "<emitterType value='1'/><maxRadius value='100'/><minRadius value='20'/><angle value='30'/>" \
          "<rotatePerSecond value='90'/><speed value='5'/><gravity x='1' y='1'/><sourcePositionVariance x='1'/>"
    static const char *const cases[][3] = {
        {Y_UP ORBIT, "offset",
         "[-cos(radians(30 + age * 90)) * mix(100, 20, age / life), "
         "-sin(radians(30 + age * 90)) * mix(100, 20, age / life)]"},
        {ORBIT "<angleVariance value='5'/>", "offset",
         "[-cos(radians(mix(325, 335, rand(\"angle\")) + age * -90)) * mix(100, 20, age / life), "
         "-sin(radians(mix(325, 335, rand(\"angle\")) + age * -90)) * mix(100, 20, age / life)]"},
        {ORBIT, "speed", "0"},
        {ORBIT, "forces", NULL},
        {ORBIT, "shape", NULL},
    };
    expect_keys(cases, SR_COUNT(cases));
}

Test(pex, names_match_in_any_case_and_factors_may_be_words)
{
    const sr_node *root = import(LIVES "<BLENDFUNCSOURCE Value='ONE_MINUS_SOURCE_ALPHA'/>"
                                       "<blendFuncDestination value='GL_DST_COLOR'/>",
                                 "Disc");
    cr_expect_str_eq(tree_text(arena, emitter_key(root, "draw")),
                     "{as: disc, blend: [one_minus_src_alpha, dst_color], premultiply: texture}");
}

Test(pex, nodes_point_at_their_elements)
{
    cr_expect_eq(emitter_key(import(LIVES "\n\n<speed value='1'/>", "glow"), "speed")->where.line, 4);
}

static const sr_node *texture_of(const char *element, const char *option)
{
    return sr_node_get(emitter_key(import(sr_arena_printf(arena, LIVES "%s", element), option), "draw"), "texture");
}

Test(pex, the_texture_is_the_option_or_the_data_or_the_file)
{
    /* printf picture | gzip -n | base64, and the same without gzip */
    static const char *const embedded[] = {
        "<texture name='absent.png' data='H4sIAAAAAAAAAyvITC4p\n  LUoFAIlP2xYHAAAA'/>",
        "<texture data='cGljdHVyZQ=='/>"};
    for (size_t i = 0; i < SR_COUNT(embedded); i++) {
        const sr_bytes bytes = texture_of(embedded[i], NULL)->embedded;
        cr_expect(bytes.size == 7 && memcmp(bytes.data, "picture", 7) == 0);
    }
    const sr_node *given = texture_of("<texture data='damaged'/>", "mine.png");
    cr_expect_null(given->embedded.data);
    cr_expect_str_eq(sr_node_path(arena, given), "mine.png");
    cr_expect_str_eq(sr_node_path(arena, texture_of("<texture name='C:\\art\\meson.build' data=''/>", NULL)),
                     SR_SOURCE_ROOT "/meson.build");
    cr_expect_str_eq(texture_of("<texture name='tests\\meson.build'/>", NULL)->text, "tests/meson.build");
}

Test(pex, mistakes_are_placed_and_explained)
{
    static const char *const cases[][3] = {
        {LIVES, ":1:1:", "<texture> is missing or names no image; use --texture FILE, or --texture glow"},
        {LIVES "\n<texture name='absent.png'/>", ":3:1:", "absent.png\", which is not there"},
        {LIVES "\n<texture data='not base64!'/>", ":3:1:", "not base64"},
        {LIVES "\n<texture data='H4sIAAAAAAAAAyvITC4p'/>", ":3:1:", "damaged or cut short; use --texture"},
        {"<speed value='1,5'/>", ":2:1:", "<speed> has value=\"1,5\"; expected a number"},
        {"<speed value='nan'/>", ":2:1:", "expected a number"},
        {"<speed value='1e999'/>", ":2:1:", "beyond the limit"},
        {"<speed>5</speed>", ":2:1:", "<speed value=\"0\"/>"},
        {"<speed value='1'/>\n<speed value='2'/>", ":3:1:", "twice"},
        {"<speed value=1/>", ":2:14:", "bad XML"},
        {"", ":1:1:", "maxParticles"},
        {"<maxParticles value='5'/>", ":1:1:", "no time to live"},
        {LIVES "\n<emitterType value='2'/>", ":3:1:", "0 (gravity) or 1 (radius)"},
        {LIVES "<texture data='AAAA'/>\n<blendFuncSource value='7'/>", ":3:1:", "blendFuncSource is 7"},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_expect_null(import(cases[i][0], NULL), "%s", cases[i][0]);
        expect_refusal(&error, sr_arena_printf(arena, "%s%s", FILE_NAME, cases[i][1]), cases[i][2]);
    }
}

Test(pex, the_content_tells_the_format)
{
    static const uint16_t wide[] = u"\ufeff<particleEmitterConfig>" LIVES "</particleEmitterConfig>";
    cr_expect(emitter_key(import_bytes((sr_bytes){(const uint8_t *)wide, sizeof wide - 2}, "glow"), "rate"));
    cr_expect_str_eq(tree_text(arena, import_bytes(bytes_of("<<: {fps: 24}"), NULL)), "{fps: 24}");
    cr_expect_null(import_bytes(bytes_of("<svg/>"), NULL));
    expect_refusal(&error, FILE_NAME, "holds a <svg>");
    cr_expect_null(import_bytes(bytes_of("Dear reader"), NULL));
    expect_refusal(&error, FILE_NAME, "nor a scene");
}

Test(pex, a_file_cut_short_anywhere_is_refused)
{
    static const char whole[] = "\xef\xbb\xbf<?xml version='1.0'?>\r\n<particleEmitterConfig>" LIVES
                                "<texture data='cGljdHVyZQ=='></texture></particleEmitterConfig>";
    for (size_t length = 0; length < sizeof whole - 1; length++) {
        cr_assert_null(import_bytes((sr_bytes){(const uint8_t *)whole, length}, NULL));
        cr_assert_eq(error.status, SR_BAD_INPUT);
    }
    cr_expect(import_bytes(bytes_of(whole), NULL));
}

Test(pex, every_file_of_the_corpus_imports)
{
    glob_t files;
    if (glob(SR_SOURCE_ROOT "/../shared/corpus/pex/*/*.pex", 0, NULL, &files) != 0)
        cr_skip_test("the corpus is absent");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        sr_bytes bytes;
        cr_assert(sr_file_read(arena, files.gl_pathv[i], SR_MAX_SCENE_BYTES, SR_NOWHERE, &bytes, &error));
        cr_expect(emitter_key(sr_import(arena, bytes, files.gl_pathv[i], &(sr_import_options){0}, &error), "life"));
    }
    globfree(&files);
}
