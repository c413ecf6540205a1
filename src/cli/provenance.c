#include "cli/provenance.h"

#include "base/printout.h"
#include "cli/format.h"

#include <inttypes.h>
#include <libavutil/hash.h>
#include <stdlib.h>
#include <string.h>

static const char *as_json(sr_arena *arena, const sr_node *node)
{
    sr_printout json;
    sr_print_json_node(sr_printout_open(&json), node);
    return (const char *)sr_printout_close(&json, arena).data;
}

static const char *sha256(sr_arena *arena, const char *text)
{
    enum { HEX_BYTES = 2 * 32 + 1 };
    struct AVHashContext *hash = NULL;
    if (av_hash_alloc(&hash, "SHA256") < 0)
        abort();
    char *hex = sr_arena_alloc(arena, HEX_BYTES, 1);
    av_hash_init(hash);
    av_hash_update(hash, (const uint8_t *)text, strlen(text));
    av_hash_final_hex(hash, (uint8_t *)hex, HEX_BYTES);
    av_hash_freep(&hash);
    return hex;
}

sr_provenance sr_provenance_of(sr_arena *arena, const sr_scene_facts *facts, const char *varied)
{
    const sr_node *params = sr_node_get(facts->tree, "params");
    const sr_tag tags[] = {
        {SR_TAG_VERSION, SR_VERSION},
        {SR_TAG_SCENE, sha256(arena, as_json(arena, facts->tree))},
        {"sparkreel_seed", sr_arena_printf(arena, "%" PRId64, facts->seed)},
        {"sparkreel_params", sr_node_is_empty(params) ? "{}" : as_json(arena, params)},
        {"sparkreel_vary", varied ? varied : ""},
    };
    const size_t count = SR_COUNT(tags) - !varied;
    const char *comment = "";
    for (size_t i = 0; i < count; i++)
        comment = sr_arena_printf(arena, "%s%s%s=%s", comment, i ? "\n" : "", tags[i].key, tags[i].value);
    return (sr_provenance){sr_arena_copy(arena, tags, sizeof tags), count, comment};
}
