#include "import/property_list.h"

#include "base/base64.h"
#include "base/maths.h"
#include "base/text.h"
#include "import/xml.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS = 1000 };

static const char NO_DICTIONARY[] = "this property list holds no dictionary, so it is not a particle effect";

static bool has_room(size_t keys, sr_where where, sr_error *error)
{
    return keys <= MOST_KEYS ||
           sr_fail(error, SR_BAD_INPUT, where, "this property list has more keys than the limit of %d", MOST_KEYS);
}

/* ---- XML ---- */

enum { PLIST_DEPTH = 1, DICTIONARY_DEPTH, ENTRY_DEPTH };

typedef struct {
    sr_xml xml;
    sr_arena *arena;
    sr_node *map;
    const char *key; /* which awaits its value */
    sr_where where;  /* of the open entry */
    SR_ARRAY(char) text;
} xml_reader;

static bool on_start(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    xml_reader *self = context;
    if (self->xml.depth == DICTIONARY_DEPTH) {
        if (self->map || !sr_same_name(name, "dict"))
            return SR_XML_FAIL(&self->xml, "<plist> holds a <%.40s>; an effect is one <dict>", name);
        self->map = sr_node_new(self->arena, SR_MAP, sr_xml_here(&self->xml));
    }
    if (self->xml.depth != ENTRY_DEPTH)
        return true;
    self->where = sr_xml_here(&self->xml);
    self->text.count = 0;
    if (self->key && sr_same_name(name, "key"))
        return SR_XML_FAIL(&self->xml, "the key \"%.40s\" has no value after it", self->key);
    if (!self->key && !sr_same_name(name, "key"))
        return SR_XML_FAIL(&self->xml, "<%.40s> has no <key> before it", name);
    return has_room(self->map->count + 1, self->where, self->xml.error);
}

static void on_text(void *context, const char *text, int length)
{
    xml_reader *self = context;
    for (int i = 0; self->xml.depth == ENTRY_DEPTH && i < length; i++)
        SR_PUSH(self->text, text[i]);
}

static sr_node *xml_value(xml_reader *self, const char *element)
{
    if (sr_same_name(element, "dict") || sr_same_name(element, "array"))
        return sr_node_new(self->arena, SR_LIST, self->where);
    if (sr_same_name(element, "true") || sr_same_name(element, "false"))
        return sr_node_scalar(self->arena, sr_same_name(element, "true") ? "1" : "0", self->where);
    return sr_node_scalar(self->arena, sr_trimmed(self->arena, self->text.items, self->text.count), self->where);
}

static void on_end(void *context, const char *name)
{
    xml_reader *self = context;
    if (self->xml.depth != ENTRY_DEPTH)
        return;
    if (self->key)
        sr_node_add(self->arena, self->map, self->key, xml_value(self, name));
    self->key = self->key ? NULL : sr_trimmed(self->arena, self->text.items, self->text.count);
}

static sr_node *read_xml(sr_arena *arena, sr_bytes bytes, const char *file, sr_error *error)
{
    xml_reader self = {.xml = {file, error, on_start, on_end, on_text}, .arena = arena};
    const bool ok =
        sr_xml_parse(&self.xml, bytes) && (self.map || sr_fail(error, SR_BAD_INPUT, (sr_where){file}, NO_DICTIONARY));
    free(self.text.items);
    return ok ? self.map : NULL;
}

typedef struct {
    sr_xml xml;
    bool is_plist;
} root_probe;

static bool on_root(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    root_probe *self = context;
    self->is_plist = sr_same_name(name, "plist");
    return false;
}

static bool is_xml_plist(sr_bytes bytes)
{
    root_probe probe = {.xml = {.error = &(sr_error){0}, .on_start = on_root}};
    if (sr_xml_recognised(bytes))
        sr_xml_parse(&probe.xml, bytes);
    return probe.is_plist;
}

/* ---- Binary: objects, a table of their offsets, and a trailer that locates the table ---- */

/* An object's first byte holds its type, and a size in the low four bits. */
enum { SIMPLE = 0, INTEGER = 1, REAL = 2, DATA = 4, ASCII = 5, UTF16 = 6, DICTIONARY = 13 };
enum { SIMPLE_TRUE = 9, COUNT_FOLLOWS = 15, TRAILER_BYTES = 32 };

typedef struct {
    sr_arena *arena;
    sr_bytes bytes;
    sr_where where;
    uint64_t offset_bytes, reference_bytes, objects, table;
    uint64_t text_allowance; /* many keys may share one long string */
    bool damaged;
} binary_reader;

typedef struct {
    unsigned type;
    uint64_t count, at;
} object;

static bool is_binary(sr_bytes bytes)
{
    return bytes.size >= strlen("bplist0") && memcmp(bytes.data, "bplist0", strlen("bplist0")) == 0;
}

static bool holds(binary_reader *self, uint64_t at, uint64_t size)
{
    self->damaged |= at > self->bytes.size || size > self->bytes.size - at;
    return !self->damaged;
}

