#include "load/cues/choices.h"

#include "scene/compile.h"

#include <math.h>

/* Params that paste one another could otherwise multiply, or lead round in a circle. */
enum { DEEPEST = 32, MOST_PARTS = 2000 };

typedef struct {
    const sr_key *by_key;
    size_t parts;
    sr_error *error;
} choice_compiler;

typedef enum { AS_IT_STANDS, AS_WORDS, AS_ENTRIES } choice_form;

static bool compile(choice_compiler *self, sr_choice *choice, sr_scoped from, choice_form as, int depth);

static bool compile_items(choice_compiler *self, sr_choice *choice, sr_scoped from, choice_form as, int depth)
{
    choice->count = from.node->count;
    choice->items = sr_arena_alloc(from.scope->arena, choice->count, sizeof *choice->items);
    for (size_t i = 0; i < choice->count; i++) {
        choice->items[i].key = from.node->items[i]->key;
        if (!compile(self, &choice->items[i], (sr_scoped){from.node->items[i], from.scope}, as, depth + 1))
            return false;
    }
    return true;
}

static bool compile_among(choice_compiler *self, sr_choice *choice, sr_scoped from, choice_form as, int depth)
{
    sr_arena *arena = from.scope->arena;
    sr_scoped options = {sr_node_get(from.node, "choose"), from.scope}, by = {sr_node_get(from.node, "by"), from.scope};
    if (!sr_resolve(&options, self->error))
        return false;
    if (options.node->kind != SR_LIST || !options.node->count || from.node->count > 1U + (by.node != NULL))
        return sr_fail(
            self->error, SR_BAD_INPUT, from.node->where,
            "\"choose\" takes a list, and nothing beside it but \"by\", as in {choose: [Red, Blue], by: phrase}");
    if (!by.node)
        by.node = sr_node_scalar(arena, sr_arena_printf(arena, "%zu * rand()", options.node->count), from.node->where);
    choice->kind = SR_CHOICE_AMONG;
    return sr_compile(self->by_key, by, sr_arena_printf(arena, "by.%zu", self->parts), &choice->by, self->error) &&
           compile_items(self, choice, options, as, depth);
}

static bool compile(choice_compiler *self, sr_choice *choice, sr_scoped from, choice_form as, int depth)
{
    if (depth > DEEPEST || ++self->parts > MOST_PARTS)
        return sr_fail(self->error, SR_BAD_INPUT, from.node->where,
                       "choices pass the limit of %d deep, or of %d parts for one key", DEEPEST, MOST_PARTS);
    const sr_node *written = from.node;
    if (!(as == AS_WORDS ? sr_resolve_text(&from, NULL, self->error) : sr_resolve(&from, self->error)))
        return false;
    choice->node = from.node;
    if (sr_node_get(from.node, "choose"))
        return compile_among(self, choice, from, as, depth);
    if (as == AS_WORDS && from.node->kind == SR_MAP)
        return sr_fail(self->error, SR_BAD_INPUT, from.node->where,
                       "a map among words is a choice, as in {choose: [Red, Blue]}");
    if (as == AS_WORDS && from.node->kind == SR_LIST)
        choice->kind = SR_CHOICE_WORDS;
    else if (as == AS_ENTRIES && from.node->kind == SR_MAP)
        choice->kind = SR_CHOICE_ENTRIES;
    else if (from.node->verbatim && as != AS_WORDS)
        choice->node = written; /* the effect's key tells whether it is text */
    return choice->kind == SR_CHOICE_FIXED ||
           compile_items(self, choice, from, as == AS_WORDS ? as : AS_IT_STANDS, depth);
}

bool sr_choice_compile(sr_choice *choice, sr_scoped from, bool words, const sr_key *by_key, sr_error *error)
{
    return compile(&(choice_compiler){by_key, .error = error}, choice, from, words ? AS_WORDS : AS_ENTRIES, 0);
}

sr_node *sr_choice_make(const sr_choice *choice, sr_arena *arena, sr_choice_evaluator *evaluate, const void *context)
{
    if (choice->kind == SR_CHOICE_AMONG) {
        const double by = floorf(evaluate(context, &choice->by)), count = (double)choice->count;
        const double place = isfinite(by) ? fmod(fmod(by, count) + count, count) : 0;
        return sr_choice_make(&choice->items[(size_t)place], arena, evaluate, context);
    }
    if (choice->kind == SR_CHOICE_FIXED)
        return sr_arena_copy(arena, choice->node, sizeof(sr_node));
    sr_node *made = sr_node_new(arena, choice->kind == SR_CHOICE_WORDS ? SR_SCALAR : SR_MAP, choice->node->where);
    for (const sr_choice *item = choice->items; item < choice->items + choice->count; item++) {
        sr_node *part = sr_choice_make(item, arena, evaluate, context);
        if (choice->kind == SR_CHOICE_ENTRIES)
            sr_node_add(arena, made, item->key, part);
        else if (*part->text)
            made->text = sr_arena_printf(arena, "%s%s%s", made->text, *made->text ? " " : "", part->text);
    }
    return made;
}
