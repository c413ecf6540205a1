#include "asset/track/fbx_tree.h"

#include "base/number.h"

#include <ctype.h>
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "Kaydara FBX Binary"

enum { VERSION_AT = 23, FIRST_WIDE_VERSION = 7500, DEEPEST = 32, MOST_ITEMS = 12 << 20 };

typedef struct {
    sr_arena *arena;
    sr_bytes file;
    size_t at, items;
    bool wide;
    const char *fault;
    SR_ARRAY(sr_fbx_value) values; /* of the record in hand */
} fbx_parser;

static void fail(fbx_parser *self, const char *fault)
{
    self->fault = self->fault ? self->fault : fault;
}

static void count_item(fbx_parser *self, int depth)
{
    if (++self->items > MOST_ITEMS || depth > DEEPEST)
        fail(self, "it holds too much, or nests too deep; export the camera alone");
}

static sr_fbx_record *make_record(fbx_parser *self, sr_bytes name, int depth)
{
    count_item(self, depth);
    sr_fbx_record *record = sr_arena_alloc(self->arena, 1, sizeof *record);
    *record = (sr_fbx_record){name, .count = self->values.count};
    if (record->count)
        record->values = sr_arena_copy(self->arena, self->values.items, record->count * sizeof *record->values);
    self->values.count = 0;
    return record;
}

/* ---- Binary ---- */

static uint64_t little_endian(sr_bytes bytes)
{
    uint64_t number = 0;
    for (size_t i = bytes.size; i-- > 0;)
        number = number << 8 | bytes.data[i];
    return number;
}

static sr_bytes take(fbx_parser *self, uint64_t size)
{
    if (size > self->file.size - self->at) {
        fail(self, "it is damaged or cut short");
        size = 0;
    }
    self->at += size;
    return (sr_bytes){self->file.data + self->at - size, size};
}

static size_t size_of(int type)
{
    return type == 'C' || type == 'B'   ? 1
           : type == 'Y'                ? 2
           : type == 'I' || type == 'F' ? 4
           : type == 'D' || type == 'L' ? 8
                                        : 0;
}

static sr_fbx_value number_of(int type, sr_bytes bytes)
{
    const union {
        uint64_t bits;
        double real;
    } wide = {little_endian(bytes)};
    const union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)wide.bits};
    const int64_t whole = type == 'I' ? (int32_t)narrow.bits : (int64_t)wide.bits;
    return (sr_fbx_value){(char)type,
                          .number = type == 'D'   ? wide.real
                                    : type == 'F' ? narrow.real
                                                  : (double)whole,
                          .whole = whole};
}

static sr_fbx_value take_value(fbx_parser *self)
{
    const int type = (int)little_endian(take(self, 1));
    if (size_of(type))
        return number_of(type, take(self, size_of(type)));
    sr_fbx_value value = {(char)type};
    if (size_of(toupper(type))) {
        value.count = (uint32_t)little_endian(take(self, 4));
        value.packed = little_endian(take(self, 4)) != 0;
    } else if (type != 'S' && type != 'R') {
        fail(self, "it is damaged");
    }
    value.bytes = take(self, little_endian(take(self, 4)));
    return value;
}

static const sr_fbx_record *take_records(fbx_parser *self, size_t end, int depth)
{
    const size_t word = self->wide ? 8 : 4;
    const sr_fbx_record *first = NULL, **link = &first;
    while (!self->fault && self->at < end) {
        const uint64_t past = little_endian(take(self, word)), count = little_endian(take(self, word));
        take(self, word);
        const sr_bytes name = take(self, little_endian(take(self, 1)));
        if (!past)
            break;
        for (uint64_t i = 0; i < count && !self->fault; i++) {
            count_item(self, depth);
            SR_PUSH(self->values, take_value(self));
        }
        if (past < self->at || past > end)
            fail(self, "it is damaged or cut short");
        sr_fbx_record *record = make_record(self, name, depth);
        if (!self->fault && !sr_fbx_is(name, "Geometry"))
            record->child = take_records(self, past, depth + 1);
        self->at = self->fault ? self->at : past;
        *link = record;
        link = &record->next;
    }
    return first;
}

/* ---- Text ---- */

/* Passes blanks, commas and comments. */
static const char *peek(fbx_parser *self)
{
    const char *start = (const char *)self->file.data, *text = start + self->at;
    while (*(text += strspn(text, " \t\r\n,")) == ';')
        text += strcspn(text, "\r\n");
    self->at = (size_t)(text - start);
    return text;
}

static size_t word_length(const char *text)
{
    return strcspn(text, " \t\r\n,;:{}\"");
}

