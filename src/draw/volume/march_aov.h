/* A pass of data is marched as white smoke, lit by the pass's values. */
#pragma once

#include "draw/volume/ray_packet.h"

/* What to shade with in place of a gas's own. */
sr_gas_optics sr_aov_optics(sr_gas_optics optics, sr_aov aov);

/* Gives the rays that are listed in `met` their light, and the matter to shade. */
void sr_march_read_values(const sr_volume *volume, const sr_shot *shot, sr_ray_packet *packet, const int *met,
                          int count);
