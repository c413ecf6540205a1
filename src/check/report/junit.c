#include "check/report/markup.h"

static void print_failure(FILE *file, const sr_check_result *result)
{
    const char *element = result->verdict == SR_VERDICT_ERROR ? "error" : "failure";
    fprintf(file, "      <%s type=\"%s\" message=\"", element, sr_verdict_name(result->verdict));
    sr_print_markup_text(file, result->message);
    fputs("\">", file);
    /* Some servers show only the attribute, and others only the text. */
    sr_print_markup_causes(file, result, "", "\n");
    fprintf(file, "</%s>\n", element);
}

static void print_case(FILE *file, const sr_check_result *result)
{
    fputs("    <testcase classname=\"sparkreel\" name=\"", file);
    sr_print_markup_text(file, result->scene);
    fprintf(file, "\" time=\"%.3f\">\n", result->seconds);
    if (sr_check_failed(result))
        print_failure(file, result);
    fputs("    </testcase>\n", file);
}

void sr_print_junit(FILE *file, const sr_check_result *results, size_t count)
{
    size_t failed = 0, errors = 0;
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        failed += sr_check_failed(&results[i]);
        errors += results[i].verdict == SR_VERDICT_ERROR;
        seconds += results[i].seconds;
    }
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"sparkreel check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"0\" "
            "time=\"%.3f\">\n",
            count, failed - errors, errors, seconds);
    for (size_t i = 0; i < count; i++)
        print_case(file, &results[i]);
    fputs("  </testsuite>\n</testsuites>\n", file);
}
