/* Results as JUnit XML, which CI servers display. */
#pragma once

#include "check/result.h"

bool sr_junit_save(const char *path, const sr_check_result *results, size_t count, sr_error *error);
