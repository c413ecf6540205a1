#include "scene/yaml_writer.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { LINE_COLUMNS = 120, INDENT = 2 };

typedef struct {
    yaml_emitter_t emitter;
    SR_ARRAY(uint8_t) text;
    sr_error *error;
} yaml_writer;

static int append(void *context, unsigned char *bytes, size_t count)
{
    yaml_writer *self = context;
    SR_RESERVE(self->text, self->text.count + count);
    memcpy(self->text.items + self->text.count, bytes, count);
    self->text.count += count;
    return 1;
}

/* The columns that a node takes in flow style. Text that only brackets would force into quotes counts as too long, so
 * that an expression stands bare on a line of its own. */
static size_t flow_columns(const sr_node *node)
{
    if (node->kind == SR_SCALAR)
        return strchr(node->text, '(') && strchr(node->text, ',') ? LINE_COLUMNS : strlen(node->text);
    size_t columns = 0;
    for (size_t i = 0; i < node->count && columns <= LINE_COLUMNS; i++)
        columns += flow_columns(node->items[i]) + 2 + (node->kind == SR_MAP ? strlen(node->items[i]->key) + 2 : 0);
    return columns;
}

/* The scene, sections such as `emitters` and their members of several keys are its outline and are never folded into a
 * line. */
static bool flows(const sr_node *node, const sr_node *parent, size_t depth)
{
    const bool names_maps = depth == 1 && node->kind == SR_MAP && node->count && node->items[0]->kind == SR_MAP;
    if (depth == 0 || names_maps || (depth == 2 && node->kind == SR_MAP && node->count > 1 && parent->kind == SR_MAP))
        return false;
    const size_t label = parent->kind == SR_MAP ? strlen(node->key) + 2 : 0;
    return INDENT * (depth - 1) + label + flow_columns(node) <= LINE_COLUMNS;
}

static bool write_text(yaml_writer *self, const char *text, sr_where where)
{
    yaml_event_t event;
    const yaml_scalar_style_t style = strcmp(text, "<<") == 0 ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
    if (!yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1, style))
        return sr_fail(self->error, SR_BAD_INPUT, where, "\"%.200s\" is not UTF-8, as a scene must be; rename it",
                       text);
    return yaml_emitter_emit(&self->emitter, &event);
}

static bool write_node(yaml_writer *self, const sr_node *node, const sr_node *parent, size_t depth)
{
    if (node->kind == SR_SCALAR)
        return write_text(self, node->text, node->where);
    const bool map = node->kind == SR_MAP, flow = flows(node, parent, depth);
    yaml_event_t event;
    if (map)
        yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                            flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    else
        yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                             flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    bool ok = yaml_emitter_emit(&self->emitter, &event);
    for (size_t i = 0; ok && i < node->count; i++) {
        const sr_node *item = node->items[i];
        ok = (!map || write_text(self, item->key, item->key_where)) && write_node(self, item, node, depth + 1);
    }
    return ok && (map ? yaml_mapping_end_event_initialize(&event) : yaml_sequence_end_event_initialize(&event)) &&
           yaml_emitter_emit(&self->emitter, &event);
}

bool sr_yaml_write(sr_arena *arena, const sr_node *root, sr_bytes *text, sr_error *error)
{
    yaml_writer self = {.error = error};
    yaml_emitter_t *emitter = &self.emitter;
    yaml_emitter_initialize(emitter);
    yaml_emitter_set_output(emitter, append, &self);
    yaml_emitter_set_unicode(emitter, 1);
    yaml_emitter_set_indent(emitter, INDENT);
    yaml_emitter_set_width(emitter, -1); /* it would break lines in the middle of an expression */
    yaml_event_t event;
    const bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
                    yaml_emitter_emit(emitter, &event) &&
                    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
                    yaml_emitter_emit(emitter, &event) && write_node(&self, root, NULL, 0) &&
                    yaml_document_end_event_initialize(&event, 1) && yaml_emitter_emit(emitter, &event);
    if (!ok)
        sr_error_set(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot write YAML: %s",
                     emitter->problem ? emitter->problem : "out of memory");
    yaml_emitter_delete(emitter);
    sr_arena_adopt(arena, self.text.items, free);
    *text = (sr_bytes){self.text.items, self.text.count};
    return ok;
}
