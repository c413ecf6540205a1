#include "scene/key_values.h"

#include "scene/bind.h"

#include <ctype.h>
#include <inttypes.h>

enum { LONGEST_TEXT = 40 };

/* ---- Raw keys ---- */

static uint64_t hash_word(const char *word)
{
    uint64_t hash = 1;
    for (; *word; word++)
        hash = sr_fold(hash, (uint64_t)tolower((unsigned char)*word));
    return hash;
}

static bool starts_as_image(const char *path)
{
    uint8_t start[32];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return sr_image_recognised((sr_bytes){start, size});
}

/* Loading has put the files in the store, so none is decoded again. */
static bool find_asset(sr_arena *arena, sr_scoped from, sr_asset *asset)
{
    const sr_node *node = from.node;
    struct stat file;
    if (node->embedded.data) {
        asset->bytes = node->embedded;
    } else if (strncmp(node->text, "data:", strlen("data:")) == 0) {
        asset->bytes = (sr_bytes){(const uint8_t *)node->text, strlen(node->text)};
    } else {
        asset->path = sr_node_path(arena, node);
        if (stat(asset->path, &file) != 0 || !S_ISREG(file.st_mode))
            return false;
    }
    if (!asset->path || starts_as_image(asset->path))
        sr_bind_key(&(sr_key){"", SR_IMAGE}, (void *)&asset->image, from, NULL, "", &(sr_error){0});
    if (asset->path && !asset->image && sr_path_has_extension(asset->path, ".obj .gltf .glb .ply .stl"))
        asset->mesh = sr_store_mesh(from.scope->store, asset->path, node->where, &(sr_error){0});
    return true;
}

uint64_t sr_key_values_hash_tree(sr_key_values *values, sr_scoped from, bool premultiplied)
{
    if (!sr_resolve(&from, &(sr_error){0}) || !from.node)
        return 0;
    const sr_node *node = from.node;
    sr_value value = {0};
    if (node->kind != SR_MAP && sr_bind_key(&(sr_key){"", SR_EXTENT}, &value, from, NULL, "", &(sr_error){0}))
        return sr_components_hash(value.low, 1, value.width);
    sr_asset asset = {.premultiplied = premultiplied};
    if (node->kind == SR_SCALAR)
        return find_asset(values->arena, from, &asset) ? values->assets.hash(values->assets.context, asset)
                                                       : hash_word(node->text);
    /* A sum, since the order of a map's keys means nothing. */
    uint64_t hash = 0;
    for (size_t i = 0; i < node->count; i++)
        hash += sr_fold(node->kind == SR_MAP ? hash_word(node->items[i]->key) : sr_fold(1, i),
                        sr_key_values_hash_tree(values, (sr_scoped){node->items[i], from.scope}, premultiplied));
    return hash;
}

/* ---- Keys that hold one value ---- */

static sr_key_value read_word(const char *word)
{
    return (sr_key_value){.text = word && strlen(word) <= LONGEST_TEXT ? word : NULL,
                          .hash = word ? sr_fold_text(1, word) : 0};
}

static sr_key_value read_value(sr_arena *arena, const sr_value *value)
{
    if (value->program || !value->width)
        return (sr_key_value){.value = value->program ? value : NULL};
    const float *parts = value->low;
    const char *text = value->width == 1   ? sr_arena_printf(arena, "%g", parts[0])
                       : value->width == 2 ? sr_arena_printf(arena, "[%g, %g]", parts[0], parts[1])
                                           : sr_arena_printf(arena, "[%g, %g, %g]", parts[0], parts[1], parts[2]);
    return (sr_key_value){.text = text, .hash = sr_components_hash(parts, 1, value->width)};
}

static sr_key_value read_raw(sr_key_values *self, const sr_key *key, sr_scoped from)
{
    for (const char *const *word = key->choices; from.node && word && *word; word++)
        if (sr_same_name(*word, from.node->text))
            return read_word(*word);
    return (sr_key_value){.hash = sr_key_values_hash_tree(self, from, false)};
}

