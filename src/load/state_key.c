/* Names an effect's checkpoints. It hashes what shapes the stepped state as it is written, with the params that it
 * names, so that a change of camera, light or look finds the same ones. */
#include "load/loader.h"

#include "base/build_hash.h"
#include "base/hash64.h"
#include "draw/volume/gas_look.h"
#include "draw/world/prop.h"
#include "scene/bind.h"
#include "scene/compile.h"

#include <ctype.h>
#include <search.h>

typedef struct {
    uint64_t hash;
    void *seen; /* a tsearch tree of params */
    bool follows_clip;
} hashing;

static void add_tree(hashing *self, sr_scoped from);

static int by_address(const void *a, const void *b)
{
    return SR_COMPARE((uintptr_t)a, (uintptr_t)b);
}

static void add_params(hashing *self, const char *text, const sr_scope *scope)
{
    for (size_t length = 0; *text; text += length + !length) {
        for (length = 0; isalnum((unsigned char)text[length]) || text[length] == '_';)
            length++;
        for (const sr_param *param = scope->params; length && param < scope->params + scope->param_count; param++)
            if (strncmp(param->name, text, length) == 0 && !param->name[length] &&
                !tfind(param, &self->seen, by_address)) {
                sr_required(tsearch(param, &self->seen, by_address));
                self->hash = sr_fold_text(self->hash, param->name);
                add_tree(self, param->value);
            }
    }
}

static void add_tree(hashing *self, sr_scoped from)
{
    const sr_node *node = from.node;
    self->hash = sr_fold(sr_fold_text(sr_fold_text(self->hash, node->key ? node->key : ""), node->text),
                         node->kind + 4 * node->count);
    self->hash = sr_fold_text(sr_fold_bytes(self->hash, node->embedded.data, node->embedded.size),
                              node->verbatim ? node->verbatim->text.text : "");
    /* An image may be a movie. */
    self->follows_clip |= node->key && (sr_same_name(node->key, "clock") || sr_same_name(node->key, "image"));
    add_params(self, node->text, from.scope);
    for (size_t i = 0; i < node->count; i++)
        add_tree(self, (sr_scoped){node->items[i], from.scope});
}

/* Leaves out the keys of a table, and one more. */
static void add_member(hashing *self, sr_scoped from, const sr_key *drawn, const char *unused)
{
    self->hash = sr_fold_text(self->hash, from.node->key);
    sr_resolve(&from, &(sr_error){0});
    if (from.node->kind != SR_MAP)
        add_tree(self, from);
    for (size_t i = 0; from.node->kind == SR_MAP && i < from.node->count; i++)
        if (!sr_find_key(drawn, from.node->items[i]->key) && !sr_same_name(unused, from.node->items[i]->key))
            add_tree(self, (sr_scoped){from.node->items[i], from.scope});
}

uint64_t sr_state_key(sr_loader *loader, sr_document *document, const sr_file_log *log, uint64_t music)
{
    /* Those of earlier effects count too, since a file that two share is read once. */
    for (const sr_logged_file *file = log->files.items; file < log->files.items + log->files.count; file++)
        loader->asset_stamps =
            sr_fold(sr_fold(sr_fold(loader->asset_stamps, file->stamp.inode), file->stamp.size), file->stamp.changed);
    const sr_effect *effect = &document->effect;
    if (!effect->has_stepped)
        return 0;
    const sr_scope *scope = &document->scope;
    hashing self = {sr_fold(sr_fold(loader->asset_stamps, sr_build_hash()), music), .follows_clip = music != 0};
    self.hash = sr_fold(sr_fold(self.hash, (uint64_t)effect->tick_rate),
                        4U * scope->pixels + 2U * scope->loops + scope->ignores_profiles);
    for (size_t i = 0; i < effect->object_count; i++)
        add_member(&self, document->objects.sources[i], sr_prop_keys, "");
    for (size_t i = 0; i < effect->gas_count; i++) {
        self.hash = sr_fold(self.hash, effect->gases[i]->tinted);
        add_member(&self, document->gases.sources[i], sr_drawn_gas_keys, "");
    }
    for (size_t i = 0; i < effect->emitter_count; i++) {
        const sr_emitter *emitter = effect->emitters[i];
        if (!emitter->stepped)
            continue;
        /* Its look decides what its particles keep, and a memo may hold part of their colour. */
        self.hash = sr_fold_bytes(sr_fold_pair(self.hash, (float)i, emitter->trail.seconds), emitter->layout.slot,
                                  sizeof emitter->layout.slot);
        const bool keeps_color =
            emitter->layout.memos.count || emitter->events.count || (emitter->feed.gas && emitter->feed.gas->tinted);
        add_member(&self, document->emitters.sources[i], sr_drawn_emitter_keys, keeps_color ? "" : "color");
    }
    document->effect.follows_clip = self.follows_clip;
    tdestroy(self.seen, sr_leave_to_arena);
    return self.hash;
}
