/* What the server and a worker say to each other over their socket. Both are one program, so structs go as they are. */
#pragma once

#include "base/file.h"

typedef enum { SR_JOB_FRAME, SR_JOB_MUSIC, SR_JOB_SOUND, SR_JOB_THUMBNAIL, SR_JOB_INPUTS, SR_JOB_KINDS } sr_job_kind;

/* A request is an sr_job_kind and then the JSON of its body. An answer is this, and then its bytes. */
typedef struct {
    sr_error error;
    int status; /* as in sr_request */
} sr_job_outcome;

/* A message is a head of a size that both sides know, and a body. These fail if the other side has gone. */
bool sr_channel_send(int socket, const void *head, size_t head_size, sr_bytes body);
bool sr_channel_receive(int socket, void *head, size_t head_size, sr_arena *arena, sr_bytes *body);
