#include "scene/tree_text.h"

#include "scene/keys.h"

typedef struct {
    sr_value amount, scale;
} push;

typedef struct {
    double from;
} timing;

typedef struct {
    int as;
    bool soft;
    const sr_image *texture;
} drawing;

typedef struct {
    int64_t count;
    double at;
} burst;

typedef struct {
    sr_value rate, life, position;
    const char *label;
    drawing draw;
    sr_chosen shape;
    sr_items forces, bursts;
    sr_scoped rules;
} emitter;

typedef struct {
    double duration;
    sr_scoped params;
    sr_items emitters;
} scene;

static const sr_key push_keys[] = {
    {"amount", SR_NUMBER, offsetof(push, amount), .when = SR_EACH_TICK, .preset = "0..1"},
    {"scale", SR_NUMBER, offsetof(push, scale), .when = SR_EACH_TICK, .preset = "2"},
    {0},
};
static const sr_kind drag = {"drag", "", push_keys, sizeof(push)}, wind = {"wind", "", push_keys, sizeof(push)},
                     point = {.name = "point"};
static const sr_kind *const kinds[] = {&drag, &wind, &point, NULL};
static const sr_key timing_keys[] = {{"from", SR_REAL, offsetof(timing, from), .preset = "-1"}, {0}};
static const char *const looks[] = {"glow", "disc", "sprite", NULL};
static const sr_key draw_keys[] = {
    {"as", SR_CHOICE, offsetof(drawing, as), .choices = looks, .preset = "sprite"},
    {"soft", SR_FLAG, offsetof(drawing, soft), .preset = "true"},
    {"texture", SR_IMAGE, .offset = offsetof(drawing, texture)},
    {0},
};
static const sr_key burst_keys[] = {
    {"count", SR_INTEGER, offsetof(burst, count), .required = true, .max = 1000},
    {"at", SR_REAL, .offset = offsetof(burst, at)},
    {0},
};
static const sr_key emitter_keys[] = {
    {"rate", SR_NUMBER, offsetof(emitter, rate), .when = SR_OVER_TIME},
    {"life", SR_NUMBER, offsetof(emitter, life), .when = SR_AT_BIRTH, .preset = "2"},
    {"position", SR_VECTOR, offsetof(emitter, position), .preset = "[0, 1, 0]", .pixel_preset = "[0, 540]"},
    {"label", SR_TEXT, offsetof(emitter, label), .preset = "none"},
    {"draw", SR_GROUP, offsetof(emitter, draw), .keys = draw_keys},
    {"shape", SR_KIND, offsetof(emitter, shape), .kinds = kinds, .preset = "point"},
    {"forces", SR_KINDS, offsetof(emitter, forces), .kinds = kinds, .keys = timing_keys, .item_size = sizeof(timing)},
    {"bursts", SR_ITEMS, offsetof(emitter, bursts), .keys = burst_keys, .item_size = sizeof(burst)},
    {"rules", SR_RAW, .offset = offsetof(emitter, rules)},
    {0},
};
static const sr_key scene_keys[] = {
    {"duration", SR_REAL, offsetof(scene, duration), .preset = "5"},
    {"params", SR_RAW, .offset = offsetof(scene, params)},
    {"emitters", SR_NAMED, offsetof(scene, emitters), .keys = emitter_keys, .item_size = sizeof(emitter)},
    {0},
};

static sr_arena *arena;
static sr_error error;
static sr_scope scope;
static scene loaded;

static void set_up(void)
{
    arena = sr_arena_new();
    scope = (sr_scope){.arena = arena, .store = sr_store_new(arena)};
}

static void tear_down(void)
{
    sr_arena_free(&arena);
}

TestSuite(bind, .init = set_up, .fini = tear_down);

static sr_node *tree(const char *text)
{
    error = (sr_error){0};
    sr_node *root = sr_yaml_read(arena, bytes_of(text), "a.yaml", &error);
    cr_assert(root, "%s", error.message);
    return root;
}

static bool load(const char *text)
{
    const sr_node *root = tree(text);
    loaded = (scene){0};
    return sr_scope_params(&scope, sr_node_get(root, "params"), NULL, (sr_scoped){0}, &error) &&
           sr_bind(scene_keys, &loaded, (sr_scoped){root, &scope}, NULL, "", &error);
}

