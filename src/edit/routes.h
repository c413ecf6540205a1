#pragma once

#include "edit/route.h"

extern const sr_route_group sr_file_routes, sr_key_routes;

/* Ends with NULL. */
extern const sr_route_group *const sr_route_groups[];
