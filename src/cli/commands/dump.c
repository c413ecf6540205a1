#include "cli/command.h"
#include "cli/csv.h"
#include "render/inspector.h"

#include <math.h>

typedef struct {
    const sr_scene_facts *facts;
    char *row; /* room for every column after the emitter's name */
    bool started;
} csv_table;

enum { FIXED_NUMBERS = 15 };

/* The header waits for the first particle, so that a simulation that is refused prints nothing. */
static void start(csv_table *table)
{
    if (table->started)
        return;
    table->started = true;
    fputs("emitter,id,age,life,x,y,z,vx,vy,vz,size,angle,r,g,b,a", stdout);
    for (size_t i = 0; i < table->facts->variable_count; i++) {
        putchar(',');
        sr_print_csv_field(stdout, table->facts->variables[i]);
    }
    putchar('\n');
}

static char *format_columns(char *text, const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *text++ = ',';
        text = sr_format_float(text, numbers[i]);
    }
    return text;
}

static void print_particle(void *context, const sr_particle *particle)
{
    csv_table *table = context;
    if (ferror(stdout))
        return;
    start(table);
    char *end = table->row;
    *end++ = ',';
    end = sr_format_whole(end, particle->id);
    end = format_columns(end, (const float[]){particle->age, particle->life}, 2);
    end = format_columns(end, particle->position, 3);
    end = format_columns(end, particle->velocity, 3);
    end = format_columns(end, (const float[]){particle->size, particle->angle}, 2);
    end = format_columns(end, particle->color, 4);
    for (size_t i = 0; i < table->facts->variable_count; i++) {
        *end++ = ',';
        if (!isnan(particle->variables[i]))
            end = sr_format_float(end, particle->variables[i]);
    }
    *end++ = '\n';
    sr_print_csv_field(stdout, particle->emitter);
    fwrite(table->row, 1, (size_t)(end - table->row), stdout);
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    if (arguments->at < 0)
        return sr_usage_error(error, "dump needs a time: add --at SECONDS");
    const sr_scene *scene = sr_command_scene(arena, arguments, error);
    if (!scene)
        return false;
    csv_table table = {.facts = sr_scene_describe(scene)};
    table.row = sr_arena_alloc(arena, FIXED_NUMBERS + table.facts->variable_count, SR_NUMBER_TEXT_BYTES + 1);
    if (!sr_scene_particles(scene, arguments->at, sr_command_pool(arena, arguments), print_particle, &table, error))
        return false;
    start(&table);
    return true;
}

const sr_command sr_command_dump = {
    .name = "dump",
    .operand = "SCENE",
    .needs = "--at SECONDS",
    .help = "print the particles alive --at a time, as CSV",
    .options = SR_OPTIONS_SCENE | SR_OPTIONS_AT,
    .run = run,
};