/* The body is on line 4, from column 5. */
static const char *scene_of(const char *body)
{
    return sr_arena_printf(arena, "params: {n: 3, look: disc, all: [drag, wind]}\nemitters:\n  fire:\n    %s", body);
}

static const emitter *fire(const char *body)
{
    cr_assert(load(scene_of(body)), "%s", error.message);
    return loaded.emitters.items;
}

static const sr_chosen *force(const emitter *owner, size_t index)
{
    cr_assert_lt(index, owner->forces.count);
    return (const sr_chosen *)owner->forces.items + index;
}

static float amount(const sr_chosen *chosen)
{
    return sr_eval_at(&((const push *)chosen->settings)->amount, (sr_instant){1, 0, 12345}).x;
}

Test(bind, keys_that_are_left_out_take_their_presets)
{
    const emitter *bare = fire("");
    cr_expect(loaded.duration == 5 && bare->rate.width == 0 && sr_value_is(&bare->life, 2));
    cr_expect(bare->position.low[1] == 1 && bare->draw.as == 2 && bare->draw.soft && !bare->draw.texture);
    cr_expect(bare->shape.kind == &point && bare->forces.count == 0 && !bare->rules.node);
    cr_expect_str_eq(bare->label, "none");
    cr_expect_eq(bare->life.where.line, 3);
    cr_expect_str_eq(loaded.emitters.sources[0].node->key, "fire");

    const emitter *empty = fire("{draw: , shape: , forces: , bursts: }");
    cr_expect(empty->draw.as == 2 && empty->shape.kind == &point && !empty->forces.count && !empty->bursts.count);
    scope.pixels = true;
    cr_expect_eq(fire("")->position.low[1], 540);
}

Test(bind, a_lone_value_goes_to_the_first_key)
{
    cr_expect(sr_value_is(&fire("100")->rate, 100));
    cr_expect_eq(fire("draw: disc")->draw.as, 1);
    cr_expect_eq(amount(force(fire("forces: [drag: 0.25]"), 0)), 0.25f);
    cr_expect_eq(amount(force(fire("forces: {drag: {over_time: {0: 0, 2: 8}}}"), 0)), 4);
    cr_expect_eq(((const burst *)fire("bursts: n * 2")->bursts.items)->count, 6);
}

Test(bind, keys_and_words_match_in_any_case)
{
    const emitter *loud = fire("{RATE: 1, Draw: {AS: Disc, soft: OFF}, Shape: WIND}");
    cr_expect(loud->rate.width == 1 && loud->draw.as == 1 && !loud->draw.soft && loud->shape.kind == &wind);
}

Test(bind, common_keys_stand_inside_a_kind_or_beside_it)
{
    const emitter *timed = fire("forces: [{drag: {amount: 1, from: 0.1}}, {wind: 2, from: 3}, point]");
    const double expected[] = {0.1, 3, -1};
    for (size_t i = 0; i < SR_COUNT(expected); i++)
        cr_expect_eq(((const timing *)force(timed, i)->common)->from, expected[i]);
}

Test(bind, adding_a_force_changes_no_other_draw)
{
    const emitter *before = fire("forces: [drag, drag]"), *after = fire("forces: [wind, drag, point, drag]");
    cr_expect_eq(amount(force(before, 0)), amount(force(after, 1)));
    cr_expect_eq(amount(force(before, 1)), amount(force(after, 3)));
    cr_expect_neq(amount(force(before, 0)), amount(force(before, 1)));
}

Test(bind, a_dollar_name_stands_for_text_words_and_lists)
{
    const emitter *pasted = fire("{label: $look, draw: $look, forces: $all, rules: $all}");
    cr_expect_str_eq(pasted->label, "disc");
    cr_expect(pasted->draw.as == 1 && pasted->forces.count == 2 && pasted->rules.node->kind == SR_LIST);
    cr_expect_str_eq(fire("label: $5 off")->label, "$5 off");
    cr_assert(load("{params: {body: {rate: 1}}, emitters: {a: $body}}"));
    cr_expect_str_eq(loaded.emitters.sources[0].node->key, "a");
}

