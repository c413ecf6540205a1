/* What renders can share: the GL context with its compiled shaders, and the threads. A render context sets Mesa's
 * variables in the process's environment, so it is for the program, and the library has none. */
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "draw/view/settings.h"

typedef struct sr_render_context sr_render_context;
typedef struct sr_rasteriser sr_rasteriser;

/* Starts nothing yet. A render context belongs to one thread, which has one at a time, and serves one render at a time.
 */
sr_render_context *sr_render_context_new(sr_gl_source source, int threads);
void sr_render_context_free(sr_render_context **render_context);

sr_pool *sr_render_context_pool(sr_render_context *render_context);
/* As a fork needs. The next sr_render_context_pool starts a new pool. */
void sr_render_context_stop_threads(sr_render_context *render_context);
/* Starts opening GL aside, which rules out a crew. No other thread may be reading the environment. */
void sr_render_context_expect_drawing(sr_render_context *render_context);
/* Once true, a forked child would hang when it drew, even if the context has been closed. */
bool sr_render_context_ever_opened_gl(void);
/* Opens GL if it is not open. What it returns holds nothing of any earlier scene or frame size. */
sr_rasteriser *sr_render_context_fresh_rasteriser(sr_render_context *render_context, sr_error *error);
