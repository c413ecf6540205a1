/* Tells one build from another, for naming what is kept in a cache. */
#pragma once

#include <stdint.h>

uint64_t sr_build_hash(void);
