/* Runs a parser in a child process, so that a broken file can neither crash this one, hang it nor use up its memory. */
#pragma once

#include <stdio.h>

typedef struct {
    void (*send)(void *context, FILE *out);   /* runs in the child */
    void (*receive)(void *context, FILE *in); /* runs here, and again if the child is replaced; `in` may end early */
    void *context;
    size_t most_bytes; /* of memory that the child may add */
} sr_child_job;

/* NULL once `receive` has had all that a child could send. Otherwise, why none could be run. */
const char *sr_child_run(const sr_child_job *job);
