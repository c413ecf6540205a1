/* A clip that repeats with no seam: one period's births, shown at t, t + P, t + 2P... together. */
#pragma once

#include "load/loader.h"

/* Makes the copies that are simulated, from instances that were expanded for this period of scene time. */
bool sr_loop_close(sr_loader *loader, double period, sr_error *error);
