#include "edit/server.h"

#include "base/lazy.h"
#include "edit/guard.h"
#include "edit/page.h"
#include "edit/routes.h"
#include "scene/yaml.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MHD_FILE "libmicrohttpd.so.12"
#define MHD(name) SR_LAZY(MHD_FILE, MHD_##name)

/* A body holds at most a scene, which JSON's escapes lengthen. */
enum { USUAL_PORT = 7375, MOST_BODY_BYTES = 2 * SR_MAX_SCENE_BYTES, MOST_CONNECTIONS = 128, IDLE_SECONDS = 120 };
enum { HTTP_TOO_LARGE = 413, HTTP_UNPROCESSABLE = 422 };

struct sr_server {
    sr_arena *arena;
    const sr_edit_session *session;
    sr_access_token token;
    const char *address;
    void **states; /* of each of sr_route_groups */
    struct MHD_Daemon *daemon;
};

/* A request, from its headers until its answer has been sent. */
typedef struct {
    sr_request request;
    SR_ARRAY(char) body;
    bool too_large;
} http_exchange;

/* Styles may be inline because the text editor writes its own. */
static const char *const safety_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
};

static enum MHD_Result respond(struct MHD_Connection *connection, sr_request *request, int status)
{
    if (!request->type) {
        const char *text = request->json ? sr_json_dump(request->arena, request->json, JSON_COMPACT) : "{}";
        request->json = NULL;
        request->bytes = (sr_bytes){(const uint8_t *)text, strlen(text)};
        request->type = "application/json";
    }
    struct MHD_Response *response = sr_required(
        MHD(create_response_from_buffer)(request->bytes.size, (void *)request->bytes.data, MHD_RESPMEM_PERSISTENT));
    MHD(add_response_header)(response, "Content-Type", request->type);
    for (size_t i = 0; i < SR_COUNT(safety_headers); i++)
        MHD(add_response_header)(response, safety_headers[i][0], safety_headers[i][1]);
    const enum MHD_Result queued = MHD(queue_response)(connection, (unsigned)status, response);
    MHD(destroy_response)(response);
    return queued;
}

static enum MHD_Result respond_problem(struct MHD_Connection *connection, sr_request *request, const sr_error *error)
{
    const char *file = sr_arena_copy(request->arena, error->message, (size_t)error->file_length);
    json_decref(request->json);
    request->type = NULL;
    request->json = sr_json_pack("{so so so si si}", "message", sr_json_text(error->message), "cause",
                                 sr_json_text(error->message + error->cause_start), "file", sr_json_text(file), "line",
                                 error->line, "column", error->column);
    const int usual = error->status == SR_BAD_INPUT ? HTTP_UNPROCESSABLE : MHD_HTTP_INTERNAL_SERVER_ERROR;
    return respond(connection, request, request->status ? request->status : usual);
}

static bool refuse(sr_request *request, int status, const char *cause, sr_error *error)
{
    request->status = status;
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "%s", cause);
}

static bool refuse_size(sr_request *request, sr_error *error)
{
    return refuse(request, HTTP_TOO_LARGE,
                  sr_arena_printf(request->arena, "a request may hold at most %d MiB", MOST_BODY_BYTES >> 20), error);
}

static bool admit(const sr_server *self, struct MHD_Connection *connection, sr_request *request, sr_error *error)
{
    __typeof__(&MHD_lookup_connection_value) find = MHD(lookup_connection_value);
    const char *refusal =
        sr_guard_refusal(&self->token, find(connection, MHD_HEADER_KIND, "Host"),
                         find(connection, MHD_HEADER_KIND, "Origin"), find(connection, MHD_GET_ARGUMENT_KIND, "token"));
    if (refusal)
        return refuse(request, SR_HTTP_FORBIDDEN, refusal, error);
    const char *length = find(connection, MHD_HEADER_KIND, "Content-Length");
    return !length || strtoull(length, NULL, 10) <= MOST_BODY_BYTES || refuse_size(request, error);
}

static enum MHD_Result add_argument(void *query, enum MHD_ValueKind kind, const char *key, const char *value)
{
    (void)kind;
    json_object_set_new(query, key, sr_json_text(value));
    return MHD_YES;
}

static void release_json(void *value)
{
    json_decref(value);
}

static bool call(const sr_route *route, struct MHD_Connection *connection, http_exchange *exchange, sr_error *error)
{
    sr_request *request = &exchange->request;
    json_t *body = route->get ? sr_json_pack("{}") : json_loadb(exchange->body.items, exchange->body.count, 0, NULL);
    sr_arena_adopt(request->arena, body, release_json);
    if (route->get)
        MHD(get_connection_values)(connection, MHD_GET_ARGUMENT_KIND, add_argument, body);
    if (!json_is_object(body))
        return refuse(request, SR_HTTP_BAD_REQUEST, "malformed request: its body is not a JSON object", error);
    request->body = body;
    return route->answer(request, error);
}

