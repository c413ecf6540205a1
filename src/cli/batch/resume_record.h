/* The record that --resume keeps of an output: which render it belongs to, and a digest of each finished file. A file
 * counts as finished only if it still has that digest, so the record need not reach the disk in step with it. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "media/digest.h"

typedef struct sr_resume_record sr_resume_record;

/* Files are numbered below `slots`. A record of another render or format version, or none at all, reads as empty.
 * Writes nothing. The arena owns the result. */
sr_resume_record *sr_resume_record_read(sr_arena *arena, const char *path, sr_digest render, size_t slots);
bool sr_resume_record_matches(const sr_resume_record *record, size_t slot, const char *file);
/* Notes a finished file, on disk too. */
bool sr_resume_record_add(sr_resume_record *record, size_t slot, const char *file, sr_error *error);
/* Leaves the record in order and with each file once, however many runs wrote it. */
bool sr_resume_record_compact(sr_resume_record *record, sr_error *error);
