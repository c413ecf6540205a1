#include "media/encode/deflate.h"

#include "base/kernel.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    MAX_CODE_BITS = 14, /* so that four codes and a partial byte fit in 64 bits */
    CELL = 16,          /* input is taken in cells, each either all literals or part of a run */
    MAX_RUN = 256,
};

typedef struct {
    uint16_t bits, length;
} code;

typedef struct {
    uint8_t *next;
    uint64_t pending;
    unsigned count;
} bit_writer;

SR_INLINE void put(bit_writer *writer, uint64_t bits, unsigned count)
{
    writer->pending |= bits << writer->count;
    writer->count += count;
}

SR_INLINE void flush(bit_writer *writer)
{
    const uint64_t word = htole64(writer->pending);
    memcpy(writer->next, &word, sizeof word);
    writer->next += writer->count / 8;
    writer->pending >>= writer->count & ~7U;
    writer->count %= 8;
}

/* Deflate sends a Huffman code from its high bit, and everything else from its low bit. */
static uint16_t reversed(unsigned bits, int length)
{
    unsigned result = 0;
    for (int i = 0; i < length; i++)
        result = result << 1 | (bits >> i & 1);
    return (uint16_t)result;
}

/* How many bytes from `at`, in whole cells, repeat the pixel before them. */
SR_INLINE unsigned run_at(sr_bytes input, size_t at, int pixel_bytes)
{
    const uint8_t *start = input.data + at;
    unsigned run = 0;
    while (at > 0 && run < MAX_RUN && at + run + CELL <= input.size &&
           memcmp(start + run, start + run - pixel_bytes, CELL) == 0)
        run += CELL;
    return run;
}

/* The table of lengths in section 3.2.5, from 11 to 257. */
SR_INLINE unsigned run_extra_bits(unsigned run)
{
    return 29 - __builtin_clz(run - 3);
}

SR_INLINE unsigned run_symbol(unsigned run)
{
    return 257 + 4 * run_extra_bits(run) + ((run - 3) >> run_extra_bits(run));
}

static void count_symbols(sr_bytes input, int pixel_bytes, uint32_t counts[SYMBOLS])
{
    /* Most bytes are equal, and one tally would make each increment wait for the last. */
    uint32_t tallies[8][256] = {0};
    size_t at = 0;
    while (at + CELL <= input.size) {
        const unsigned run = run_at(input, at, pixel_bytes);
        if (run)
            counts[run_symbol(run)]++;
        else
            for (size_t i = 0; i < CELL; i++)
                tallies[i % SR_COUNT(tallies)][input.data[at + i]]++;
        at += run ? run : CELL;
    }
    for (; at < input.size; at++)
        counts[input.data[at]]++;
    for (size_t i = 0; i < SR_COUNT(tallies); i++)
        for (int byte = 0; byte < 256; byte++)
            counts[byte] += tallies[i][byte];
    counts[END_OF_BLOCK] = 1;
}

typedef struct {
    uint32_t weight;
    int symbol, parent, depth;
} tree_node;

static int lightest_first(const void *a, const void *b)
{
    const tree_node *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight < second->weight ? -1 : 1;
    return first->symbol - second->symbol;
}

/* Huffman's algorithm, with no symbol lighter than `least`. Returns the longest code's length. */
static int choose_lengths(const uint32_t counts[SYMBOLS], uint32_t least, code codes[SYMBOLS])
{
    tree_node nodes[2 * SYMBOLS] = {0};
    int leaves = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        if (counts[symbol])
            nodes[leaves++] = (tree_node){counts[symbol] > least ? counts[symbol] : least, symbol};
    qsort(nodes, (size_t)leaves, sizeof *nodes, lightest_first);

    /* Branches are made in order of weight too, so the lightest node heads one of two queues. */
    const int root = 2 * leaves - 2;
    for (int parent = leaves, leaf = 0, branch = leaves; parent <= root; parent++)
        for (int side = 0; side < 2; side++) {
            const bool take_leaf = leaf < leaves && (branch == parent || nodes[leaf].weight <= nodes[branch].weight);
            tree_node *child = &nodes[take_leaf ? leaf++ : branch++];
            child->parent = parent;
            nodes[parent].weight += child->weight;
        }
    for (int i = root - 1; i >= 0; i--)
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
    for (int i = 0; i < leaves; i++)
        codes[nodes[i].symbol].length = (uint16_t)nodes[i].depth;
    return nodes[0].depth;
}