/* `given` is the key's own node, which for an image tells its file. */
static sr_key_value read_field(sr_key_values *self, const sr_key *key, const void *field, sr_scoped given)
{
    switch (key->type) {
    case SR_REAL: {
        /* As a float, since an expression has no more precision. */
        const float number = (float)*(const double *)field;
        return (sr_key_value){.text = sr_arena_printf(self->arena, "%g", number),
                              .hash = sr_fold_floats(1, &number, 1)};
    }
    case SR_INTEGER:
        return read_word(sr_arena_printf(self->arena, "%" PRId64, *(const int64_t *)field));
    case SR_FLAG:
        return read_word(*(const bool *)field ? "true" : "false");
    case SR_CHOICE:
        return read_word(key->choices[*(const int *)field]);
    case SR_TEXT:
        return read_word(*(const char *const *)field);
    case SR_KIND: {
        const sr_kind *kind = ((const sr_chosen *)field)->kind;
        return read_word(kind ? kind->name : NULL);
    }
    case SR_IMAGE:
        return read_raw(self, key, given);
    case SR_RAW:
        return read_raw(self, key, *(const sr_scoped *)field);
    default:
        return read_value(self->arena, field);
    }
}

static void add_field(sr_key_values *self, const char *path, const sr_key *key, const void *field, sr_scoped given)
{
    union {
        sr_value value;
        sr_chosen chosen;
        sr_scoped bound;
    } preset;
    memset(&preset, 0, sizeof preset);
    const sr_scoped nothing = {NULL, given.scope};
    if (key->preset)
        sr_bind_key(key, &preset, nothing, NULL, "", &(sr_error){0});
    const sr_key_value fallback = read_field(self, key, &preset, nothing);
    sr_key_value entry = read_field(self, key, field, given);
    entry.key = path;
    entry.when = key->when;
    entry.fallback = fallback.hash;
    entry.written = given.node;
    entry.has_preset = key->preset && !fallback.value;
    SR_PUSH(self->list, entry);
}

void sr_key_values_add(sr_key_values *values, const char *path, uint64_t hash, const char *text, bool written)
{
    SR_PUSH(values->list, (sr_key_value){path, text, .hash = hash, .written = written});
}

/* ---- Keys that hold structs ---- */

static const char *below(sr_key_values *self, const char *path, const char *step)
{
    return *path ? sr_arena_printf(self->arena, "%s.%s", path, step) : step;
}

static sr_scoped entry_of(sr_scoped map, const char *name)
{
    sr_scoped entry = {sr_node_get(map.node, name), map.scope};
    sr_resolve(&entry, &(sr_error){0});
    return entry;
}

static void add_chosen(sr_key_values *self, const char *path, const sr_key *key, const sr_chosen *chosen,
                       sr_scoped settings)
{
    path = below(self, path, chosen->kind->name);
    sr_key_values_add_keys(self, path, chosen->kind->keys, chosen->settings, settings);
    sr_key_values_add_keys(self, path, key->keys, chosen->common, settings);
}

static void add_items(sr_key_values *self, const char *path, const sr_key *key, const sr_items *items)
{
    for (size_t i = 0; i < items->count; i++) {
        const sr_scoped from = items->sources[i];
        const char *own =
            below(self, path, key->type == SR_NAMED ? from.node->key : sr_arena_printf(self->arena, "%zu", i));
        if (key->type == SR_KINDS) {
            const sr_chosen *chosen = (const sr_chosen *)items->items + i;
            sr_key_values_add(self, own, hash_word(chosen->kind->name), chosen->kind->name, true);
            add_chosen(self, own, key, chosen, from);
        } else if (key->item_size) {
            sr_key_values_add(self, own, 1, NULL, true);
            sr_key_values_add_keys(self, own, key->keys, (const char *)items->items + i * key->item_size, from);
        } else {
            sr_key_values_add(self, own, sr_fold(1, sr_key_values_hash_tree(self, from, false)), NULL, true);
        }
    }
}

static void add_key(sr_key_values *self, const char *path, const sr_key *key, const void *field, sr_scoped given)
{
    if (key->type == SR_GROUP)
        sr_key_values_add_keys(self, path, key->keys, field, given);
    else if (key->type == SR_ITEMS || key->type == SR_NAMED || key->type == SR_KINDS)
        add_items(self, path, key, field);
    else
        add_field(self, path, key, field, given);
    const sr_chosen *chosen = field;
    if (key->type == SR_KIND && chosen->kind)
        add_chosen(self, path, key, chosen, entry_of(given, chosen->kind->name));
}

void sr_key_values_add_keys(sr_key_values *values, const char *path, const sr_key *keys, const void *target,
                            sr_scoped from)
{
    const bool is_first = sr_is_first_value((sr_table){keys}, (sr_table){0}, from.node);
    for (const sr_key *key = keys; key && key->name; key++) {
        const char *own = below(values, path, key->name);
        if (key->describe)
            key->describe(values, own, key, target);
        else
            add_key(values, own, key, (const char *)target + key->offset,
                    is_first && key == keys ? from : entry_of(from, key->name));
    }
}
