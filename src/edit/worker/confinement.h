/* Hands the limits of base/confine.h from the server to the processes that it starts. */
#pragma once

#include "edit/route.h"

/* In the server, before it answers anything. It allows the session's folder, and the files that the command line's
 * scene and sets read as they are now. */
void sr_confinement_prepare(const sr_edit_session *session);
/* From then on: given to this program as its first argument, it confines all that the other arguments read. */
const char *sr_confinement_option(void);

/* Confines this process if its first argument is that option, and takes the option away. */
bool sr_confinement_obey(int *argc, char ***argv, sr_error *error);
