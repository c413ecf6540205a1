#include "edit/worker/sheet_facts.h"

#include <string.h>

static const char *const fields[SR_CUE_COLUMNS] = {
    [SR_CUE_TIME] = "time",
    [SR_CUE_BURST_TIME] = "burstTime",
    [SR_CUE_DEVICE_DELAY] = "deviceDelay",
    [SR_CUE_PREFIRE] = "prefire",
    [SR_CUE_SHELL] = "shell",
    [SR_CUE_EFFECT] = "effect",
    [SR_CUE_FREE_NAME] = "freeName",
    [SR_CUE_X] = "x",
    [SR_CUE_Y] = "y",
    [SR_CUE_Z] = "z",
    [SR_CUE_COORDINATES] = "coordinates",
    [SR_CUE_POSITION] = "position",
    [SR_CUE_CALIBER] = "caliber",
    [SR_CUE_ANGLE] = "angle",
    [SR_CUE_ANGLES] = "angles",
};

static json_t *describe_column(sr_arena *arena, const sr_cue_columns *columns, sr_cue_column column)
{
    const int place = columns->places[column];
    const char *heading =
        place >= 0 && columns->header ? sr_row_cell(columns->header, place) : sr_cue_column_heading(arena, column);
    return sr_json_pack("{s:i, s:o, s:f, s:f}", "index", place, "heading", sr_json_text(heading), "scale",
                        columns->units[column].scale, "fps", columns->units[column].fps);
}

static void add_cell_units(json_t *units, const sr_cue_columns *columns, const sr_sheet_row *row)
{
    for (int column = 0; column < SR_CUE_COLUMNS; column++) {
        sr_column_unit unit = columns->units[column];
        const char *cell = sr_row_cell(row, columns->places[column]);
        const char *name = unit.dimension == SR_UNITLESS ? "" : cell + sr_cell_unit(cell, &unit);
        if (*name)
            json_object_set_new(units, name + strspn(name, " "), json_real(unit.scale));
    }
}

json_t *sr_sheet_facts(sr_arena *arena, const sr_sheet *sheet, const sr_cue_sheet_layout *layout)
{
    const sr_cue_columns *columns = &layout->columns;
    json_t *described = sr_json_pack("{}"), *units = sr_json_pack("{}"), *others = sr_json_pack("[]");
    for (int column = 0; column < SR_CUE_COLUMNS; column++)
        if (fields[column])
            sr_json_add(described, fields[column], describe_column(arena, columns, (sr_cue_column)column));
    for (size_t i = columns->header ? (size_t)(columns->first_row - sheet->rows) : 0; i < sheet->count; i++) {
        if (layout->is_cue[i])
            add_cell_units(units, columns, &sheet->rows[i]);
        else
            sr_json_add(others, NULL, sr_json_texts(sheet->rows[i].cells, sheet->rows[i].count));
    }
    /* Spreadsheets part cells with semicolons where the comma is their decimal mark. */
    const char usual_mark = sheet->separator == ';' ? ',' : '.';
    return sr_json_pack("{s:o, s:o, s:i, s:b, s:o, s:o, s:f, s:o}", "separator",
                        sr_json_text((char[]){sheet->separator, '\0'}), "decimalMark",
                        sr_json_text((char[]){layout->decimal_mark ? layout->decimal_mark : usual_mark, '\0'}),
                        "headerLine", columns->header ? columns->header->line : 0, "cobra", columns->cobra, "columns",
                        described, "units", units, "shortestClimb", layout->shortest_climb, "otherRows", others);
}
