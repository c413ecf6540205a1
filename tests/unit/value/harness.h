/* Compiles values from scene text, and evaluates them on made-up particles. */
#pragma once

#include "scene/compile.h"

#include <criterion/criterion.h>
#include <math.h>

/* Every test has its own process, and so its own bench. */
typedef struct {
    sr_scope scope;
    sr_key key; /* "size": a number, evaluated when drawn */
    const char *path;
    sr_error error;
    sr_block block;
    float input[SR_INPUT_COUNT][SR_BLOCK]; /* 0, but for distinct keys, a life of 1, and t = age = lane / 128 */
    float out[3][SR_BLOCK];
} value_bench;

extern value_bench bench;

void bench_open(void);
void bench_close(void);
#define BENCH_SUITE(name) TestSuite(name, .init = bench_open, .fini = bench_close)

void bench_params(const char *map);
sr_scoped bench_text(const char *text);
/* Compiles for bench.key and, if that works, evaluates into bench.out and checks the value's bounds. */
bool bench_try(const char *text, sr_value *value);
sr_value bench_run(const char *text);
/* The first component of the first lane. */
float bench_number(const char *text);
void bench_refuses(const char *text, const char *message);
