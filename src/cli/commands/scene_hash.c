#include "cli/commands/scene_hash.h"

#include "base/number.h"
#include "base/out_of_memory.h"
#include "base/utf8.h"

#include <ctype.h>
#include <libavutil/hash.h>
#include <string.h>

static void feed(struct AVHashContext *hash, const char *text)
{
    av_hash_update(hash, (const uint8_t *)text, strlen(text));
}

static void feed_quoted(struct AVHashContext *hash, const char *text)
{
    feed(hash, "\"");
    for (const uint8_t *next = (const uint8_t *)text; *next;) {
        const size_t length = sr_utf8_length(next);
        char escape[8];
        if (length == 0 || *next < ' ') {
            snprintf(escape, sizeof escape, "\\u%04x", length ? *next : 0xfffd);
            feed(hash, escape);
        } else {
            feed(hash, *next == '"' || *next == '\\' ? "\\" : "");
            av_hash_update(hash, next, length);
        }
        next += length ? length : 1;
    }
    feed(hash, "\"");
}

/* JSON's numbers have no plus, no leading zero, and digits on both sides of a point. */
static bool needs_no_quotes(const char *text)
{
    const char *digits = text + (*text == '-'), *point = strchr(text, '.');
    if (!isdigit((unsigned char)*digits))
        return strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
    return !(digits[0] == '0' && isdigit((unsigned char)digits[1])) && (!point || isdigit((unsigned char)point[1])) &&
           sr_plain_number(text, &(double){0});
}

static void feed_node(struct AVHashContext *hash, const sr_node *node)
{
    node = sr_node_as_taken(node);
    if (node->kind == SR_SCALAR) {
        (needs_no_quotes(node->text) ? feed : feed_quoted)(hash, node->text);
        return;
    }
    const bool map = node->kind == SR_MAP;
    feed(hash, map ? "{" : "[");
    for (size_t i = 0; i < node->count; i++) {
        feed(hash, i ? ", " : "");
        if (map) {
            feed_quoted(hash, node->items[i]->key);
            feed(hash, ": ");
        }
        feed_node(hash, node->items[i]);
    }
    feed(hash, map ? "}" : "]");
}

const char *sr_scene_hash(sr_arena *arena, const sr_node *tree)
{
    enum { HEX_BYTES = 2 * 32 + 1 };
    char *hex = sr_arena_alloc(arena, HEX_BYTES, 1);
    struct AVHashContext *hash = NULL;
    if (av_hash_alloc(&hash, "SHA256") < 0)
        sr_out_of_memory();
    av_hash_init(hash);
    feed_node(hash, tree);
    av_hash_final_hex(hash, (uint8_t *)hex, HEX_BYTES);
    av_hash_freep(&hash);
    return hex;
}
