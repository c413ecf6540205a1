/* What renders can share: GL with its compiled shaders, and the threads. It sets Mesa's variables in the process's
 * environment, so only the program has one, and not the library. */
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "draw/view/settings.h"

typedef struct sr_render_context sr_render_context;
typedef struct sr_rasteriser sr_rasteriser;

/* Starts nothing yet. A thread may have one context, which serves one render at a time. */
sr_render_context *sr_render_context_new(sr_gl_source source, int threads);
void sr_render_context_free(sr_render_context **context);

sr_gl_source sr_render_context_source(const sr_render_context *context);
sr_pool *sr_render_context_pool(sr_render_context *context);
/* As a fork needs. The next sr_render_context_pool starts a new pool. */
void sr_render_context_stop_threads(sr_render_context *context);
/* Starts opening GL in the background, which rules out workers. No other thread may be reading the environment. */
void sr_render_context_expect_drawing(sr_render_context *context);
/* Once true, a forked child would hang when it drew, even if the context has been closed. */
bool sr_render_context_ever_opened_gl(void);
/* Opens GL if it is not open. What it returns holds nothing of any earlier scene or frame size. */
sr_rasteriser *sr_render_context_fresh_rasteriser(sr_render_context *context, sr_error *error);
