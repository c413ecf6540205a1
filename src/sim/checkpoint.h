/* Checkpoints: files in a cache folder that each hold the state of one system at one tick. They only save time, so
 * nothing here can fail: a file that is missing, damaged or cannot be written is done without. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* One function describes a state for both saving and loading, by handing every part of it to an archive. */
typedef struct {
    bool loading, failed;
    uint8_t *buffer;
    size_t used, size;
    FILE *file;
    uint32_t checksum;
} sr_archive;

void sr_archive_bytes(sr_archive *archive, void *bytes, size_t size);
/* For the number of items that follow, each of at least `item_bytes`. Returns the one that was saved. */
size_t sr_archive_count(sr_archive *archive, size_t count, size_t item_bytes);

/* Every checkpoint of one state. `key` is a hash of the build and of all that shapes the state. */
typedef struct {
    const char *folder;
    uint64_t key;
} sr_checkpoints;

typedef void sr_state_transfer(void *state, sr_archive *archive);

/* Also removes those used least lately, while the folder's are past their limit. */
void sr_checkpoint_save(sr_checkpoints series, int32_t tick, sr_state_transfer *transfer, void *state);

/* The tick of the latest one up to `limit`, or 0. */
int32_t sr_checkpoint_latest(sr_checkpoints series, int32_t limit);
/* `transfer` is called only for a file whose checksum holds. */
bool sr_checkpoint_load(sr_checkpoints series, int32_t tick, sr_state_transfer *transfer, void *state);

/* So that processes which start together do not all work their way to `limit`: waits while another is getting nearer
 * to it. Returns a descriptor to close on arriving, or -1. */
int sr_checkpoints_take_turn(sr_checkpoints series, int32_t limit);
