/* Keeps a process's inputs within one folder, for scenes that come from the composer's page. base/file.h obeys it.
 * Every path here is absolute and has no link in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Call it once, before there is a second thread. `list` is the folder and then any other files that may be read, each
 * with a NUL after it; it is borrowed for good. */
void sr_confine(const char *list, size_t size);
/* NULL if the process is not confined. */
const char *sr_confining_folder(void);
bool sr_confinement_allows(const char *path);
/* For this thread, around the reading of a file that the system chose and the scene did not: an installed font. */
void sr_confinement_lift(bool lifted);

bool sr_path_is_within(const char *path, const char *folder);
