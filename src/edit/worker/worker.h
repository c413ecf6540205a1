/* The inside of a worker process, which answers the server's requests one at a time. */
#pragma once

#include <stdbool.h>

bool sr_is_edit_worker(int argc, char **argv);
/* It ends when the server does. */
void sr_edit_worker_serve(char **argv);
