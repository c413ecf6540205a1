/* .pex: the XML of Particle Designer and of Starling's particle extension. */
#include "import/designer.h"
#include "import/format.h"

#include <expat.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST = 64 };

static const char ROOT[] = "particleEmitterConfig";
static const double LARGEST_NUMBER = 1e9;

static const char *const VALUE[] = {"value", NULL};
static const char *const XY[] = {"x", "y", NULL};
static const char *const RGBA[] = {"red", "green", "blue", "alpha", NULL};

typedef struct {
    sr_designer_effect effect;
    sr_varied y_flipped;
} pex_file;

/* An element's attributes go to as many sr_varied in a row. */
typedef struct {
    const char *base, *variance; /* the names of the two elements; either may be NULL */
    const char *const *attributes;
    size_t offset;
} field;

#define AT(member) offsetof(pex_file, effect.member)

static const field fields[] = {
    {"emitterType", NULL, VALUE, AT(mode)},
    {"maxParticles", NULL, VALUE, AT(max_particles)},
    {"duration", NULL, VALUE, AT(duration)},
    {"particleLifeSpan", "particleLifespanVariance", VALUE, AT(life)},
    {NULL, "sourcePositionVariance", XY, AT(position)}, /* sourcePosition is only a place on the author's canvas */
    {"speed", "speedVariance", VALUE, AT(speed)},
    {"angle", "angleVariance", VALUE, AT(angle)},
    {"gravity", NULL, XY, AT(gravity)},
    {"radialAcceleration", "radialAccelVariance", VALUE, AT(radial)},
    {"tangentialAcceleration", "tangentialAccelVariance", VALUE, AT(tangential)},
    {"maxRadius", "maxRadiusVariance", VALUE, AT(radius[0])},
    {"minRadius", "minRadiusVariance", VALUE, AT(radius[1])},
    {"rotatePerSecond", "rotatePerSecondVariance", VALUE, AT(orbit)},
    {"startParticleSize", "startParticleSizeVariance", VALUE, AT(size[0])},
    {"finishParticleSize", "finishParticleSizeVariance", VALUE, AT(size[1])},
    {"rotationStart", "rotationStartVariance", VALUE, AT(rotation[0])},
    {"rotationEnd", "rotationEndVariance", VALUE, AT(rotation[1])},
    {"startColor", "startColorVariance", RGBA, AT(color[0])},
    {"finishColor", "finishColorVariance", RGBA, AT(color[1])},
    {"blendFuncSource", NULL, VALUE, AT(blend[0])},
    {"blendFuncDestination", NULL, VALUE, AT(blend[1])},
    {"yCoordFlipped", NULL, VALUE, offsetof(pex_file, y_flipped)},
};

typedef struct {
    XML_Parser parser;
    sr_arena *arena;
    sr_error *error;
    int depth;
    sr_where root;
    bool seen[SR_COUNT(fields)][2]; /* base and variance */
    pex_file file;
} reader;

static sr_where here(const reader *self)
{
    return (sr_where){self->root.file, (int)XML_GetCurrentLineNumber(self->parser),
                      (int)XML_GetCurrentColumnNumber(self->parser) + 1};
}

static sr_varied *values_of(reader *self, const field *row)
{
    return (sr_varied *)((char *)&self->file + row->offset);
}

static const char *find_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcasecmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static bool read_number(const reader *self, const char *element, const char *attribute, const char *text,
                        double *number)
{
    const bool is_factor = strncasecmp(element, "blendFunc", strlen("blendFunc")) == 0;
    *number = is_factor ? sr_designer_blend_number(text) : -1;
    if (*number >= 0)
        return true;
    char *end = NULL;
    *number = strtod(text, &end);
    if (end == text || end[strspn(end, " ")] || isnan(*number))
        return sr_fail(self->error, SR_BAD_INPUT, here(self), "<%s> has %s=\"%.40s\"; expected a number such as %s",
                       element, attribute, text, is_factor ? "770, or a name such as SRC_ALPHA" : "12.5");
    return fabs(*number) <= LARGEST_NUMBER ||
           sr_fail(self->error, SR_BAD_INPUT, here(self), "<%s> has %s=\"%.40s\", which is beyond the limit of %g",
                   element, attribute, text, LARGEST_NUMBER);
}

static bool read_field(reader *self, const field *row, bool is_variance, const char *element, const char **attributes)
{
    bool *seen = &self->seen[row - fields][is_variance], has_any = false;
    sr_varied *values = values_of(self, row);
    for (size_t i = 0; row->attributes[i]; i++) {
        const char *text = find_attribute(attributes, row->attributes[i]);
        double number = 0, *target = is_variance ? &values[i].variance : &values[i].base;
        if (text && !read_number(self, element, row->attributes[i], text, &number))
            return false;
        if (*seen && number != *target)
            return sr_fail(self->error, SR_BAD_INPUT, here(self), "<%s> is given twice with different values; keep one",
                           element);
        *target = number;
        has_any = has_any || text;
        if (!is_variance || !values[i].where.line)
            values[i].where = here(self);
    }
    *seen = true;
    return has_any || sr_fail(self->error, SR_BAD_INPUT, here(self), "<%s> needs its attributes, as in <%s %s=\"0\"/>",
                              element, element, row->attributes[0]);
}

