/* A file that takes its name only when it is whole. Until then it is a hidden file in the same folder, and an older
 * file of that name is untouched. A symbolic link is followed and kept; a FIFO or device is written in place. */
#pragma once

#include "base/file.h"

typedef struct sr_output sr_output;

/* Makes missing folders, and refuses to replace a protected input. The arena owns the result, and freeing it removes
 * the file unless it was committed. */
sr_output *sr_output_open(sr_arena *arena, const char *path, sr_error *error);
bool sr_output_write(sr_output *output, sr_bytes bytes, sr_error *error);
bool sr_output_write_line(sr_output *output, const char *text, sr_error *error);
/* Where the bytes go for now, for a library that opens files by itself. */
const char *sr_output_working_path(const sr_output *output);
/* Ends the writing. Some file systems report a full disk only here. */
bool sr_output_finish(sr_output *output, sr_error *error);
/* Gives a finished file its name. */
bool sr_output_commit(sr_output *output, sr_error *error);

typedef struct {
    const char *path;
    sr_bytes bytes;
} sr_new_file;
typedef SR_ARRAY(sr_new_file) sr_new_files;

/* Writes whole files. None takes its name until all are written; then they do so in order. */
bool sr_output_save(const sr_new_file *files, size_t count, sr_error *error);

/* Records "cannot write" with the path that the user gave, and returns false. */
bool sr_output_fail(const sr_output *output, const char *cause, sr_error *error);

/* Makes the folders above `path`. */
bool sr_make_folders(const char *path, sr_error *error);
/* Carries on after short and interrupted writes. On failure, errno says why. */
bool sr_write_all(int descriptor, sr_bytes bytes);
