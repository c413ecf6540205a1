/* Unsaved work, kept in the user's state folder under the real path of its file. */
#pragma once

#include "edit/route.h"

void sr_draft_drop(const sr_request *request, const char *path);
