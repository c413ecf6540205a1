/* Inputs at the edge of each parser, and any that broke one. A target aborts on a broken promise, and the sanitisers
 * catch the rest. */
#include "scratch.h"
#include "targets.h"

#include <glob.h>

TestSuite(regressions, .init = enter_scratch, .fini = leave_scratch);

Test(regressions, every_kept_input_is_read_or_refused_cleanly)
{
    size_t replayed = 0;
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        glob_t found = {0};
        glob(sr_arena_printf(scratch.arena, "%s/tests/fuzz/regressions/%s-*", SR_SOURCE_ROOT, target->name), 0, NULL,
             &found);
        for (size_t i = 0; i < found.gl_pathc; i++, replayed++)
            fuzz_run(target, read_file(found.gl_pathv[i]));
        globfree(&found);
    }
    cr_expect_gt(replayed, 0);
}
