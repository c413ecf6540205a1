#include "cli/node_json.h"

json_t *sr_node_json(const sr_node *node)
{
    node = sr_node_as_taken(node);
    if (node->kind == SR_SCALAR) {
        json_t *literal = sr_json_literal(node->text);
        return literal ? literal : sr_json_text(node->text);
    }
    json_t *parent = sr_json_pack(node->kind == SR_MAP ? "{}" : "[]");
    for (size_t i = 0; i < node->count; i++)
        sr_json_add(parent, node->kind == SR_MAP ? node->items[i]->key : NULL, sr_node_json(node->items[i]));
    return parent;
}
