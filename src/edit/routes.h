#pragma once

#include "edit/route.h"

extern const sr_route_group sr_draft_routes, sr_export_routes, sr_file_routes, sr_library_routes, sr_key_routes;

/* Ends with NULL. */
extern const sr_route_group *const sr_route_groups[];
