#include "cli/progress.h"

#include "base/json.h"
#include "base/pool.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, USUAL_COLUMNS = 80 };
static const double redraw_seconds = 0.1;

FILE *sr_progress_lines(const sr_arguments *arguments)
{
    if (!arguments->progress_json)
        return NULL;
    for (size_t i = 0; i < arguments->outputs.count; i++)
        if (strcmp(arguments->outputs.items[i], "-") == 0)
            return stderr;
    return arguments->stats && strcmp(arguments->stats, "-") == 0 ? stderr : stdout;
}

sr_progress sr_progress_start(size_t total, const sr_arguments *arguments)
{
    FILE *lines = sr_progress_lines(arguments);
    return (sr_progress){!lines && !arguments->quiet && isatty(STDERR_FILENO), lines, total, arguments->variant};
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

void sr_progress_update(sr_progress *progress, size_t done)
{
    const double now = sr_clock_seconds();
    /* The first frame also pays for start-up and seeking, so the rate is measured from there. */
    if (done <= 1)
        progress->first_frame_at = now;
    if (!(progress->shown || progress->lines) || (done < progress->total && now - progress->drawn_at < redraw_seconds))
        return;
    progress->drawn_at = now;
    if (progress->lines) {
        sr_json_print(progress->lines,
                      sr_json_pack("{ss si sI sI}", "event", "progress", "variant", (int)progress->variant + 1,
                                   "frames_done", (json_int_t)done, "frames", (json_int_t)progress->total),
                      SR_JSON_ONE_LINE);
        return;
    }

    char bar[BAR_WIDTH + 1] = {0}, pace[64] = "", line[160];
    memset(bar, '#', BAR_WIDTH * done / progress->total);
    if (done > 1 && now > progress->first_frame_at) {
        const double fps = (double)(done - 1) / (now - progress->first_frame_at);
        const long left = (long)((double)(progress->total - done) / fps);
        snprintf(pace, sizeof pace, "  %.1f fps  %ld:%02ld left", fps, left / 60, left % 60);
    }
    snprintf(line, sizeof line, "[%-*s] %zu/%zu%s", BAR_WIDTH, bar, done, progress->total, pace);
    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line);
}

void sr_progress_erase(const sr_progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
}
