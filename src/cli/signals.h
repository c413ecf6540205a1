/* Signals must not end the program while unfinished files exist. */
#pragma once

#include <stdbool.h>

/* Turns a closed pipe and a file size limit into failed writes. */
void sr_signals_ignore_write_failures(void);

/* From now on SIGINT, SIGTERM and SIGHUP are only noted. One that comes a second or more after the first ends the
 * program at once, in case it is stuck on a pipe. */
void sr_signals_catch_stops(void);
bool sr_signals_caught(void);
/* Sleeps for a tenth of a second, between two polls. False once a signal has come. */
bool sr_signals_sleep(void);

/* If one was caught, dies of it, so that a calling script stops too. */
void sr_signals_raise_caught(void);