static uint64_t big_endian(binary_reader *self, uint64_t at, uint64_t size)
{
    uint64_t number = 0;
    for (uint64_t i = 0; i < size && holds(self, at, size); i++)
        number = number << 8 | self->bytes.data[at + i];
    return number;
}

static object find_object(binary_reader *self, uint64_t index)
{
    self->damaged |= index >= self->objects;
    const uint64_t at = big_endian(self, self->table + index * self->offset_bytes, self->offset_bytes);
    const unsigned marker = (unsigned)big_endian(self, at, 1);
    object found = {marker >> 4, marker & 15, at + 1};
    if (found.type >= DATA && found.count == COUNT_FOLLOWS) {
        const uint64_t size = 1U << (big_endian(self, found.at, 1) & 3);
        found.count = big_endian(self, found.at + 1, size);
        found.at += 1 + size;
        holds(self, found.at, found.count);
    }
    return found;
}

static double binary_number(binary_reader *self, object number)
{
    if (number.type == SIMPLE)
        return number.count == SIMPLE_TRUE;
    const uint64_t size = 1U << number.count;
    self->damaged |= number.type == REAL ? size != 4 && size != 8 : size > 16;
    const union {
        uint64_t bits;
        double real;
    } wide = {big_endian(self, number.at, size)};
    if (number.type == INTEGER)
        return (double)(int64_t)wide.bits;
    return size == 4 ? sr_from_bits((uint32_t)wide.bits) : wide.real;
}

static const char *binary_text(binary_reader *self, object string)
{
    size_t size = string.count * (string.type == UTF16 ? 2 : 1);
    self->damaged |= size > self->text_allowance;
    if (!holds(self, string.at, size))
        return "";
    self->text_allowance -= size;
    char *from = sr_arena_copy(self->arena, self->bytes.data + string.at, size);
    if (string.type == ASCII)
        return from;
    if (string.type == DATA)
        return sr_base64_encode(self->arena, (sr_bytes){(const uint8_t *)from, size});
    size_t room = 2 * size + 4;
    char *text = sr_arena_alloc(self->arena, room + 1, 1), *to = text;

    iconv_t decoder = iconv_open("UTF-8", "UTF-16BE");
    self->damaged |= (intptr_t)decoder == -1 || iconv(decoder, &from, &size, &to, &room) == (size_t)-1;
    if ((intptr_t)decoder != -1)
        iconv_close(decoder);
    return text;
}

static sr_node *binary_value(binary_reader *self, object dictionary, uint64_t place)
{
    const uint64_t index = big_endian(self, dictionary.at + place * self->reference_bytes, self->reference_bytes);
    const object value = find_object(self, index);
    if (value.type <= REAL)
        return sr_node_scalar(self->arena, sr_arena_printf(self->arena, "%.17g", binary_number(self, value)),
                              self->where);
    if (value.type >= DATA && value.type <= UTF16)
        return sr_node_scalar(self->arena, binary_text(self, value), self->where);
    return sr_node_new(self->arena, SR_LIST, self->where);
}

static sr_node *read_binary(sr_arena *arena, sr_bytes bytes, const char *file, sr_error *error)
{
    binary_reader self = {arena, bytes, {file}, .text_allowance = 4 * bytes.size};
    const uint64_t trailer = bytes.size - TRAILER_BYTES;
    holds(&self, trailer, TRAILER_BYTES);
    self.offset_bytes = big_endian(&self, trailer + 6, 1);
    self.reference_bytes = big_endian(&self, trailer + 7, 1);
    self.objects = big_endian(&self, trailer + 8, 8);
    self.table = big_endian(&self, trailer + 24, 8);
    self.damaged |= !self.offset_bytes || !self.reference_bytes || self.objects > bytes.size;
    holds(&self, self.table, self.objects * self.offset_bytes);

    const object top = find_object(&self, big_endian(&self, trailer + 16, 8));
    if (!self.damaged && !(top.type == DICTIONARY ? has_room(top.count, self.where, error)
                                                  : sr_fail(error, SR_BAD_INPUT, self.where, NO_DICTIONARY)))
        return NULL;
    sr_node *map = sr_node_new(arena, SR_MAP, self.where);
    for (uint64_t i = 0; i < top.count && !self.damaged; i++) {
        const char *key = binary_value(&self, top, i)->text;
        sr_node_add(arena, map, key, binary_value(&self, top, top.count + i));
    }
    if (!self.damaged)
        return map;
    return sr_fail_null(error, SR_BAD_INPUT, self.where,
                        "this binary property list is damaged or cut short; export it again");
}

bool sr_property_list_recognised(sr_bytes bytes)
{
    return is_binary(bytes) || is_xml_plist(bytes);
}

sr_node *sr_property_list_read(sr_arena *arena, sr_bytes bytes, const char *file, sr_error *error)
{
    return (is_binary(bytes) ? read_binary : read_xml)(arena, bytes, file, error);
}
