/* Numbers that turn out to be NaN or infinite while a scene runs. The run goes on, and one listener hears of them. */
#pragma once

#include "base/error.h"

/* Called from any thread, and again and again for the same key. */
typedef void sr_fault_listener(sr_where where, const char *key, float number);

/* For the whole process; set it before any scene is loaded. */
void sr_fault_listen(sr_fault_listener *listener);
void sr_fault_report(sr_where where, const char *key, float number);
