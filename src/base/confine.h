/* Keeps a process's inputs and outputs within one folder, for scenes that come from the composer's page. base/file.h
 * and media/output.h obey it. Every path here is absolute and has no link in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Call it once, before there is a second thread. `list` is the folder and then any other files that may be read, each
 * with a NUL after it; it is borrowed for good. */
void sr_confine(const char *list, size_t size);
/* NULL if the process is not confined. */
const char *sr_confining_folder(void);
bool sr_confinement_allows(const char *path);
bool sr_confinement_allows_writing(const char *path);
/* For this thread, around the use of a file that the scene did not choose: an installed font, or the cache. */
void sr_confinement_lift(bool lifted);

bool sr_path_is_within(const char *path, const char *folder);
