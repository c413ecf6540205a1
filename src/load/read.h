/* From the name of a scene to its tree, with whatever it extends merged in. */
#pragma once

#include "load/loader.h"

/* Reads a scene in any format. `named_at` is where it was asked for. */
sr_node *sr_source_read(sr_loader *loader, sr_source_file file, const char *texture, sr_where named_at,
                        sr_error *error);
/* How many levels of a top-level key are merged. Below them a value is replaced whole, since half of one curve or shape
 * and half of another would mean nothing. */
int sr_merged_levels(const char *key);
