/* What checking one scene found. Every report is written from these. */
#pragma once

#include "base/file.h"
#include "check/compare/difference.h"

typedef enum {
    SR_VERDICT_SAME,
    SR_VERDICT_SIMULATION,
    SR_VERDICT_PICTURE,
    SR_VERDICT_SOUND,
    SR_VERDICT_EXPECTATION,
    SR_VERDICT_MISSING,
    SR_VERDICT_ERROR,
    SR_VERDICT_COUNT
} sr_verdict;

static inline const char *sr_verdict_name(sr_verdict verdict)
{
    static const char *const names[SR_VERDICT_COUNT] = {"same",   "simulation", "picture", "sound",
                                                        "expect", "missing",    "error"};
    return names[verdict];
}

typedef struct {
    int64_t number;
    int width, height;                  /* of the pictures, which are smaller than the scene */
    sr_difference measured;             /* in the pictures' pixels */
    sr_bytes before, after, difference; /* PNG files; empty unless they were asked for and exist */
} sr_compared_frame;

/* Text that does not apply is NULL, and such a number is negative. */
typedef struct {
    const char *scene; /* as it was typed */
    sr_verdict verdict;
    const char *message; /* one line; may be empty for `same` */
    const char *emitter;
    const char *key;         /* the first that differs, of those that shape the picture */
    const char *recorded_by; /* the version of sparkreel that the baseline is from */
    int64_t first_frame, count_before, count_after;
    const char *asset; /* the first that changed */
    const char *const *failed_expectations;
    size_t failed_expectation_count;
    const sr_compared_frame *frames;
    size_t frame_count;
    bool updated;     /* --update wrote its baseline */
    sr_status status; /* of an `error` */
    double seconds;   /* that checking it took */
} sr_check_result;

/* A baseline that was just brought up to date is no failure. */
static inline bool sr_check_failed(const sr_check_result *result)
{
    return result->failed_expectation_count || (result->verdict != SR_VERDICT_SAME && !result->updated);
}

/* The word that a person is shown. */
static inline const char *sr_check_label(const sr_check_result *result)
{
    return result->updated && !sr_check_failed(result) ? "updated" : sr_verdict_name(result->verdict);
}
