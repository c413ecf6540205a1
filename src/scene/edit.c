#include "scene/edit.h"

#include "base/number.h"
#include "base/text.h"
#include "scene/keys.h"
#include "scene/yaml.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    sr_arena *arena;
    const char *key; /* the whole path */
    sr_node *value;
    sr_where where;
    sr_error *error;
} edit;

/* Under these the scene chooses the names, so the binder could not tell a typo from a new name. */
static bool holds_names(const sr_node *map, int depth)
{
    static const char *const sections[] = {"emitters", "objects", "lights", "params"};
    for (size_t i = 0; depth == 1 && map->kind == SR_MAP && i < SR_COUNT(sections); i++)
        if (strcasecmp(map->key, sections[i]) == 0)
            return true;
    return false;
}

/* The length of the path's first part. A key that is there already may hold dots, as in `over_life.0.8`. */
static size_t first_part(const sr_node *parent, const char *path)
{
    size_t longest = strcspn(path, ".");
    for (size_t i = 0; parent->kind == SR_MAP && i < parent->count; i++) {
        const size_t length = strlen(parent->items[i]->key);
        if (length > longest && strncasecmp(path, parent->items[i]->key, length) == 0 &&
            (path[length] == '.' || !path[length]))
            longest = length;
    }
    return longest;
}

static bool fail_unknown_name(const edit *self, const sr_node *map, const char *name)
{
    sr_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < map->count; i++)
        sr_suggest(&suggestion, map->items[i]->key);
    return sr_fail(self->error, SR_BAD_INPUT, self->where, "there is no \"%s\" in \"%s\"%s", name, map->key,
                   suggestion.best ? sr_suggestion_hint(&suggestion) : "; to add one, set it as a whole: {...}");
}

/* Sets `path`, which is the tail of the key, below `parent`. */
static bool set_below(const edit *self, sr_node *parent, const char *path, int depth)
{
    const int walked = path == self->key ? 0 : (int)(path - self->key) - 1;
    const size_t length = first_part(parent, path);
    const char *part = sr_arena_copy(self->arena, path, length), *rest = path[length] ? path + length + 1 : NULL;
    if (length == 0 || depth >= SR_MAX_SCENE_DEPTH)
        return sr_fail(self->error, SR_BAD_INPUT, self->where,
                       "expected a param, or a path of up to %d names such as emitters.fire.rate", SR_MAX_SCENE_DEPTH);
    if (parent->kind == SR_SCALAR)
        return sr_fail(self->error, SR_BAD_INPUT, self->where,
                       "\"%.*s\" is the single value \"%.80s\", which has no \"%s\"; set all of it at once, as in "
                       "--set '%.*s={%s: ...}'",
                       walked, self->key, parent->text, part, walked, self->key, part);

    size_t index = 0;
    sr_node *child = sr_node_get(parent, part);
    if (parent->kind == SR_LIST) {
        int64_t typed = 0;
        sr_scan_whole(part, &typed);
        index = (size_t)typed;
        if (strspn(part, "0123456789") != length || index > parent->count)
            return sr_fail(self->error, SR_BAD_INPUT, self->where,
                           "\"%.*s\" is a list of %zu; in place of \"%s\", give an item's number from 0, or %zu to "
                           "add one",
                           walked, self->key, parent->count, part, parent->count);
        child = index < parent->count ? parent->items[index] : NULL;
    }
    if (rest && !child && holds_names(parent, depth))
        return fail_unknown_name(self, parent, part);

    if (!rest || sr_node_is_empty(child)) {
        const bool starts_list = rest && strncmp(rest, "0.", 2) == 0;
        child = rest ? sr_node_new(self->arena, starts_list ? SR_LIST : SR_MAP, self->where) : self->value;
        if (parent->kind == SR_MAP)
            sr_node_put(self->arena, parent, part, child);
        else if (index < parent->count)
            parent->items[index] = child;
        else
            sr_node_add(self->arena, parent, NULL, child);
    }
    return !rest || set_below(self, child, rest, depth + 1);
}

static bool is_one_quoted_string(const char *text)
{
    const char quote = *text;
    if (quote != '"' && quote != '\'')
        return false;
    for (text++; *text; text++)
        if (text[1] && (quote == '"' ? *text == '\\' : *text == quote && text[1] == quote))
            text++;
        else if (*text == quote)
            return !text[1];
    return false;
}

static sr_node *read_value(const edit *self, const char *value, const char *cell)
{
    sr_arena *arena = self->arena;
    const char *typed = sr_trimmed(arena, value, strlen(value));
    const bool quoted = !cell && is_one_quoted_string(typed);
    sr_error fault = {0};
    sr_node *node = sr_yaml_value(arena, typed, self->where, quoted ? self->error : &fault);
    if (!node && quoted)
        return NULL;
    if (!node) {
        node = sr_node_scalar(arena, typed, self->where);
        if (access(typed, F_OK) == 0) /* such as "[A001] shot.mp4", which any key may want */
            return node;
    }
    const char *text = cell ? cell : quoted ? node->text : typed;
    if (fault.status == SR_OK && *text != '$' && strcmp(text, node->text) == 0)
        return node;
    node->verbatim = sr_arena_alloc(arena, 1, sizeof *node->verbatim);
    *node->verbatim = (sr_verbatim){*sr_node_scalar(arena, text, self->where),
                                    fault.status == SR_OK ? NULL : sr_arena_copy(arena, &fault, sizeof fault)};
    node->verbatim->text.verbatim = node->verbatim;
    return node;
}

bool sr_tree_set(sr_arena *arena, sr_node *root, const char *assignment, const char *cell, sr_error *error)
{
    const size_t length = strcspn(assignment, "=");
    size_t key_length = length;
    while (key_length > 0 && assignment[key_length - 1] == ' ')
        key_length--;
    edit self = {.arena = arena, .key = sr_arena_copy(arena, assignment, key_length), .error = error};
    self.where.file = sr_arena_printf(arena, "--set %.200s", self.key);
    if (!assignment[length])
        return sr_fail(error, SR_BAD_INPUT, self.where, "expected KEY=VALUE, as in --set emitters.fire.rate=500");
    self.value = read_value(&self, assignment + length + 1, cell);
    if (!self.value)
        return false;
    sr_node *params = sr_node_get(root, "params");
    if (!sr_node_get(params, self.key) && strncasecmp(self.key, "locals", 6) == 0 &&
        (!self.key[6] || self.key[6] == '.'))
        return sr_refuse_local(self.key, self.where, error);
    return sr_node_get(params, self.key) ? set_below(&self, params, self.key, 1) : set_below(&self, root, self.key, 0);
}
