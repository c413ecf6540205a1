/* The composer's HTTP server. It answers on threads of its own. */
#pragma once

#include "edit/route.h"

typedef struct sr_server sr_server;

/* Listens on 127.0.0.1. A port of 0 is any, and a negative one is the usual one or else any. The session is borrowed.
 */
sr_server *sr_server_start(const sr_edit_session *session, int port, sr_error *error);
/* The page's, with the token. */
const char *sr_server_address(const sr_server *server);
void sr_server_stop(sr_server **server);
