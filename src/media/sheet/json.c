#include "base/json.h"
#include "media/sheet/description.h"

#include <math.h>

static json_t *fps_json(const sr_clip *clip)
{
    return sr_json_rounded("%.9g", (double)clip->fps_numerator / clip->fps_denominator);
}

static json_t *pivot_json(const sr_sprite_sheet *sheet)
{
    return sr_json_pack("{so so}", "x", sr_json_rounded("%.4f", sheet->pivot[0]), "y",
                        sr_json_rounded("%.4f", sheet->pivot[1]));
}

static json_t *meta_json(const sr_sheet_facts *facts)
{
    const sr_clip *clip = facts->clip;
    const sr_sheet_layout *layout = facts->layout;
    json_t *tag = sr_json_pack("{so si si ss}", "name", sr_json_text(facts->name), "from", 0, "to", layout->count - 1,
                               "direction", "forward");
    json_t *meta =
        sr_json_pack("{ss so ss s{si si} ss si si si so sb so sb s[o]}", "app", "sparkreel", "image",
                     sr_json_text(facts->picture), "format", clip->transparent ? "RGBA8888" : "RGB888", "size", "w",
                     layout->width, "h", layout->height, "scale", "1", "columns", layout->columns, "rows", layout->rows,
                     "padding", clip->sheet.padding, "fps", fps_json(clip), "loop", clip->sheet.loops, "pivot",
                     pivot_json(&clip->sheet), "premultipliedAlpha", clip->premultiplied, "frameTags", tag);
    for (size_t i = 0; i < clip->provenance.tag_count; i++)
        sr_json_add(meta, clip->provenance.tags[i].key, sr_json_text(clip->provenance.tags[i].value));
    return meta;
}

static json_t *frame_json(const sr_sheet_facts *facts, int index)
{
    const sr_clip *clip = facts->clip;
    const sr_sheet_box box = sr_sheet_frame(facts->layout, index);
    const double milliseconds = 1000.0 * clip->fps_denominator / clip->fps_numerator;
    const json_int_t duration = llround((index + 1) * milliseconds) - llround(index * milliseconds);
    json_t *frame = sr_json_pack("{s{si si si si} sb sb s{si si si si} s{si si} sI}", "frame", "x", box.x, "y", box.y,
                                 "w", box.width, "h", box.height, "rotated", false, "trimmed", false,
                                 "spriteSourceSize", "x", 0, "y", 0, "w", box.width, "h", box.height, "sourceSize", "w",
                                 box.width, "h", box.height, "duration", duration);
    /* Engines obey these, which would move the sprites of a game that was built on a plain sheet. */
    if (clip->sheet.columns || clip->sheet.trimmed) {
        sr_json_add(frame, "pivot", pivot_json(&clip->sheet));
        sr_json_add(frame, "anchor", pivot_json(&clip->sheet));
    }
    return frame;
}

const char *sr_sheet_json(sr_arena *arena, const sr_sheet_facts *facts)
{
    const int count = facts->layout->count, digits = count > 10000 ? 5 : 4;
    json_t *frames = sr_json_pack("{}"), *names = sr_json_pack("[]"), *keyed_names = sr_json_pack("[]");
    for (int i = 0; i < count; i++) {
        const char *name = sr_arena_printf(arena, "%s_%0*d", facts->name, digits, i);
        sr_json_add(frames, name, frame_json(facts, i));
        sr_json_add(names, NULL, sr_json_text(name));
        sr_json_add(keyed_names, NULL,
                    sr_json_pack("{so so}", "key", sr_json_text(facts->name), "frame", sr_json_text(name)));
    }
    json_t *for_pixi = sr_json_pack("{}");
    sr_json_add(for_pixi, facts->name, names);
    json_t *for_phaser =
        sr_json_pack("[{so ss so si so}]", "key", sr_json_text(facts->name), "type", "frame", "frameRate",
                     fps_json(facts->clip), "repeat", facts->clip->sheet.loops ? -1 : 0, "frames", keyed_names);
    return sr_json_dump(arena,
                        sr_json_pack("{so so so so}", "frames", frames, "animations", for_pixi, "anims", for_phaser,
                                     "meta", meta_json(facts)),
                        SR_JSON_INDENTED);
}
