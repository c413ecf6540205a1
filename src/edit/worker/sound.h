/* The routes `music` and `sound`, inside a worker. */
#pragma once

#include "edit/route.h"

bool sr_answer_music(sr_request *request, sr_error *error);
bool sr_answer_sound(sr_request *request, sr_error *error);
