#include "edit/routes.h"

const sr_route_group *const sr_route_groups[] = {
    NULL,
};
