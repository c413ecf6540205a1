#include "edit/routes.h"

const sr_route_group *const sr_route_groups[] = {
    &sr_file_routes,
    &sr_key_routes,
    NULL,
};
