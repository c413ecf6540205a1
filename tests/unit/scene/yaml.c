#include "scene/tree_text.h"

#include "base/hash.h"
#include "scene/edit.h"

#include <stdio.h>
#include <stdlib.h>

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

TestSuite(yaml, .init = set_up, .fini = tear_down);
TestSuite(edit, .init = set_up, .fini = tear_down);

static sr_node *read_bytes(sr_bytes bytes)
{
    error = (sr_error){0};
    return sr_yaml_read(arena, bytes, "dir/a.yaml", &error);
}

static sr_node *read_good(const char *text)
{
    sr_node *root = read_bytes(bytes_of(text));
    cr_assert(root, "%s", error.message);
    return root;
}

/* With an `after`, each piece has its number in the middle. */
static const char *repeated(const char *start, const char *before, const char *after, int count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    cr_assert(stream);
    fputs(start, stream);
    for (int i = 0; i < count; i++)
        after ? fprintf(stream, "%s%d%s", before, i, after) : fputs(before, stream);
    fclose(stream);
    sr_arena_adopt(arena, text, free);
    return text;
}

Test(yaml, reads_what_the_specification_says)
{
    static const char *const cases[][2] = {
        {"a: 1..2\nb:\n  - x\n  - {y: 'z, #'}\nc:\n", "{a: 1..2, b: [x, {y: z, #}], c: }"},
        {"{\"a\":1,\n\t\"b\":[true,null,\"null\"]}", "{a: 1, b: [true, , null]}"},
        {"\xef\xbb\xbf---\r\na:\t!!str 1\r\n...\r\n", "{a: 1}"},
        {"a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x, r: 4}", "{a: {p: 1, q: 2}, b: {q: 3, p: 1, r: 4}}"},
        {"<<: [{p: 1}, {p: 2, q: 2}]\n'<<': 3", "{p: 1, q: 2, <<: 3}"},
        {"a: &x 1\nb: &x 2\nc: *x", "{a: 1, b: 2, c: 2}"},
        {"a: #add a glow\n  b: red #f00\n#fff\nc: [1, # one\n  2]", "{a: {b: red}, c: [1, 2]}"},
        {"a: max(t, 1)\nb: [sin(t), cos(t), sad(, 16:9]", "{a: max(t, 1), b: [sin(t), cos(t), sad(, 16:9]}"},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++)
        cr_expect_str_eq(tree_text(arena, read_good(cases[i][0])), cases[i][1]);
}

Test(yaml, nodes_know_their_place_and_their_folder)
{
    const sr_node *node = sr_node_get(sr_node_get(read_good("# é\ndraw:\n  Texture:  a.png\n"), "draw"), "texture");
    cr_expect(node->key_where.line == 3 && node->key_where.column == 3);
    cr_expect(node->where.line == 3 && node->where.column == 13);
    cr_expect_str_eq(sr_node_path(arena, node), "dir/a.png");
}

