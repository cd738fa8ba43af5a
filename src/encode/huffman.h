/* Deflate's literal and length code (RFC 1951), built in integers so that every device gets the
 * same one. */
#ifndef TS_ENCODE_HUFFMAN_H
#define TS_ENCODE_HUFFMAN_H

#include <stdbool.h>
#include <stdint.h>

#include "core/linkage.h"

enum {
    TS_END_OF_BLOCK = 256,
    TS_SYMBOLS = 286, /* bytes, the end of the block, and the lengths */
    TS_SHORTEST_MATCH = 3,
    TS_LONGEST_MATCH = 258, /* which has the last symbol to itself */
    TS_DISTANCE_SYMBOLS = 30,
    TS_MAX_CODE_BITS = 12, /* not deflate's 15, so that a whole pixel goes out in one word */
    TS_SYMBOL_BITS = 9
};

/* Up to 56 bits for the stream, lowest first, above a low byte that holds their number. */
typedef uint64_t ts_bits;

TS_INLINE ts_bits ts_make_bits(uint64_t value, uint32_t count) {
    return value << 8 | count;
}

TS_INLINE uint32_t ts_bit_count(ts_bits bits) {
    return (uint32_t)bits & 0xFF;
}

TS_INLINE ts_bits ts_join_bits(ts_bits first, ts_bits second) {
    return first + ts_make_bits(second >> 8 << ts_bit_count(first), ts_bit_count(second));
}

/* `value` is not 0. */
TS_INLINE uint32_t ts_top_bit(uint32_t value) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(value);
#else
    return 31 - (uint32_t)__builtin_clz(value);
#endif
}

/* Huffman codes enter the stream from their top bit. */
TS_INLINE uint32_t ts_code_bits(uint32_t code, uint32_t length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
    code = (code & 0x00FF) << 8 | code >> 8;
    return (uint32_t)ts_make_bits(code >> (16 - length), length);
}

/* Deflate numbers lengths and distances like floats: 2^`precision` symbols an octave, and the rest
 * of the value in extra bits. */
TS_INLINE uint32_t ts_split_value(uint32_t value, uint32_t precision, ts_bits *extra) {
    uint32_t shift = ts_top_bit(value | 1u << precision) - precision;
    *extra = ts_make_bits(value & ((1u << shift) - 1), shift);
    return (shift << precision) + (value >> shift);
}

TS_INLINE uint32_t ts_length_symbol(uint32_t bytes, ts_bits *extra) {
    if (bytes == TS_LONGEST_MATCH) {
        *extra = 0;
        return TS_SYMBOLS - 1;
    }
    return TS_END_OF_BLOCK + 1 + ts_split_value(bytes - TS_SHORTEST_MATCH, 2, extra);
}

/* `bytes` is 1..32768. */
TS_INLINE uint32_t ts_distance_symbol(uint32_t bytes, ts_bits *extra) {
    return ts_split_value(bytes - 1, 1, extra);
}

/* 256 log2(value) to within 3, by a parabola through each octave. `value` is 1..2^24 - 1. */
TS_INLINE uint32_t ts_log2_256(uint32_t value) {
    uint32_t octave = ts_top_bit(value), fraction = (value << 8 >> octave) - 256;
    return octave * 256 + fraction + (fraction * (256 - fraction) * 89 >> 16);
}

/* About what `count` of `total` symbols will take, in 256ths of a bit. */
TS_INLINE uint32_t ts_symbol_cost(uint32_t count, uint32_t total) {
    return count * TS_MAX(ts_log2_256(total) - ts_log2_256(count + (count == 0)), 256);
}

/* Sorts symbols from the rarest up, with no ties, by a weight of 16 bits. One of no weight gets no
 * code. Unless the counts are `exact`, a symbol that a span could hold weighs half a sighting more.
 */
