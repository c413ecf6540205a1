#include "edit/routes.h"

#include "edit/worker/routes.h"

const sr_route_group *const sr_route_groups[] = {
    &sr_draft_routes, &sr_export_routes, &sr_file_routes, &sr_library_routes, &sr_key_routes, &sr_worker_routes, NULL,
};
