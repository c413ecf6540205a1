/* The XML and HTML reports, and what they share. */
#pragma once

#include "check/result.h"

#include <stdio.h>

/* Safe between tags and in a quoted attribute. XML cannot hold most control characters, even as references, so they
 * become their pictures (U+2400 on); bytes that are not UTF-8 become U+FFFD. */
void sr_print_markup_text(FILE *file, const char *text);

/* The result's message, then each failed expectation that the message does not give, between those tags. */
void sr_print_markup_causes(FILE *file, const sr_check_result *result, const char *open, const char *close);

typedef void sr_results_printer(FILE *file, const sr_check_result *results, size_t count);
/* One HTML page that needs no other file. */
sr_results_printer sr_print_html_report;
/* JUnit XML, which CI servers display. */
sr_results_printer sr_print_junit;

/* Saves what `print` writes. The file takes its name only when it is whole. */
bool sr_markup_save(sr_arena *arena, const char *path, sr_results_printer *print, const sr_check_result *results,
                    size_t count, sr_error *error);
