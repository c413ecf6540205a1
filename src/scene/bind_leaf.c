/* Keys that hold one value. */
#include "scene/bind.h"

#include "base/base64.h"
#include "scene/compile.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static int find_word(const char *const *words, const char *text)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], text) == 0)
            return i;
    return -1;
}

static bool bind_integer(const sr_key *key, int64_t *integer, sr_scoped from, sr_binder binder)
{
    double number = 0;
    if (!sr_compile_real(key, from, &number, binder.error))
        return false;
    if (number != floor(number) || fabs(number) >= 0x1p53)
        return SR_REFUSE(binder, from.node->where, "%s must be a whole number%s, not %.10g",
                         sr_binder_name(binder, key->name), fabs(number) >= 0x1p53 ? " below 2^53" : "", number);
    *integer = (int64_t)number;
    return true;
}

static bool bind_flag(const sr_key *key, bool *flag, sr_scoped from, sr_binder binder)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const int word = find_word(words, from.node->text);
    double number = word % 2;
    if (word < 0 && !sr_compile_real(key, from, &number, binder.error))
        return false;
    *flag = number != 0;
    return true;
}

static bool bind_choice(const sr_key *key, int *choice, const sr_node *node, sr_binder binder)
{
    const int word = find_word(key->choices, node->text);
    if (word >= 0) {
        *choice = word;
        return true;
    }
    sr_suggestion suggestion = {.typed = node->text};
    const char *options = NULL;
    for (const char *const *name = key->choices; *name; name++)
        options = sr_offer(binder, &suggestion, options, *name);
    if (node->kind != SR_SCALAR)
        return SR_REFUSE(binder, node->where, "%s takes one word of: %s", sr_binder_name(binder, key->name), options);
    return sr_refuse_unknown(sr_binder_inside(binder, key->name, NULL), node->where, "word", &suggestion, options);
}

static bool bind_inline_image(const sr_image **image, sr_scoped from, sr_error *error)
{
    const char *marker = strstr(from.node->text, ";base64,");
    const sr_bytes bytes = sr_base64_decode(from.scope->arena, marker ? marker + strlen(";base64,") : "");
    if (!bytes.size)
        return sr_fail(error, SR_BAD_INPUT, from.node->where, "an inline image is written data:image/png;base64,...");
    *image = sr_image_decode(from.scope->arena, bytes, "the inline image", from.node->where, error);
    return *image != NULL;
}

static bool bind_image(const sr_image **image, sr_scoped from, sr_error *error)
{
    const sr_node *node = from.node;
    sr_arena *arena = from.scope->arena;
    if (strncmp(node->text, "data:", 5) == 0)
        return bind_inline_image(image, from, error);
    *image = node->embedded.data ? sr_image_decode(arena, node->embedded, node->text, node->where, error)
                                 : sr_store_image(from.scope->store, sr_node_path(arena, node), node->where, error);
    if (!*image && node->remedy) {
        const size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "; %s", node->remedy);
    }
    return *image != NULL;
}

bool sr_bind_leaf(const sr_key *key, void *field, sr_scoped from, sr_binder binder)
{
    const sr_node *node = from.node;
    if (sr_node_is_empty(node) && key->type != SR_TEXT)
        return SR_REFUSE(binder, node->key_where, "%s has no value; give it one or leave the key out",
                         sr_binder_name(binder, key->name));
    if (node->kind != SR_SCALAR && (key->type == SR_TEXT || key->type == SR_IMAGE))
        return SR_REFUSE(binder, node->where, "%s takes %s, not a %s; if it is meant as text, quote this",
                         sr_binder_name(binder, key->name), key->type == SR_TEXT ? "text" : "a file's name",
                         node->kind == SR_LIST ? "list" : "map");
    switch (key->type) {
    case SR_REAL:
        return sr_compile_real(key, from, field, binder.error);
    case SR_INTEGER:
        return bind_integer(key, field, from, binder);
    case SR_FLAG:
        return bind_flag(key, field, from, binder);
    case SR_CHOICE:
        return bind_choice(key, field, node, binder);
    case SR_TEXT:
        *(const char **)field = node->text;
        return true;
    case SR_IMAGE:
        if (!bind_image((const sr_image **)field, from, binder.error))
            return false;
        if (from.scope->ignores_profiles)
            *(const sr_image **)field = (*(const sr_image **)field)->stored;
        return true;
    default:
        return sr_compile(key, from, binder.path, field, binder.error);
    }
}
