/* .pex: the XML of Particle Designer and of Starling's particle extension. */
#include "base/number.h"
#include "import/designer.h"
#include "import/format.h"
#include "import/xml.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char ROOT[] = "particleEmitterConfig";

typedef struct {
    sr_xml xml;
    sr_arena *arena;
    sr_where root;
    bool seen[SR_DESIGNER_FIELDS][2]; /* base and variance */
    sr_designer_effect effect;
} pex_reader;

static sr_varied *value_of(pex_reader *self, size_t field)
{
    return (sr_varied *)((char *)&self->effect + sr_designer_fields[field].offset);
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
        return SR_XML_FAIL(&self->xml, "<%s> has %s=\"%.40s\"; expected a number such as %s", element, attribute, text,
                           is_factor ? "770, or a name such as SRC_ALPHA" : "12.5");
    return fabs(*number) <= SR_DESIGNER_LARGEST ||
           SR_XML_FAIL(&self->xml, "<%s> has %s=\"%.40s\", which is beyond the limit of %g", element, attribute, text,
                       SR_DESIGNER_LARGEST);
}

/* `text` is NULL for an attribute that is left out, which means 0. */
static bool read_field(pex_reader *self, size_t field, bool is_variance, const char *element, const char *attribute,
                       const char *text)
{
    sr_varied *value = value_of(self, field);
    double number = 0, *target = is_variance ? &value->variance : &value->base;
    if (text && !read_number(self, element, attribute, text, &number))
        return false;
    if (self->seen[field][is_variance] && number != *target)
        return SR_XML_FAIL(&self->xml, "<%s> is given twice with different values; keep one", element);
    self->seen[field][is_variance] = true;
    *target = number;
    if (!is_variance || !value->where.line)
        value->where = sr_xml_here(&self->xml);
    return true;
}

static const char *keep(sr_arena *arena, const char *text)
{
    return text ? sr_arena_copy(arena, text, strlen(text)) : NULL;
}

/* Editors and dialects add elements of their own, which the players pass over too. */
static bool read_element(pex_reader *self, const char *name, const char **attributes)
{
    if (strcasecmp(name, "texture") == 0) {
        sr_named_texture *texture = &self->effect.texture;
        texture->name = keep(self->arena, find_attribute(attributes, "name"));
        texture->data = keep(self->arena, find_attribute(attributes, "data"));
        texture->where = sr_xml_here(&self->xml);
    }
    const char *example = NULL;
    bool has_any = false;
    for (size_t i = 0; i < SR_DESIGNER_FIELDS; i++) {
        const sr_designer_field *row = &sr_designer_fields[i];
        const bool is_variance = row->variance && strcasecmp(name, row->variance) == 0;
        if (!is_variance && !(row->base && strcasecmp(name, row->base) == 0))
            continue;
        const char *attribute = row->attribute ? row->attribute : "value";
        const char *text = find_attribute(attributes, attribute);
        if (!read_field(self, i, is_variance, name, attribute, text))
            return false;
        example = example ? example : attribute;
        has_any = has_any || text;
    }
    return !example || has_any ||
           SR_XML_FAIL(&self->xml, "<%s> needs its attributes, as in <%s %s=\"0\"/>", name, name, example);
}

static bool on_start(void *context, const char *name, const char **attributes)
{
    pex_reader *self = context;
    if (self->xml.depth > 1)
        return self->xml.depth > 2 || read_element(self, name, attributes);
    self->root = sr_xml_here(&self->xml);
    return strcasecmp(name, ROOT) == 0 || SR_XML_FAIL(&self->xml,
                                                      "this XML holds a <%.40s>; the only XML that can be read is a "
                                                      ".plist, or a .pex effect, which holds a <%s>",
                                                      name, ROOT);
}

/* The file does not say which player it was made for, but only Particle Designer writes yCoordFlipped="1". */
static void choose_player(sr_designer_effect *effect)
{
    const bool starling = effect->y_flipped.base != 1;
    effect->y_down = starling;
    effect->square = !starling;
    effect->least_size[0] = starling ? 0.1 : 0;
    effect->least_size[1] = starling ? 0.1 : -INFINITY;
}

static void place_missing_at_root(pex_reader *self)
{
    for (size_t i = 0; i < SR_DESIGNER_FIELDS; i++)
        if (!value_of(self, i)->where.line)
            value_of(self, i)->where = self->root;
    if (!self->effect.texture.where.line)
        self->effect.texture.where = self->root;
}

static sr_node *read_pex(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                         sr_error *error)
{
    pex_reader self = {.xml = {file, error, on_start}, .arena = arena};
    self.effect = (sr_designer_effect){
        .duration.base = -1,
        .blend = {{sr_designer_blend_number("src_alpha")}, {sr_designer_blend_number("one")}},
        .texture.field = "<texture>",
    };
    if (!sr_xml_parse(&self.xml, bytes))
        return NULL;
    place_missing_at_root(&self);
    choose_player(&self.effect);
    return sr_designer_scene(arena, &self.effect, self.root, options, error);
}

/* Any XML that no other format claims, so that a damaged file is reported as XML. */
const sr_import_format sr_format_pex = {sr_xml_recognised, read_pex};
