/* .pex: the XML of Particle Designer and of Starling's particle extension. */
#include "base/number.h"
#include "import/designer.h"
#include "import/format.h"
#include "import/xml.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char ROOT[] = "particleEmitterConfig";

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
} pex_field;

#define AT(member) offsetof(pex_file, effect.member)

static const pex_field fields[] = {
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
    sr_xml xml;
    sr_arena *arena;
    sr_error *error;
    int depth;
    sr_where root;
    bool seen[SR_COUNT(fields)][2]; /* base and variance */
    pex_file file;
} pex_reader;

static sr_varied *values_of(pex_reader *self, const pex_field *row)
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

static bool read_number(const pex_reader *self, const char *element, const char *attribute, const char *text,
                        double *number)
{
    const bool is_factor = strncasecmp(element, "blendFunc", strlen("blendFunc")) == 0;
    *number = is_factor ? sr_designer_blend_number(text) : -1;
    if (*number >= 0)
        return true;
    if (!sr_foreign_number(text, number))
        return sr_fail(self->error, SR_BAD_INPUT, sr_xml_here(&self->xml),
                       "<%s> has %s=\"%.40s\"; expected a number such as %s", element, attribute, text,
                       is_factor ? "770, or a name such as SRC_ALPHA" : "12.5");
    return fabs(*number) <= SR_DESIGNER_LARGEST || sr_fail(self->error, SR_BAD_INPUT, sr_xml_here(&self->xml),
                                                           "<%s> has %s=\"%.40s\", which is beyond the limit of %g",
                                                           element, attribute, text, SR_DESIGNER_LARGEST);
}

static bool read_field(pex_reader *self, const pex_field *row, bool is_variance, const char *element,
                       const char **attributes)
{
    bool *seen = &self->seen[row - fields][is_variance], has_any = false;
    sr_varied *values = values_of(self, row);
    for (size_t i = 0; row->attributes[i]; i++) {
        const char *text = find_attribute(attributes, row->attributes[i]);
        double number = 0, *target = is_variance ? &values[i].variance : &values[i].base;
        if (text && !read_number(self, element, row->attributes[i], text, &number))
            return false;
        if (*seen && number != *target)
            return sr_fail(self->error, SR_BAD_INPUT, sr_xml_here(&self->xml),
                           "<%s> is given twice with different values; keep one", element);
        *target = number;
        has_any = has_any || text;
        if (!is_variance || !values[i].where.line)
            values[i].where = sr_xml_here(&self->xml);
    }
    *seen = true;
    return has_any || sr_fail(self->error, SR_BAD_INPUT, sr_xml_here(&self->xml),
                              "<%s> needs its attributes, as in <%s %s=\"0\"/>", element, element, row->attributes[0]);
}

static const char *keep(sr_arena *arena, const char *text)
{
    return text ? sr_arena_copy(arena, text, strlen(text)) : NULL;
}

/* Editors and dialects add elements of their own, which the players pass over too. */
static bool read_element(pex_reader *self, const char *name, const char **attributes)
{
    if (strcasecmp(name, "texture") == 0) {
        sr_named_texture *texture = &self->file.effect.texture;
        texture->name = keep(self->arena, find_attribute(attributes, "name"));
        texture->data = keep(self->arena, find_attribute(attributes, "data"));
        texture->where = sr_xml_here(&self->xml);
    }
    for (const pex_field *row = fields; row < fields + SR_COUNT(fields); row++) {
        const bool is_variance = row->variance && strcasecmp(name, row->variance) == 0;
        if (is_variance || (row->base && strcasecmp(name, row->base) == 0))
            return read_field(self, row, is_variance, name, attributes);
    }
    return true;
}

static bool read_root(pex_reader *self, const char *name)
{
    self->root = sr_xml_here(&self->xml);
    return strcasecmp(name, ROOT) == 0 || sr_fail(self->error, SR_BAD_INPUT, self->root,
                                                  "this XML holds a <%.40s>; the only XML that can be read is a "
                                                  ".plist, or a .pex effect, which holds a <%s>",
                                                  name, ROOT);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    pex_reader *self = context;
    bool ok = true;
    if (++self->depth == 1)
        ok = read_root(self, name);
    else if (self->depth == 2)
        ok = read_element(self, name, attributes);
    else if (self->depth > SR_XML_DEEPEST)
        ok = sr_fail(self->error, SR_BAD_INPUT, sr_xml_here(&self->xml),
                     "elements are nested deeper than the limit of %d", SR_XML_DEEPEST);
    if (!ok)
        XML_StopParser(self->xml.parser, XML_FALSE);
}

static void on_end(void *context, const char *name)
{
    (void)name;
    ((pex_reader *)context)->depth--;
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

static void place_missing_at_root(pex_reader *self)
{
    for (const pex_field *row = fields; row < fields + SR_COUNT(fields); row++)
        for (size_t i = 0; row->attributes[i]; i++)
            if (!values_of(self, row)[i].where.line)
                values_of(self, row)[i].where = self->root;
    if (!self->file.effect.texture.where.line)
        self->file.effect.texture.where = self->root;
}

static sr_node *read_pex(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                         sr_error *error)
{
    pex_reader self = {.xml = {.file = file, .on_start = on_start, .on_end = on_end}, .arena = arena, .error = error};
    self.file.effect = (sr_designer_effect){
        .duration.base = -1,
        .blend = {{sr_designer_blend_number("src_alpha")}, {sr_designer_blend_number("one")}},
        .texture.field = "<texture>",
    };
    if (!sr_xml_parse(&self.xml, bytes, &self, error))
        return NULL;
    place_missing_at_root(&self);
    choose_player(&self.file);
    return sr_designer_scene(arena, &self.file.effect, self.root, options, error);
}

/* Any XML that no other format claims, so that a damaged file is reported as XML. */
const sr_import_format sr_format_pex = {sr_xml_recognised, read_pex};
