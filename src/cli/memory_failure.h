#pragma once

/* From now on, running out of memory on any thread removes the unfinished files, says so and exits with 3. */
void sr_exit_when_out_of_memory(void);