static const char *keep(sr_arena *arena, const char *text)
{
    return text ? sr_arena_copy(arena, text, strlen(text)) : NULL;
}

/* Editors and dialects add elements of their own, which the players pass over too. */
static bool read_element(reader *self, const char *name, const char **attributes)
{
    if (strcasecmp(name, "texture") == 0) {
        sr_named_texture *texture = &self->file.effect.texture;
        texture->name = keep(self->arena, find_attribute(attributes, "name"));
        texture->data = keep(self->arena, find_attribute(attributes, "data"));
        texture->where = here(self);
    }
    for (const field *row = fields; row < fields + SR_COUNT(fields); row++) {
        const bool is_variance = row->variance && strcasecmp(name, row->variance) == 0;
        if (is_variance || (row->base && strcasecmp(name, row->base) == 0))
            return read_field(self, row, is_variance, name, attributes);
    }
    return true;
}

static bool read_root(reader *self, const char *name)
{
    self->root = here(self);
    return strcasecmp(name, ROOT) == 0 ||
           sr_fail(self->error, SR_BAD_INPUT, self->root,
                   "this XML holds a <%.40s>; the only XML that can be read is a .pex effect, which holds a <%s>", name,
                   ROOT);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    reader *self = context;
    bool ok = true;
    if (++self->depth == 1)
        ok = read_root(self, name);
    else if (self->depth == 2)
        ok = read_element(self, name, attributes);
    else if (self->depth > DEEPEST)
        ok = sr_fail(self->error, SR_BAD_INPUT, here(self), "elements are nested deeper than the limit of %d", DEEPEST);
    if (!ok)
        XML_StopParser(self->parser, XML_FALSE);
}

static void on_end(void *context, const char *name)
{
    (void)name;
    ((reader *)context)->depth--;
}

static bool parse(reader *self, sr_bytes bytes)
{
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, on_start, on_end);
    if (XML_Parse(self->parser, (const char *)bytes.data, (int)bytes.size, XML_TRUE) == XML_STATUS_OK)
        return true;
    const enum XML_Error code = XML_GetErrorCode(self->parser);
    const char *advice = "mend it there, or export it again";
    if (code == XML_ERROR_UNKNOWN_ENCODING || code == XML_ERROR_INCORRECT_ENCODING)
        advice = "save the file as UTF-8, and say so in its <?xml ?> line";
    else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)
        advice = "the file seems cut short";
    else if (code == XML_ERROR_INVALID_TOKEN)
        advice = "check the quotes, write & as &amp;, and save the file as UTF-8";
    return sr_fail(self->error, SR_BAD_INPUT, here(self), "bad XML: %s; %s", XML_ErrorString(code), advice);
}

/* The file does not say which player it was made for, but only Particle Designer writes yCoordFlipped="1". */
static void choose_player(pex_file *file)
{
    const bool starling = file->y_flipped.base != 1;
    file->effect.y_down = starling;
    file->effect.square = !starling;
    file->effect.least_size[0] = starling ? 0.1 : 0;
    file->effect.least_size[1] = starling ? 0.1 : -INFINITY;
}

static void place_missing_at_root(reader *self)
{
    for (const field *row = fields; row < fields + SR_COUNT(fields); row++)
        for (size_t i = 0; row->attributes[i]; i++)
            if (!values_of(self, row)[i].where.line)
                values_of(self, row)[i].where = self->root;
    if (!self->file.effect.texture.where.line)
        self->file.effect.texture.where = self->root;
}

static sr_node *read_pex(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                         sr_error *error)
{
    reader self = {.parser = XML_ParserCreate(NULL), .arena = arena, .error = error, .root.file = file};
    if (!self.parser)
        abort();
    self.file.effect = (sr_designer_effect){
        .duration.base = -1,
        .blend = {{sr_designer_blend_number("src_alpha")}, {sr_designer_blend_number("one")}},
        .texture.field = "<texture>",
    };
    const bool ok = parse(&self, bytes);
    XML_ParserFree(self.parser);
    if (!ok)
        return NULL;
    place_missing_at_root(&self);
    choose_player(&self.file);
    return sr_designer_scene(arena, &self.file.effect, self.root, options, error);
}

/* Any XML, so that a damaged file is reported as XML. A scene starts with < only in a merge, `<<:`. */
static bool is_xml(sr_bytes bytes)
{
    static const char passed_over[] = " \t\r\n\xef\xbb\xbf\xfe\xff"; /* its NUL too: blanks and byte order marks */
    int opening = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        if (bytes.data[i] == '<')
            opening++;
        else if (!memchr(passed_over, bytes.data[i], sizeof passed_over))
            break;
    }
    return opening == 1;
}

const sr_import_format sr_format_pex = {is_xml, read_pex};
