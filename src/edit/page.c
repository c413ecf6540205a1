#include "edit/page.h"

#include <string.h>

static const char shell[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=\"color-scheme\" content=\"dark\">\n<title>sparkreel</title>\n"
    "<link rel=\"icon\" href=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'>"
    "<path fill='orange' d='M8 0l2 6 6 2-6 2-2 6-2-6-6-2 6-2z'/></svg>\">\n"
    "<link rel=\"stylesheet\" href=\"/main.css?token=%s\">\n"
    "<script type=\"module\" src=\"/main.js?token=%s\"></script>\n";

bool sr_page_find(sr_arena *arena, const char *path, const char *token, sr_bytes *bytes, const char **type)
{
    if (strcmp(path, "/") == 0) {
        const char *text = sr_arena_printf(arena, shell, token, token);
        *bytes = (sr_bytes){(const uint8_t *)text, strlen(text)};
        *type = "text/html; charset=utf-8";
    } else if (strcmp(path, "/main.js") == 0) {
        *bytes = sr_composer.script;
        *type = "text/javascript; charset=utf-8";
    } else if (strcmp(path, "/main.css") == 0) {
        *bytes = sr_composer.style;
        *type = "text/css; charset=utf-8";
    } else {
        return false;
    }
    return true;
}
