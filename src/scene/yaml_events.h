/* libyaml's events, checked against the text for the things that YAML reads otherwise than their author meant.
 * Private to the YAML reader. */
#pragma once

#include "base/file.h"

#include <yaml.h>

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    sr_bytes bytes;
    sr_where origin;
    bool has_lines; /* false for a lone value, in which everything is placed at `origin` */
    sr_error *error;

    char *outline; /* one byte for each character, as libyaml's marks count them; mostly '?' beyond ASCII */
    size_t length;
    size_t checked;         /* how much of the outline has been searched for comments */
    char last_sign;         /* the last character before that which is neither blank nor in a comment */
    bool after_empty;       /* the previous event was a value that was left out */
    int brackets;           /* open [ and { */
    yaml_mark_t last_value; /* where the latest scalar began */
} sr_yaml_events;

void sr_yaml_events_open(sr_yaml_events *events, sr_bytes bytes, sr_where origin, bool has_lines, sr_error *error);
void sr_yaml_events_close(sr_yaml_events *events);
/* Moves on to the next event. `as_key` says that a scalar here would be a map's key. */
bool sr_yaml_events_next(sr_yaml_events *events, bool as_key);

sr_where sr_yaml_where(const sr_yaml_events *events, yaml_mark_t mark);
/* Fails with the cause, then the value that starts at `from` as it should have been quoted. */
bool sr_yaml_quote_this(const sr_yaml_events *events, yaml_mark_t from, const char *cause);