Test(yaml, each_trap_is_reported_with_its_place_and_its_fix)
{
    static const char *const cases[][3] = {
        {"name: é€😀\ncolor: #f00\nb: 1", "2:8:", "quote this: \"#f00\""},
        {"\xef\xbb\xbfname: é\r\ncolor: #ff8800\r\n", "2:8:", "quote this: \"#ff8800\""},
        {"c: [\n  red,\n  #f00,\n  blue]", "3:3:", "quote this: \"#f00\""},
        {"c: {color: #f00}\nb: 1", "1:12:", "quote this: \"#f00\""},
        {"c:\n  - #f00\n  - red", "2:5:", "quote this: \"#f00\""},
        {"c: mix(red, #f00, t)", "1:4:", "quote this: \"mix(red, #f00, t)\""},
        {"p: [max(t, 1), 0]", "1:5:", "quote this: \"max(t, 1)\""},
        {"p: {x: mix(1, 2, rand(\"a\")) * 2}", "1:8:", "quote this: 'mix(1, 2, rand(\"a\")) * 2'"},
        {"p: {x:1}", "1:5:", "write x: 1"},
        {"a: 1\nrate:100\nb: 2", "2:1:", "write rate: 100"},
        {"a:\n  rate:100", "2:3:", "write rate: 100"},
        {"a: 1\nb:\u00a02\nc: 3", "2:3:", "no-break space"},
        {"a:\n\u00a0\u00a0b: 2", "2:1:", "no-break space"},
        {"```yaml\na: 1\n```", "1:1:", "Markdown"},
        {"a:\n\trate: 1", "2:1:", "indent with spaces"},
        {"a: t > 1 ? 2 : 3", "1:4:", "quote this: \"t > 1 ? 2 : 3\""},
        {"a: [t > 1 ? 2 : 3, 0]", "1:5:", "quote this: \"t > 1 ? 2 : 3\""},
        {"a: [1, 2] * 2", "1:4:", "quote this: \"[1, 2] * 2\""},
        {"a: %04d.png", "1:4:", "quote this: \"%04d.png\""},
        {"a: *.png", "1:4:", "quote this: \"*.png\""},
        {"a: !calm", "1:4:", "quote this: \"!calm\""},
        {"%TAG ! x\n---\na: 1", "1:1:", "remove this line"},
        {"a: \"C:\\pictures\"", "1:7:", "single quotes"},
        {"a: \"\\ud83d\\ude00\"", "1:7:", "surrogate"},
        {"a: \"x\\0y\"", "1:4:", "NUL"},
        {"a: 1\nb: caf\xe9 x", "2:", "save it as UTF-8"},
        {"a: \"open\nb: 1", "1:4:", "never closed"},
        {"a: [1, 2\nb: 1", "2:", "the [ on line 1 is never closed"},
        {"a: 1\nb: 2\na: 3", "3:1:", "given twice, first on line 1"},
        {"a: 1\n---\nb: 2", "2:1:", "second YAML document"},
        {"a: &x [*x]", "1:8:", "inside the value"},
        {"a: *x", "1:4:", "no &x"},
        {"a: {<<: 3}", "1:9:", "merges a map"},
        {"[a]: 1", "1:1:", "name of a key"},
        {"# only this\n", " ", "nothing here"},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_expect_null(read_bytes(bytes_of(cases[i][0])), "%s", cases[i][0]);
        expect_refusal(&error, sr_arena_printf(arena, "dir/a.yaml:%s", cases[i][1]), cases[i][2]);
    }
}

Test(yaml, utf16_reads_and_is_checked_like_utf8)
{
    static const uint16_t good[] = u"\ufeffa: 😀\n", bad[] = u"\ufeffa: 😀\nb: #f00\n";
    const sr_node *root = read_bytes((sr_bytes){(const uint8_t *)good, sizeof good - 2});
    cr_expect_str_eq(tree_text(arena, root), "{a: 😀}");
    cr_expect_null(read_bytes((sr_bytes){(const uint8_t *)bad, sizeof bad - 2}));
    expect_refusal(&error, "dir/a.yaml:2:4:", "\"#f00\"");
}

Test(yaml, input_past_a_limit_is_refused)
{
    const char *bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
    for (int i = 1; i < 12; i++)
        bomb = sr_arena_printf(arena, "%sa%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", bomb, i, i, i - 1, i - 1, i - 1, i - 1);
    const char *long_text = repeated(repeated("- &a ", "xxxxxxxxxx", NULL, 100000), "\n- *a", NULL, 100);
    const char *const cases[][2] = {
        {repeated("", "[", NULL, 40000), "nested deeper"},
        {repeated("", "- &a", " x\n", SR_MAX_SCENE_ANCHORS + 1), "anchors"},
        {bomb, "values, with aliases expanded"},
        {long_text, "MiB of text"},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_expect_null(read_bytes(bytes_of(cases[i][0])));
        expect_refusal(&error, "dir/a.yaml:", cases[i][1]);
    }
}

Test(yaml, a_large_map_keeps_its_order)
{
    const sr_node *root = read_good(repeated("", "key", ": 1\n", 20000));
    cr_assert_eq(root->count, 20000);
    cr_expect_str_eq(root->items[12345]->key, "key12345");
}