static bool dispatch(const sr_server *self, struct MHD_Connection *connection, const char *path, const char *method,
                     http_exchange *exchange, sr_error *error)
{
    static const char prefix[] = "/api/";
    sr_request *request = &exchange->request;
    if (exchange->too_large)
        return refuse_size(request, error);
    if (strcmp(method, "GET") == 0 &&
        sr_page_find(request->arena, path, self->token.text, &request->bytes, &request->type))
        return true;
    for (size_t i = 0; sr_route_groups[i] && strncmp(path, prefix, strlen(prefix)) == 0; i++)
        for (const sr_route *route = sr_route_groups[i]->routes; route->name; route++)
            if (strcmp(route->name, path + strlen(prefix)) == 0 && strcmp(method, route->get ? "GET" : "POST") == 0) {
                request->state = self->states[i];
                return call(route, connection, exchange, error);
            }
    return refuse(request, MHD_HTTP_NOT_FOUND, "there is nothing at this address", error);
}

static void receive(http_exchange *exchange, const char *data, size_t size)
{
    exchange->too_large |= exchange->body.count + size > MOST_BODY_BYTES;
    if (exchange->too_large)
        return;
    SR_RESERVE(exchange->body, exchange->body.count + size);
    memcpy(exchange->body.items + exchange->body.count, data, size);
    exchange->body.count += size;
}

/* Called with the headers, then with each part of the body, and once more at its end. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *data, size_t *size, void **context)
{
    (void)version;
    const sr_server *self = server;
    http_exchange *exchange = *context;
    sr_error error = {0};
    errno = 0;
    if (!exchange) {
        exchange = *context = sr_alloc(1, sizeof *exchange);
        exchange->request = (sr_request){.session = self->session, .arena = sr_arena_new()};
        if (admit(self, connection, &exchange->request, &error))
            return MHD_YES;
    } else if (*size) {
        receive(exchange, data, *size);
        *size = 0;
        return MHD_YES;
    } else if (exchange->request.status) {
        return MHD_NO; /* it has been refused already */
    } else if (dispatch(self, connection, path, method, exchange, &error)) {
        return respond(connection, &exchange->request, SR_HTTP_OK);
    }
    return respond_problem(connection, &exchange->request, &error);
}

static void complete(void *server, struct MHD_Connection *connection, void **context,
                     enum MHD_RequestTerminationCode reason)
{
    (void)server, (void)connection, (void)reason;
    http_exchange *exchange = *context;
    if (!exchange)
        return;
    json_decref(exchange->request.json);
    sr_arena_free(&exchange->request.arena);
    free(exchange->body.items);
    free(exchange);
    *context = NULL;
}

/* The socket, or -1 with errno set. */
static int listen_on_loopback(int *port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;
    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        close(listener);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

static bool serve(sr_server *self, int wanted_port, sr_error *error)
{
    int port = wanted_port < 0 ? USUAL_PORT : wanted_port, listener = listen_on_loopback(&port);
    if (listener < 0 && wanted_port < 0) {
        port = 0;
        listener = listen_on_loopback(&port);
    }
    if (listener < 0)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot listen on port %d: %s", port, strerror(errno));
    self->address = sr_arena_printf(self->arena, "http://127.0.0.1:%d/?token=%s", port, self->token.text);
    self->daemon = MHD(start_daemon)(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, handle, self,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, complete, self, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return self->daemon || sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot start the HTTP server");
}

sr_server *sr_server_start(const sr_edit_session *session, int port, sr_error *error)
{
    if (sr_composer.fault)
        return sr_fail_null(error, SR_SYSTEM_FAILURE, SR_NOWHERE,
                            "this build has no composer, because %s; mend that and build again", sr_composer.fault);
    sr_access_token token;
    if (!sr_lazy_load(MHD_FILE, error) || !sr_guard_make_token(&token, error))
        return NULL;
    size_t count = 0;
    while (sr_route_groups[count])
        count++;
    sr_arena *arena = sr_arena_new();
    sr_server *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_server){arena, session, token, .states = (void **)sr_arena_alloc(arena, count, sizeof(void *))};
    for (size_t i = 0; i < count; i++)
        if (sr_route_groups[i]->start)
            self->states[i] = sr_route_groups[i]->start(session);
    if (!serve(self, port, error))
        sr_server_stop(&self);
    return self;
}

const char *sr_server_address(const sr_server *server)
{
    return server->address;
}

void sr_server_stop(sr_server **server)
{
    sr_server *self = *server;
    if (!self)
        return;
    for (size_t i = 0; sr_route_groups[i]; i++)
        if (sr_route_groups[i]->interrupt)
            sr_route_groups[i]->interrupt(self->states[i]);
    if (self->daemon)
        MHD(stop_daemon)(self->daemon);
    for (size_t i = 0; sr_route_groups[i]; i++)
        if (sr_route_groups[i]->stop)
            sr_route_groups[i]->stop(self->states[i]);
    sr_arena *arena = self->arena;
    sr_arena_free(&arena);
    *server = NULL;
}
