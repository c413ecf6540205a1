/* The routes that run a scene, which each hand their request to a worker process. */
#pragma once

#include "edit/route.h"

extern const sr_route_group sr_worker_routes;