TS_INLINE uint32_t ts_symbol_key(uint32_t symbol, uint32_t count, bool exact) {
    uint32_t weight =
        exact ? count + (symbol == TS_END_OF_BLOCK) : 2 * count + (symbol < TS_SYMBOLS - 1);
    return TS_MIN(weight, 0xFFFFu) << TS_SYMBOL_BITS | symbol;
}

typedef struct ts_huffman {
    uint32_t keys[TS_SYMBOLS + 1]; /* sorted by the caller, but for the last */
    uint32_t weight[TS_SYMBOLS];   /* of the inner nodes, in the order that they are made */
    uint16_t parent[TS_SYMBOLS];
    uint32_t with_length[TS_MAX_CODE_BITS + 1]; /* how many codes have each length */
    uint32_t first_code[TS_MAX_CODE_BITS + 1];
    uint32_t unused; /* how many keys have no weight; at least two have some */
} ts_huffman;

/* Van Leeuwen's two queues: inner nodes are made in order of weight, so no heap is needed. */
TS_INLINE void ts_grow_tree(ts_huffman *tree) {
    tree->keys[TS_SYMBOLS] = UINT32_MAX;
    uint32_t unused = 0;
    while (tree->keys[unused] >> TS_SYMBOL_BITS == 0)
        unused++;
    tree->unused = unused;
    for (uint32_t node = 0, leaf = unused, inner = 0; node < TS_SYMBOLS - 1 - unused; node++) {
        uint32_t sum = 0;
        tree->weight[node] = UINT32_MAX;
        for (int child = 0; child < 2; child++) {
            uint32_t leaf_weight = tree->keys[leaf] >> TS_SYMBOL_BITS;
            uint32_t inner_weight = tree->weight[inner], take_inner = inner_weight < leaf_weight;
            tree->parent[inner] = (uint16_t)node; /* written again if it is not taken now */
            sum += TS_MIN(inner_weight, leaf_weight);
            inner += take_inner;
            leaf += 1 - take_inner;
        }
        tree->weight[node] = sum;
    }
}

/* Fills with_length and first_code from the keys. The code is complete, as zlib demands. */
TS_INLINE void ts_shape_code(ts_huffman *tree) {
    uint32_t *with_length = tree->with_length, space = 0;
    ts_grow_tree(tree);
    for (int length = 0; length <= TS_MAX_CODE_BITS; length++)
        with_length[length] = 0;
    /* The inner nodes of one depth are a range, and those of the next depth lie just below it. */
    for (uint32_t low = TS_SYMBOLS - 2 - tree->unused, nodes = 1, depth = 1; nodes > 0; depth++) {
        uint32_t next = low, length = TS_MIN(depth, (uint32_t)TS_MAX_CODE_BITS);
        while (next > 0 && tree->parent[next - 1] >= low)
            next--;
        uint32_t leaves = 2 * nodes - (low - next);
        with_length[length] += leaves;
        space += leaves << (TS_MAX_CODE_BITS - length);
        nodes = low - next;
        low = next;
    }
    /* Cutting codes short overfilled the space. Each step pairs one with the longest other code. */
    for (; space > 1u << TS_MAX_CODE_BITS; space--) {
        int length = TS_MAX_CODE_BITS - 1;
        while (with_length[length] == 0)
            length--;
        with_length[length]--;
        with_length[length + 1] += 2;
        with_length[TS_MAX_CODE_BITS]--;
    }
    tree->first_code[0] = 0;
    for (int length = 1; length <= TS_MAX_CODE_BITS; length++)
        tree->first_code[length] = (tree->first_code[length - 1] + with_length[length - 1]) << 1;
}

/* The code length of the symbol in keys[rank]. */
TS_INLINE uint32_t ts_length_at_rank(const ts_huffman *tree, uint32_t rank) {
    if (rank < tree->unused)
        return 0;
    uint32_t length = TS_MAX_CODE_BITS;
    for (rank -= tree->unused; rank >= tree->with_length[length]; length--)
        rank -= tree->with_length[length];
    return length;
}

#endif
