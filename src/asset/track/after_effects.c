/* An After Effects camera. Its space is in pixels, with y down and z into the picture. */
#include "asset/track/keyframe_text.h"
#include "asset/track/readers.h"

enum { POSITION, X, Y, Z, INTEREST, ORIENTATION, TURN_X, TURN_Y, TURN_Z, ROTATION, ZOOM, PROPERTIES };

/* A layer with no source, such as a null, states this size whatever the composition's. */
enum { NULL_SIDE = 100, PIXELS_A_METRE = 100 };

static const struct {
    const char *name;
    int width;
} properties[PROPERTIES] = {{"Position", 3},          {"X Position", 1},  {"Y Position", 1}, {"Z Position", 1},
                            {"Point of Interest", 3}, {"Orientation", 3}, {"X Rotation", 1}, {"Y Rotation", 1},
                            {"Z Rotation", 1},        {"Rotation", 1},    {"Zoom", 1}};

typedef struct {
    sr_keyed of[PROPERTIES];
    float height; /* that the zoom is divided by */
} pasted_rig;

static sr_vec upright(sr_vec a)
{
    return (sr_vec){a.x, -a.y, -a.z};
}

static sr_basis aim(sr_vec toward)
{
    const sr_vec back = sr_length(toward) > 0 ? sr_normalize(sr_scale(toward, -1)) : (sr_vec){0, 0, 1};
    const sr_vec level = sr_cross((sr_vec){0, 1, 0}, back);
    const sr_vec right = sr_length(level) > 1e-6f ? sr_normalize(level) : (sr_vec){1, 0, 0};
    return (sr_basis){right, sr_cross(back, right), back};
}

static sr_affine pose_pasted(const void *context, double at, float *lens)
{
    const pasted_rig *rig = context;
    sr_vec place = sr_keyed_vector(&rig->of[POSITION], at, (sr_vec){0}), turns = {0};
    float *const singles[PROPERTIES] = {
        [X] = &place.x,      [Y] = &place.y,      [Z] = &place.z, [TURN_X] = &turns.x,
        [TURN_Y] = &turns.y, [TURN_Z] = &turns.z, [ZOOM] = lens,  [ROTATION] = &turns.z};
    for (int i = 0; i < PROPERTIES; i++)
        if (singles[i])
            sr_keyed_at(&rig->of[i], at, singles[i]);
    *lens /= rig->height;
    const sr_basis aimed = aim(upright(sr_sub(sr_keyed_vector(&rig->of[INTEREST], at, place), place)));
    const sr_basis oriented = sr_turn_in_order("zyx", upright(sr_keyed_vector(&rig->of[ORIENTATION], at, (sr_vec){0})));
    return (sr_affine){sr_basis_mul(aimed, sr_basis_mul(oriented, sr_turn_in_order("zyx", upright(turns)))),
                       upright(place)};
}

static bool read_keys(sr_track_reader *self, const sr_pasted_property *property, int width, sr_keyed *keyed)
{
    const sr_sheet *sheet = &property->sheet;
    const size_t count = sheet->count - 1;
    *keyed = (sr_keyed){sr_arena_alloc(self->arena, count, sizeof(double)),
                        sr_arena_alloc(self->arena, count * (size_t)width, sizeof(float)), count, width};
    for (size_t key = 0; key < count; key++) {
        const sr_sheet_row *row = &sheet->rows[key + 1];
        if (row->count != (size_t)width + 1)
            return sr_fail(self->error, SR_BAD_INPUT, sr_row_where(sheet, row),
                           "a key of a camera's \"%s\" is a frame and %d number%s", property->name, width,
                           width > 1 ? "s" : "");
        if (!sr_sheet_number(sheet, row, 0, &keyed->times[key], self->error))
            return false;
        if (key && keyed->times[key] < keyed->times[key - 1])
            return sr_fail(self->error, SR_BAD_INPUT, sr_row_where(sheet, row), "frames must rise, but %g follows %g",
                           keyed->times[key], keyed->times[key - 1]);
        for (int part = 0; part < width; part++) {
            double number = 0;
            if (!sr_sheet_number(sheet, row, part + 1, &number, self->error))
                return false;
            keyed->values[key * (size_t)width + (size_t)part] = (float)number;
        }
    }
    return sr_track_note(self, keyed);
}

bool sr_read_after_effects(sr_track_reader *self, const sr_sheet *sheet)
{
    const sr_keyframe_text *text = sr_keyframe_text_read(self->arena, sheet, self->error);
    if (!text)
        return false;
    pasted_rig rig = {0};
    for (int i = 0; i < PROPERTIES; i++) {
        const sr_pasted_property *property = sr_pasted_own(text, properties[i].name);
        if (property && !read_keys(self, property, properties[i].width, &rig.of[i]))
            return false;
    }
    if (!rig.of[POSITION].count && !(rig.of[X].count && rig.of[Y].count && rig.of[Z].count))
        return sr_track_refuse(self, "it has no Position; copy the camera's Position, Orientation and Zoom together");
    rig.of[ORIENTATION].way = SR_KEYS_ANGLES;
    const bool sized = rig.of[ZOOM].count && text->height > NULL_SIDE;
    rig.height = sized ? (float)text->height : 1;
    self->track = (sr_camera_track){.counts_frames = true,
                                    .fps = text->fps,
                                    .measure = sized                ? SR_LENS_HEIGHTS
                                               : rig.of[ZOOM].count ? SR_LENS_PIXELS
                                                                    : SR_LENS_UNKNOWN,
                                    .unit = 1.0f / PIXELS_A_METRE,
                                    .y_down = true};
    return sr_track_bake(self, pose_pasted, &rig);
}
