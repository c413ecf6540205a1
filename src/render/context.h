/* What renders can share: the GL context with its compiled shaders, and the threads. A studio sets Mesa's variables in
 * the process's environment, so it is for the program, and the library has none. */
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "draw/gl/source.h"

typedef struct sr_studio sr_studio;
typedef struct sr_rasteriser sr_rasteriser;

/* Starts nothing yet. A studio belongs to one thread, which has one at a time, and serves one render at a time. */
sr_studio *sr_studio_new(sr_gl_source source, int threads);
void sr_studio_free(sr_studio **studio);

sr_gl_source sr_studio_source(const sr_studio *studio);
sr_pool *sr_studio_pool(sr_studio *studio);
/* As a fork needs. The next sr_studio_pool starts a new pool. */
void sr_studio_stop_threads(sr_studio *studio);
/* Starts opening GL aside, which rules out a crew. No other thread may be reading the environment. */
void sr_studio_expect_drawing(sr_studio *studio);
/* Once true, a forked child would hang when it drew, even if the context has been closed. */
bool sr_studio_ever_opened_gl(void);
/* Opens GL if it is not open. What it returns holds nothing of any earlier scene or frame size. */
sr_rasteriser *sr_studio_fresh_rasteriser(sr_studio *studio, sr_error *error);
