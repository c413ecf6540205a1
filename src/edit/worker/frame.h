/* The route `frame`, inside a worker. */
#pragma once

#include "edit/route.h"

bool sr_answer_frame(sr_request *request, sr_error *error);
