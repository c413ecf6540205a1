/* The files that the running command reads, which nothing that it writes may replace. They are known by device and
 * inode, so no spelling, link or letter case hides one. sr_output_open asks here; a command also asks before it starts,
 * so that a refusal costs no work. */
#pragma once

#include "base/error.h"

/* Does nothing unless there is a regular file at the path. `role` is a literal for messages: "a shard". */
void sr_protect_input(const char *path, const char *role);
void sr_protect_forget_all(void);

/* Whether writing, moving or removing the path would leave every input alone. Its folders need not exist yet. */
bool sr_check_not_input(const char *path, sr_error *error);