Test(bind, a_cue_sets_params_in_its_own_scope)
{
    cr_assert(load("params: {n: 7}"));
    sr_scope inner = {.arena = arena};
    const sr_node *params = tree("{n: 1, twice: n * 2}");
    cr_assert(sr_scope_params(&inner, params, NULL, (sr_scoped){tree("{n: n + 1}"), &scope}, &error));
    double number = 0;
    cr_assert(sr_bind_key(scene_keys, &number, (sr_scoped){tree("twice"), &inner}, NULL, NULL, &error));
    cr_expect_eq(number, 16);
    cr_expect_not(sr_scope_params(&inner, params, NULL, (sr_scoped){tree("{twise: 1}"), &scope}, &error));
    expect_refusal(&error, "a.yaml:1:2:", "unknown param \"twise\"; did you mean \"twice\"?");
}

Test(bind, knows_what_its_values_read)
{
    fire("{rate: t, forces: [drag: age]}");
    cr_expect_eq(sr_keys_read(scene_keys, &loaded), SR_READS(SR_IN_T) | SR_READS(SR_IN_AGE));
}

Test(bind, an_embedded_image_needs_no_file)
{
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0\x3a\x7e\x9b\x55"
                              "\0\0\0\nIDAT\x78\x9c\x63\xf8\x0f\0\1\1\1\0\xb1\x38\xf6\x14\0\0\0\0IEND\xae\x42\x60\x82";
    sr_node *root = tree("texture: absent.png");
    root->items[0]->embedded = (sr_bytes){(const uint8_t *)png, sizeof png - 1};
    drawing draw = {0};
    cr_assert(sr_bind(draw_keys, &draw, (sr_scoped){root, &scope}, NULL, "", &error), "%s", error.message);
    cr_expect(draw.texture->width == 1 && draw.texture->rgba[0] == 65535);
}

Test(bind, mistakes_are_placed_and_explained)
{
    static const char *const cases[][3] = {
        {"lfie: 1", "4:5:", "unknown key \"lfie\" in emitter \"fire\"; did you mean \"life\"?"},
        {"draw: {sfot: no}", "4:12:", "unknown key \"sfot\" in \"draw\" of emitter \"fire\"; did you mean \"soft\"?"},
        {"draw: {zzz: 1}", "4:12:", "expected one of: as, soft, texture"},
        {"draw: disk", "4:11:", "did you mean \"disc\"?"},
        {"draw: [disc]", "4:11:", "one word of: glow, disc, sprite"},
        {"forces: [darg: 1]",
         "4:14:", "unknown kind \"darg\" in \"forces\" of emitter \"fire\"; did you mean \"drag\"?"},
        {"forces: [drag: {amuont: 1}]", "4:21:", "did you mean \"amount\"?"},
        {"forces: [{drag: , scale: 1}]", "4:23:", "\"scale\" belongs inside \"drag\""},
        {"forces: [{from: 1}]", "4:14:", "needs one of these"},
        {"forces: [{drag: {from: 1}, from: 2}]", "4:32:", "given twice"},
        {"shape: {drag: 1, wind: 1}", "4:22:", "cannot be both"},
        {"shape: {point: 1}", "4:20:", "takes no value"},
        {"{rate: 1, Rate: 2}", "4:15:", "given twice"},
        {"life:", "4:5:", "has no value"},
        {"label: [a]", "4:12:", "takes text"},
        {"label: $lok", "4:12:", "did you mean \"look\"?"},
        {"bursts: [{at: 1}]", "4:14:", "needs the key \"count\""},
        {"bursts: 1.5", "4:13:", "whole number"},
        {"draw: {texture: absent.png}", "4:21:", "absent.png"},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_expect_not(load(scene_of(cases[i][0])), "%s", cases[i][0]);
        expect_refusal(&error, sr_arena_printf(arena, "a.yaml:%s", cases[i][1]), cases[i][2]);
    }
    static const char *const whole[][2] = {
        {"emiters: {}", "unknown key \"emiters\"; did you mean \"emitters\"?"},
        {"emitters: [a]", "gives each one a name"},
        {"params: {a: $b, b: $a}", "circle"},
        {"params: {my-tint: red}", "cannot name a param"},
        {"params: [a]", "a map of names"},
    };
    for (size_t i = 0; i < SR_COUNT(whole); i++) {
        cr_expect_not(load(whole[i][0]));
        expect_refusal(&error, "a.yaml:1:", whole[i][1]);
    }
}
