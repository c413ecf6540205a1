#include "media/parts/join.h"
#include "cli/command.h"
#include "cli/signals.h"
#include "media/protect.h"

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    if (arguments->outputs.count != 1)
        return sr_usage_error(error, "join writes one movie; name it with -o, once");
    const sr_joining joining = {arguments->operands.items, arguments->operands.count, arguments->outputs.items[0],
                                .stopped = sr_signals_caught};
    for (size_t i = 0; i < joining.part_count; i++)
        sr_protect_input(joining.parts[i], "one of the shards");
    sr_signals_catch_stops();
    if (!sr_check_not_input(joining.output, error) || !sr_join(arena, &joining, error))
        return false;
    if (!arguments->quiet)
        fprintf(stderr, "%zu shard%s joined to %s\n", joining.part_count, joining.part_count == 1 ? "" : "s",
                joining.output);
    return true;
}

const sr_command sr_command_join = {
    .name = "join",
    .operand = "PART...",
    .many_operands = true,
    .needs = "-o MOVIE",
    .help = "make one movie of its shards, without encoding the pictures again",
    .options = SR_OPTIONS_JOIN,
    .run = run,
};
