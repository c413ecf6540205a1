/* Results as one HTML page that needs no other file. */
#pragma once

#include "check/result.h"

/* Writes index.html in the folder. */
bool sr_report_save(const char *folder, const sr_check_result *results, size_t count, sr_error *error);
