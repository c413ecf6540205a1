#include "base/base64.h"
#include "check/report/markup.h"
#include "check/report/page.h"

#include <math.h>

static void print_picture(FILE *file, const char *role, sr_bytes png)
{
    if (!png.size)
        return;
    fprintf(file, "<figure><img class=\"%s\" alt=\"%s\" src=\"data:image/png;base64,", role, role);
    sr_arena *scratch = sr_arena_new();
    fputs(sr_base64_encode(scratch, png), file);
    sr_arena_free(&scratch);
    fprintf(file, "\"><figcaption>%s</figcaption></figure>\n", role);
}

static bool has_pictures(const sr_compared_frame *frame)
{
    return frame->before.size && frame->after.size;
}

static void print_frame(FILE *file, const sr_compared_frame *frame)
{
    fprintf(file, "<div class=\"frame\"%s><div class=\"caption\">frame %lld: ",
            frame->measured.differs ? " data-differs" : "", (long long)frame->number);
    if (frame->measured.differs)
        fprintf(file, "differs; score %.2f", frame->measured.score);
    else
        fputs(isinf(frame->measured.psnr) ? "identical" : "within the tolerance", file);
    if (isfinite(frame->measured.psnr))
        fprintf(file, "; PSNR %.1f dB", frame->measured.psnr);
    fputs("</div>\n", file);
    print_picture(file, "before", frame->before);
    print_picture(file, "after", frame->after);
    print_picture(file, "difference", frame->difference);
    fputs("</div>\n", file);
}

static void print_frames(FILE *file, const sr_check_result *result)
{
    size_t printed = 0;
    for (size_t i = 0; i < result->frame_count; i++) {
        if (!has_pictures(&result->frames[i]))
            continue;
        if (printed++ == 0)
            fputs("<div class=\"frames\">\n", file);
        print_frame(file, &result->frames[i]);
    }
    if (printed)
        fputs("</div>\n", file);
}

static void print_scene(FILE *file, const sr_check_result *result)
{
    const bool failed = sr_check_failed(result);
    fprintf(file,
            "<section class=\"scene%s\" tabindex=\"-1\">\n<h2><span class=\"verdict\">%s</span> <span class=\"name\">",
            failed ? " failed" : "", sr_check_label(result));
    sr_print_markup_text(file, result->scene);
    fputs("</span></h2>\n", file);
    sr_print_markup_causes(file, result, "<p class=\"cause\">", "</p>\n");
    if (result->verdict != SR_VERDICT_SAME)
        print_frames(file, result);
    fputs("</section>\n", file);
}

void sr_print_html_report(FILE *file, const sr_check_result *results, size_t count)
{
    size_t failed = 0;
    for (size_t i = 0; i < count; i++)
        failed += sr_check_failed(&results[i]);
    fputs(sr_report_page.before_summary, file);
    fprintf(file, "<h1>%zu of %zu %s %s</h1>", failed ? failed : count, count, count == 1 ? "scene" : "scenes",
            failed ? "failed" : "passed");
    fputs(sr_report_page.before_scenes, file);
    for (size_t i = 0; i < count; i++)
        if (sr_check_failed(&results[i]))
            print_scene(file, &results[i]);
    for (size_t i = 0; i < count; i++)
        if (!sr_check_failed(&results[i]))
            print_scene(file, &results[i]);
    fputs(sr_report_page.after_scenes, file);
}
