/* Results as one HTML page that needs no other file. */
#pragma once

#include "check/report/markup.h"

sr_results_printer sr_print_html_report;
