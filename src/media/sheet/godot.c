/* Godot 4 reads Godot 3's text format too, so this is that one. */
#include "base/json.h"
#include "media/sheet/description.h"

#include <stdlib.h>

/* Godot's strings have JSON's escapes. */
static const char *quoted(sr_arena *arena, const char *text)
{
    return sr_json_dump(arena, sr_json_text(text), JSON_ENCODE_ANY);
}

const char *sr_sheet_godot(sr_arena *arena, const sr_sheet_facts *facts)
{
    const sr_clip *clip = facts->clip;
    const int count = facts->layout->count;
    char *text = NULL;
    size_t size = 0;
    FILE *file = sr_required(open_memstream(&text, &size));
    fprintf(file, "[gd_resource type=\"SpriteFrames\" load_steps=%d format=2]\n\n", count + 2);
    fprintf(file, "[ext_resource path=%s type=\"Texture\" id=1]\n\n", quoted(arena, facts->picture));
    for (int i = 0; i < count; i++) {
        const sr_sheet_box box = sr_sheet_frame(facts->layout, i);
        fprintf(file, "[sub_resource type=\"AtlasTexture\" id=%d]\n", i + 1);
        fprintf(file, "atlas = ExtResource( 1 )\nregion = Rect2( %d, %d, %d, %d )\n\n", box.x, box.y, box.width,
                box.height);
    }
    fputs("[resource]\nanimations = [ {\n\"frames\": [", file);
    for (int i = 0; i < count; i++)
        fprintf(file, "%s SubResource( %d )", i ? "," : "", i + 1);
    fprintf(file, " ],\n\"loop\": %s,\n\"name\": \"default\",\n\"speed\": %.6f\n} ]\n",
            clip->sheet.loops ? "true" : "false", (double)clip->fps_numerator / clip->fps_denominator);
    fprintf(file, "__meta__ = {\n\"offset\": Vector2( %.2f, %.2f )\n}", (0.5 - clip->sheet.pivot[0]) * clip->width,
            (0.5 - clip->sheet.pivot[1]) * clip->height);
    const bool written = !ferror(file);
    const bool closed = fclose(file) == 0;
    sr_arena_adopt(arena, text, free);
    return sr_required(written && closed ? text : NULL);
}