static void choose_codes(const uint32_t counts[SYMBOLS], code codes[SYMBOLS])
{
    /* Making the rarest symbols heavier flattens the tree. */
    for (uint32_t least = 1; choose_lengths(counts, least, codes) > MAX_CODE_BITS;)
        least *= 4;
    unsigned next = 0;
    for (int length = 1; length <= MAX_CODE_BITS; length++, next *= 2)
        for (int symbol = 0; symbol < SYMBOLS; symbol++)
            if (codes[symbol].length == length)
                codes[symbol].bits = reversed(next++, length);
}

static bit_writer put_header(bit_writer writer, const code codes[SYMBOLS])
{
    enum { DYNAMIC_BLOCK = 2, DISTANCES = 4, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put(&writer, DYNAMIC_BLOCK << 1, 3);
    put(&writer, SYMBOLS - 257, 5);
    put(&writer, DISTANCES - 1, 5);
    put(&writer, LENGTH_SYMBOLS - 4, 4);
    /* Every code length is sent as four plain bits; the repeat symbols, which come first, go unused. */
    for (int i = 0; i < LENGTH_SYMBOLS; i++) {
        put(&writer, i < REPEAT_SYMBOLS ? 0 : 4, 3);
        flush(&writer);
    }
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
        put(&writer, reversed(codes[symbol].length, 4), 4);
        flush(&writer);
    }
    /* Only the distances 3 and 4 have codes, of one bit each. */
    for (int distance = 1; distance <= DISTANCES; distance++)
        put(&writer, reversed(distance >= 3, 4), 4);
    flush(&writer);
    return writer;
}

SR_INLINE void put_code(bit_writer *writer, code symbol)
{
    put(writer, symbol.bits, symbol.length);
}

SR_INLINE void put_cell(bit_writer *writer, const uint8_t *cell, const code codes[SYMBOLS])
{
    for (int i = 0; i < CELL; i += 4) {
        /* Joined apart from the writer, so that the groups do not wait for one another. */
        bit_writer group = {0};
        for (int j = 0; j < 4; j++)
            put_code(&group, codes[cell[i + j]]);
        put(writer, group.pending, group.count);
        flush(writer);
    }
}

size_t sr_deflate_bound(size_t size)
{
    return 2 * size + 256;
}

size_t sr_deflate(sr_bytes input, int pixel_bytes, uint8_t *output)
{
    uint32_t counts[SYMBOLS] = {0};
    code codes[SYMBOLS] = {0};
    count_symbols(input, pixel_bytes, counts);
    choose_codes(counts, codes);

    bit_writer writer = put_header((bit_writer){.next = output}, codes);
    size_t at = 0;
    while (at + CELL <= input.size) {
        const unsigned run = run_at(input, at, pixel_bytes);
        if (run) {
            put_code(&writer, codes[run_symbol(run)]);
            put(&writer, (run - 3) % (1U << run_extra_bits(run)), run_extra_bits(run));
            put(&writer, pixel_bytes == 4, 1);
            flush(&writer);
        } else {
            put_cell(&writer, input.data + at, codes);
        }
        at += run ? run : CELL;
    }
    for (; at < input.size; at++) {
        put_code(&writer, codes[input.data[at]]);
        flush(&writer);
    }
    put_code(&writer, codes[END_OF_BLOCK]);

    /* An empty stored block reaches the byte boundary. */
    put(&writer, 0, 3);
    put(&writer, 0, -writer.count % 8);
    put(&writer, 0xffff0000, 32);
    flush(&writer);
    return (size_t)(writer.next - output);
}
