#pragma once

#include "edit/route.h"

/* Ends with NULL. */
extern const sr_route_group *const sr_route_groups[];
