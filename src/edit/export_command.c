#include "edit/export_command.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SETS = 1000 };

typedef struct {
    sr_request *request;
    sr_arena *arena;
    SR_ARRAY(const char *) words;
} command_builder;

static void add(command_builder *self, const char *word, const char *value)
{
    SR_PUSH(self->words, sr_arena_text(self->arena, word));
    if (value)
        SR_PUSH(self->words, sr_arena_text(self->arena, value));
}

static bool refuse(sr_request *request, const char *what, const char *cause, sr_error *error)
{
    request->status = SR_HTTP_BAD_REQUEST;
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"%s\" %s", what, cause);
}

static bool add_option(command_builder *self, const char *name, const json_t *value, sr_error *error)
{
    const sr_export_option *option = self->request->session->export_options;
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    if (!option->name)
        return refuse(self->request, name, "is not an option of an export", error);
    if (option->value ? !json_is_string(value) : !json_is_true(value))
        return refuse(self->request, name, option->value ? "takes a text" : "takes no value", error);
    /* Many take a file in place of a colour or a number, so each is held to the folder as if it named one. */
    const char *text = json_string_value(value), *equals = text ? strchr(text, '=') : NULL;
    if ((text && *text && !sr_request_confine(self->request, text, error)) ||
        (equals && equals[1] && !sr_request_confine(self->request, equals + 1, error)))
        return false;
    add(self, sr_arena_printf(self->arena, "--%s", name), text);
    return true;
}

static bool add_settings(command_builder *self, const json_t *sets, json_t *options, sr_error *error)
{
    if (!json_is_array(sets) || json_array_size(sets) > MOST_SETS || !json_is_object(options))
        return refuse(self->request, "sets", "must be a short list, and \"options\" a map", error);
    for (size_t i = 0; i < json_array_size(sets); i++) {
        if (!json_is_string(json_array_get(sets, i)))
            return refuse(self->request, "sets", "must hold texts", error);
        add(self, "-D", json_string_value(json_array_get(sets, i)));
    }
    for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at))
        if (!add_option(self, json_object_iter_key(at), json_object_iter_value(at), error))
            return false;
    return true;
}

static void print_quoted(FILE *line, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%@:,./";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fputs(quote, line);
    for (; *word; word++)
        fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, line);
    fputs(quote, line);
}

static const char *shell_line(const command_builder *self)
{
    char *text = NULL;
    size_t size = 0;
    FILE *line = sr_required(open_memstream(&text, &size));
    for (size_t i = 0; i < self->words.count; i++) {
        fputs(i ? " " : "", line);
        print_quoted(line, self->words.items[i]);
    }
    fclose(line);
    sr_arena_adopt(self->arena, sr_required(text), free);
    return text;
}

/* So that it is taken neither for an option nor for a standard stream. */
static const char *as_file(sr_arena *arena, const char *path)
{
    return sr_arena_printf(arena, "%s%s", *path == '-' ? "./" : "", path);
}

bool sr_export_command_read(sr_request *request, sr_arena *arena, sr_export_command *command, sr_error *error)
{
    const sr_edit_session *session = request->session;
    const char *scene = NULL, *output = NULL;
    json_t *sets = NULL, *options = NULL;
    if (!sr_request_unpack(request, error, "{ss ss so so}", "path", &scene, "output", &output, "sets", &sets, "options",
                           &options) ||
        !sr_request_confine(request, scene, error) || !sr_request_confine(request, output, error))
        return false;
    *command = (sr_export_command){as_file(arena, scene), as_file(arena, output)};
    command_builder self = {request, arena};
    add(&self, "sparkreel", NULL);
    add(&self, "render", command->scene);
    add(&self, "-o", command->output);
    const bool ok = add_settings(&self, sets, options, error);
    command->shown = shell_line(&self);
    add(&self, "--progress", "json");
    add(&self, "--threads", sr_arena_printf(arena, "%d", session->threads));
    add(&self, "--cache", session->cache ? session->cache : "none");
    SR_PUSH(self.words, NULL);
    command->words = self.words.items + 1;
    sr_arena_adopt(arena, (void *)self.words.items, free);
    return ok;
}
