#include "base/json.h"

#include "base/number.h"
#include "base/out_of_memory.h"
#include "base/utf8.h"

#include <float.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* The caller frees it. */
static char *valid_utf8(const char *text)
{
    static const char replacement[] = "\ufffd";
    char *valid = sr_alloc(strlen(text) + 1, sizeof replacement), *end = valid;
    while (*text) {
        const size_t length = sr_utf8_length((const unsigned char *)text);
        end = length ? mempcpy(end, text, length) : stpcpy(end, replacement);
        text += length ? length : 1;
    }
    return valid;
}

void sr_json_add(json_t *parent, const char *key, json_t *value)
{
    char *name = key ? valid_utf8(key) : NULL;
    if ((key ? json_object_set_new(parent, name, value) : json_array_append_new(parent, value)) != 0)
        sr_out_of_memory();
    free(name);
}

json_t *sr_json_text(const char *text)
{
    if (!text)
        return json_null();
    char *valid = valid_utf8(text);
    json_t *value = json_string(valid);
    free(valid);
    return sr_required(value);
}

json_t *sr_json_texts(const char *const *texts, size_t count)
{
    json_t *array = sr_json_pack("[]");
    for (size_t i = 0; i < count; i++)
        sr_json_add(array, NULL, sr_json_text(texts[i]));
    return array;
}

json_t *sr_json_count(int64_t count)
{
    return count < 0 ? json_null() : sr_required(json_integer(count));
}

json_t *sr_json_rounded(const char *format, ...)
{
    char text[DBL_MAX_10_EXP + 32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_t *number = sr_json_literal(text);
    return number ? number : json_null();
}

json_t *sr_json_literal(const char *text)
{
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return json_boolean(*text == 't');
    if (!sr_plain_number(text, &(double){0}))
        return NULL;
    json_t *number = json_loads(text, JSON_DECODE_ANY, NULL);
    /* A whole number may have too many digits for an integer. */
    return number ? number : json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
}

static bool survives_rounding(json_t *value, int digits)
{
    char text[32];
    double rounded = 0;
    if (json_is_real(value)) {
        snprintf(text, sizeof text, "%.*g", digits, json_real_value(value));
        return sr_plain_number(text, &rounded) && rounded == json_real_value(value);
    }
    bool survives = true;
    for (size_t i = 0; survives && i < json_array_size(value); i++)
        survives = survives_rounding(json_array_get(value, i), digits);
    for (void *item = json_object_iter(value); survives && item; item = json_object_iter_next(value, item))
        survives = survives_rounding(json_object_iter_value(item), digits);
    return survives;
}

/* Jansson has one precision for a whole document, and its usual 17 digits spell 0.1 as 0.10000000000000001. */
static char *dump(json_t *value, size_t layout)
{
    int digits = DBL_DIG;
    while (digits < DBL_DECIMAL_DIG && !survives_rounding(value, digits))
        digits++;
    char *text = sr_required(json_dumps(value, layout | JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits)));
    json_decref(value);
    return text;
}

const char *sr_json_dump(sr_arena *arena, json_t *value, size_t layout)
{
    char *text = dump(value, layout);
    sr_arena_adopt(arena, text, free);
    return text;
}

void sr_json_print(FILE *file, json_t *value, size_t layout)
{
    char *text = dump(value, layout);
    fprintf(file, "%s\n", text);
    fflush(file);
    free(text);
}
