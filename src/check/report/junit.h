/* Results as JUnit XML, which CI servers display. */
#pragma once

#include "check/report/markup.h"

sr_results_printer sr_print_junit;
