#include "check/report/json.h"

static json_t *region_json(sr_picture_region region)
{
    return sr_json_pack("{si si si si}", "x", region.x, "y", region.y, "width", region.width, "height", region.height);
}

static json_t *result_json(const sr_check_result *result)
{
    json_t *frames = sr_json_pack("[]");
    for (size_t i = 0; i < result->frame_count; i++) {
        const sr_compared_frame *frame = &result->frames[i];
        sr_json_add(frames, NULL,
                    sr_json_pack("{so sb si si so so so}", "frame", sr_json_count(frame->number), "differs",
                                 frame->measured.differs, "width", frame->width, "height", frame->height, "score",
                                 sr_json_rounded("%.3f", frame->measured.score), "psnr",
                                 sr_json_rounded("%.2f", frame->measured.psnr), "worst",
                                 region_json(frame->measured.worst)));
    }
    json_t *json = sr_json_pack("{}");
    sr_json_add(json, "scene", sr_json_text(result->scene));
    sr_json_add(json, "verdict", sr_json_text(sr_verdict_name(result->verdict)));
    sr_json_add(json, "emitter", sr_json_text(result->emitter));
    sr_json_add(json, "key", sr_json_text(result->key));
    sr_json_add(json, "first_frame", sr_json_count(result->first_frame));
    sr_json_add(json, "count_before", sr_json_count(result->count_before));
    sr_json_add(json, "count_after", sr_json_count(result->count_after));
    sr_json_add(json, "asset", sr_json_text(result->asset));
    sr_json_add(json, "recorded_by", sr_json_text(result->recorded_by));
    sr_json_add(json, "message", sr_json_text(result->message));
    sr_json_add(json, "updated", json_boolean(result->updated));
    sr_json_add(json, "failed_expectations",
                sr_json_texts(result->failed_expectations, result->failed_expectation_count));
    sr_json_add(json, "frames", frames);
    return json;
}

json_t *sr_check_json(const sr_check_result *results, size_t count)
{
    json_t *scenes = sr_json_pack("[]");
    for (size_t i = 0; i < count; i++)
        sr_json_add(scenes, NULL, result_json(&results[i]));
    return sr_json_pack("{so}", "scenes", scenes);
}

static json_t *measure_json(double value)
{
    return sr_json_rounded("%.6g", value);
}

static json_t *side_json(const sr_comparison *comparison, int side)
{
    const sr_frame_source *source = &comparison->sources[side];
    const sr_frame_comparison *frame = &comparison->frames[comparison->resized < 0 ? 0 : comparison->resized];
    json_t *json = sr_json_pack("{so si si so}", "path", sr_json_text(source->path), "width", frame->width[side],
                                "height", frame->height[side], "frames", sr_json_count(source->frames));
    if (comparison->worst >= 0)
        sr_json_add(json, "worst_file", sr_json_text(sr_frame_source_file(source, comparison->worst)));
    return json;
}

static json_t *sound_json(const sr_sound_difference *sound)
{
    return sr_json_pack("{sb so so so s[oo]}", "differs", sound->differs, "score", measure_json(sound->score),
                        "first_at", measure_json(sound->first_at), "worst_at", measure_json(sound->worst_at), "seconds",
                        measure_json(sound->seconds[0]), measure_json(sound->seconds[1]));
}

json_t *sr_comparison_json(const sr_comparison *comparison)
{
    const char *verdict = comparison->resized >= 0   ? "size"
                          : comparison->other_length ? "length"
                          : comparison->differing    ? "picture"
                          : comparison->differs      ? "sound"
                                                     : "same";
    const bool has_worst = comparison->worst >= 0;
    const sr_difference worst = has_worst ? comparison->frames[comparison->worst].difference : (sr_difference){0};
    json_t *json = sr_json_pack("{ss sb}", "verdict", verdict, "same", !comparison->differs);
    sr_json_add(json, "tolerance", measure_json(comparison->tolerance));
    sr_json_add(json, "score", measure_json(worst.score));
    sr_json_add(json, "psnr", measure_json(comparison->psnr));
    sr_json_add(json, "identical", json_boolean(sr_comparison_is_identical(comparison)));
    sr_json_add(json, "skipped", sr_json_texts(comparison->skipped.items, comparison->skipped.count));
    sr_json_add(json, "sound", comparison->sound_compared ? sound_json(&comparison->sound) : json_null());
    sr_json_add(json, "a", side_json(comparison, 0));
    sr_json_add(json, "b", side_json(comparison, 1));
    sr_json_add(json, "frames", sr_json_count(comparison->compared));
    sr_json_add(json, "differing_frames", sr_json_count(comparison->differing));
    sr_json_add(json, "first_frame", sr_json_count(comparison->first));
    sr_json_add(json, "worst_frame", sr_json_count(comparison->worst));
    sr_json_add(json, "worst_region", has_worst ? region_json(worst.worst) : json_null());
    return json;
}