Test(yaml, a_damaged_file_gives_a_tree_or_an_error)
{
    static const char scene[] = "params: {tint: \"#f00\"} # é\nemitters:\n  a: &a\n    at: ['max(t, 1)', 0]\n"
                                "    text: |\n      two\n  b: {<<: *a, forces: [drag: 1]}\n";
    static const char signs[] = "#[]{}(),:?&*!|>'\"%-\t\r\n \\\xff";
    for (size_t length = 0; length < sizeof scene; length++)
        cr_assert(!read_bytes((sr_bytes){(const uint8_t *)scene, length}) == (error.status == SR_BAD_INPUT));
    for (uint32_t round = 0; round < 2000; round++) {
        char *text = sr_arena_copy(arena, scene, sizeof scene);
        for (uint32_t i = 0; i < 3; i++)
            text[sr_hash(round, i) % (sizeof scene - 1)] = signs[sr_hash(round, i + 3) % sizeof signs];
        cr_assert(!read_bytes(bytes_of(text)) == (error.status == SR_BAD_INPUT), "%s", text);
    }
}

static const char EDITED[] = "{params: {tint: red}, emitters: {fire: {Rate: 1, draw: disc, shape: , "
                             "alpha: {0.8: 1}, forces: [{drag: 1}]}}}";

Test(edit, changes_what_the_key_names)
{
    static const char *const cases[][2] = {
        {"tint=#0ff", "{params: {tint: #0ff}, "},
        {"tint = t > 1 ? max(2, t) : 3", "{tint: t > 1 ? max(2, t) : 3}"},
        {"tint=[0, 1, 'a=b']", "{tint: [0, 1, a=b]}"},
        {"params.gust=2", "{tint: red, gust: 2}"},
        {"fps=24", "}}, fps: 24}"},
        {"post.bloom.size=2", "post: {bloom: {size: 2}}"},
        {"emitters.fire.rate=500", "{Rate: 500, draw"},
        {"emitters.fire.shape.disc=2", "shape: {disc: 2}, alpha"},
        {"emitters.fire.alpha.0.8=0", "alpha: {0.8: 0}"},
        {"emitters.fire.forces.0.drag=3", "forces: [{drag: 3}]"},
        {"emitters.fire.forces.1={wind: 2}", "forces: [{drag: 1}, {wind: 2}]"},
        {"emitters.fire.bursts.0.count=9", "bursts: [{count: 9}]"},
        {"emitters.smoke={rate: 2}", "smoke: {rate: 2}"},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        sr_node *root = read_good(EDITED);
        cr_assert(sr_tree_set(arena, root, cases[i][0], NULL, &error), "%s", error.message);
        cr_expect(strstr(tree_text(arena, root), cases[i][1]), "%s", tree_text(arena, root));
    }
}

Test(edit, refuses_what_it_cannot_follow)
{
    static const char *const cases[][3] = {
        {"tint", "--set tint: ", "KEY=VALUE"},
        {"a..b=1", "--set a..b: ", "path"},
        {"emitters.fier.rate=1", "--set emitters.fier.rate: ", "did you mean \"fire\"?"},
        {"lights.key.color=red", "--set lights.key.color: ", "no \"key\" in \"lights\""},
        {"emitters.fire.draw.blend=add", "--set emitters.fire.draw.blend: ", "emitters.fire.draw={blend: ...}"},
        {"emitters.fire.forces.5.drag=1", "--set emitters.fire.forces.5.drag: ", "a list of 1"},
        {"emitters.fire.forces.drag=1", "--set emitters.fire.forces.drag: ", "number from 0"},
        {"tint=\"C:\\qart\"", "--set tint: ", "quote"},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_expect_not(sr_tree_set(arena, read_good(EDITED), cases[i][0], NULL, &error));
        expect_refusal(&error, cases[i][1], cases[i][2]);
    }
}

Test(edit, leaves_other_uses_of_an_anchor_alone_and_takes_paths_from_the_working_folder)
{
    sr_node *root = read_good("{a: &x {image: a.png}, b: *x}");
    cr_assert(sr_tree_set(arena, root, "a.image=b.png", NULL, &error));
    cr_expect_str_eq(sr_node_path(arena, sr_node_get(sr_node_get(root, "a"), "image")), "b.png");
    cr_expect_str_eq(sr_node_path(arena, sr_node_get(sr_node_get(root, "b"), "image")), "dir/a.png");
}