/* False at the next record's name, or at a brace. */
static bool scan_value(fbx_parser *self, sr_fbx_value *value)
{
    const char *text = peek(self);
    const bool quoted = *text == '"';
    const size_t length = quoted ? strcspn(text + 1, "\"") : word_length(text);
    if (quoted ? !text[length + 1] : !length || text[length] == ':')
        return false;
    *value = (sr_fbx_value){'S', .bytes = {(const uint8_t *)text + quoted, length}};
    self->at += length + (quoted ? 2 : 0);
    if (!quoted && sr_scan_number(text, &value->number) == text + length) {
        value->type = 'D';
        sr_scan_whole(text + (*text == '-'), &value->whole);
        value->whole *= *text == '-' ? -1 : 1;
    }
    return true;
}

static const sr_fbx_record *scan_records(fbx_parser *self, int depth, bool keeps_values)
{
    const sr_fbx_record *first = NULL, **link = &first;
    for (const char *text; !self->fault && *(text = peek(self)) != (depth ? '}' : '\0');) {
        const sr_bytes name = {(const uint8_t *)text, word_length(text)};
        if (text[name.size] != ':') {
            fail(self, "it is damaged or cut short");
            break;
        }
        self->at += name.size + 1;
        for (sr_fbx_value value; !self->fault && scan_value(self, &value);)
            if (keeps_values) {
                count_item(self, depth);
                SR_PUSH(self->values, value);
            }
        sr_fbx_record *record = make_record(self, name, depth);
        if (*peek(self) == '{') {
            self->at++;
            record->child = scan_records(self, depth + 1, keeps_values && !sr_fbx_is(name, "Geometry"));
            self->at += !self->fault;
        }
        *link = record;
        link = &record->next;
    }
    return first;
}

/* ---- Either ---- */

static bool is_binary(sr_bytes bytes)
{
    return bytes.size >= strlen(MAGIC) && memcmp(bytes.data, MAGIC, strlen(MAGIC)) == 0;
}

bool sr_fbx_recognised(sr_bytes bytes)
{
    const size_t start = bytes.size < 4096 ? bytes.size : 4096;
    return is_binary(bytes) || memmem(bytes.data, start, "; FBX ", 6) || memmem(bytes.data, start, "FBXHeader", 9);
}

const sr_fbx_record *sr_fbx_parse(sr_arena *arena, sr_bytes bytes, const char **fault)
{
    fbx_parser self = {arena, bytes};
    if (is_binary(bytes)) {
        take(&self, VERSION_AT);
        self.wide = little_endian(take(&self, 4)) >= FIRST_WIDE_VERSION;
    }
    const sr_fbx_record *first = is_binary(bytes) ? take_records(&self, bytes.size, 0) : scan_records(&self, 0, true);
    free(self.values.items);
    if (!first)
        fail(&self, "it is empty");
    *fault = self.fault;
    return self.fault ? NULL : first;
}

bool sr_fbx_is(sr_bytes text, const char *word)
{
    return text.size && text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

const sr_fbx_record *sr_fbx_find(const sr_fbx_record *record, const char *name)
{
    while (record && !sr_fbx_is(record->name, name))
        record = record->next;
    return record;
}

const sr_fbx_record *sr_fbx_child(const sr_fbx_record *record, const char *name)
{
    return record ? sr_fbx_find(record->child, name) : NULL;
}

sr_fbx_value sr_fbx_value_at(const sr_fbx_record *record, size_t index)
{
    return record && index < record->count ? record->values[index] : (sr_fbx_value){0};
}

/* Empty unless it is just so many bytes. */
static sr_bytes unpack(sr_arena *arena, sr_fbx_value array, size_t size)
{
    if (!array.packed)
        return array.bytes.size == size ? array.bytes : (sr_bytes){0};
    uint8_t *bytes = sr_arena_alloc(arena, size, 1);
    struct libdeflate_decompressor *inflater = sr_required(libdeflate_alloc_decompressor());
    const bool whole = libdeflate_zlib_decompress(inflater, array.bytes.data, array.bytes.size, bytes, size, NULL) ==
                       LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return whole ? (sr_bytes){bytes, size} : (sr_bytes){0};
}

double *sr_fbx_array(sr_arena *arena, const sr_fbx_record *record, size_t most, size_t *count)
{
    const sr_fbx_record *listed = sr_fbx_child(record, "a");
    const sr_fbx_value array = sr_fbx_value_at(record, 0);
    const int type = toupper((unsigned char)array.type);
    const size_t size = size_of(type);
    *count = listed ? listed->count : array.count;
    if (*count > most)
        return NULL;
    const sr_bytes bytes = listed || !*count ? (sr_bytes){0} : unpack(arena, array, *count * size);
    if (!listed && *count && !bytes.data)
        return NULL;
    double *numbers = sr_arena_alloc(arena, *count + 1, sizeof *numbers);
    for (size_t i = 0; i < *count; i++)
        numbers[i] = !listed                         ? number_of(type, (sr_bytes){bytes.data + i * size, size}).number
                     : listed->values[i].type == 'D' ? listed->values[i].number
                                                     : NAN;
    return numbers;
}
