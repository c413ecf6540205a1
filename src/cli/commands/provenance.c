#include "cli/commands/provenance.h"

#include "cli/commands/scene_hash.h"
#include "cli/node_json.h"
#include "scene/yaml.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char *as_json(sr_arena *arena, const sr_node *node)
{
    return sr_json_dump(arena, sr_node_json(node), SR_JSON_ONE_LINE);
}

/* A param that names a file may have gone unused, so its look counts too. "AC/DC" and "1 / x.y" have no such look. */
static bool is_path(sr_arena *arena, const sr_node *scalar, const char *name)
{
    const char *text = scalar->text, *extension = sr_path_extension(name);
    const size_t letters = strlen(extension) - (*extension == '.');
    bool has_extension = letters >= 2 && letters <= 5 && name[0] != ' ' && strspn(extension, ".0123456789") <= letters;
    for (size_t i = 1; i <= letters; i++)
        has_extension = has_extension && isalnum((unsigned char)extension[i]);
    struct stat file;
    return has_extension || (*name && text[strspn(text, ".~")] == '/') ||
           (stat(sr_node_path(arena, scalar), &file) == 0 && S_ISREG(file.st_mode));
}

static void drop_folders(sr_arena *arena, sr_node *node)
{
    for (size_t i = 0; i < node->count; i++)
        drop_folders(arena, node->items[i]);
    const char *name = node->text;
    for (const char *slash = name; (slash = strpbrk(slash, "/\\")); slash++)
        name = slash + 1;
    if (name != node->text && is_path(arena, node, name)) {
        node->text = name;
        node->verbatim = NULL;
    }
}

static const sr_node *without_folders(sr_arena *arena, const sr_node *node)
{
    sr_node *copy = sr_node_copy(arena, node);
    drop_folders(arena, copy);
    return copy;
}

/* As typed, so that a range stays short, unless a value may hold a folder. */
static const char *describe_axis(sr_arena *arena, const char *typed, const char *key, sr_texts values)
{
    if (!strpbrk(typed, "/\\"))
        return typed;
    const char *text = key;
    for (size_t i = 0; i < values.count; i++) {
        const sr_node *node = sr_yaml_value(arena, values.items[i], SR_NOWHERE, &(sr_error){0});
        node = without_folders(arena, node ? node : sr_node_scalar(arena, values.items[i], SR_NOWHERE));
        text = sr_arena_printf(arena, "%s%c%s", text, i ? ',' : '=',
                               node->kind == SR_SCALAR ? node->text : as_json(arena, node));
    }
    return text;
}

const char *sr_provenance_varied(sr_arena *arena, sr_texts varies, const sr_variants *variants)
{
    const char *varied = NULL;
    for (size_t i = 0; i < varies.count; i++)
        varied =
            sr_arena_printf(arena, "%s%s%s", i ? varied : "", i ? "; " : "",
                            describe_axis(arena, varies.items[i], variants->axes[i].key, variants->axes[i].values));
    return varied;
}

sr_provenance sr_provenance_of(sr_arena *arena, const sr_scene_facts *facts, const char *varied)
{
    const sr_node *params = sr_node_get(facts->tree, "params");
    const sr_tag tags[] = {
        {SR_TAG_VERSION, SR_VERSION},
        {SR_TAG_SCENE, sr_scene_hash(arena, facts->tree)},
        {"sparkreel_seed", sr_arena_printf(arena, "%" PRId64, facts->seed)},
        {"sparkreel_params", sr_node_is_empty(params) ? "{}" : as_json(arena, without_folders(arena, params))},
        {"sparkreel_vary", varied ? varied : ""},
    };
    const size_t count = SR_COUNT(tags) - !varied;
    const char *comment = "";
    for (size_t i = 0; i < count; i++)
        comment = sr_arena_printf(arena, "%s%s%s=%s", comment, i ? "\n" : "", tags[i].key, tags[i].value);
    return (sr_provenance){sr_arena_copy(arena, tags, sizeof tags), count, comment};
}
