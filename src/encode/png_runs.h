/* The run coder: a PNG encoder for flat shapes, which needs no hash table.
 *
 * A picture is cut into bands of rows. Each band is one deflate block in one IDAT chunk, ends on a
 * byte and refers to nothing outside itself, so bands are coded in any order. A band's rows are
 * cut into spans of 64 pixels, and as a rule no token crosses one. The pixels of a span that equal
 * a neighbour are therefore a word of bits, and a few word operations parse it with no serial walk.
 *
 * A band takes the cheapest of five modes, judged on a sample of its spans:
 * - plain: no filter; matches to the left, and to the row above within 2 px. For sharp edges.
 * - up, and Paeth: PNG's filter; matches to the left. For smooth edges, haze and gradients.
 * - bytes: Paeth, and no matches. For detail. It is the fastest, so it may cost a little more.
 * - sparse: no filter; matches to the left, across spans. png_sparse.h describes it. */
#ifndef TS_ENCODE_PNG_RUNS_H
#define TS_ENCODE_PNG_RUNS_H

#include <stdbool.h>

#include "core/pixels.h"
#include "encode/huffman.h"

enum {
    TS_SPAN = 64,         /* pixels; 64 of RGBA are just within deflate's longest match */
    TS_SAMPLE_SPANS = 64, /* the most that a band samples */
    TS_SOURCES = 6        /* of a match: 0 is the left, and the others are above */
};

/* The first four are sampled. */
typedef enum ts_mode {
    TS_MODE_PLAIN,
    TS_MODE_UP,
    TS_MODE_PAETH,
    TS_MODE_BYTES,
    TS_MODE_SPARSE
} ts_mode;

enum { TS_SAMPLED_MODES = 4 };

/* PNG's number for a mode's filter, which starts each row. */
TS_INLINE uint8_t ts_filter_byte(ts_mode mode) {
    return mode == TS_MODE_UP ? 2 : mode == TS_MODE_PAETH || mode == TS_MODE_BYTES ? 4 : 0;
}

TS_INLINE ts_mode ts_cheapest_mode(const uint32_t *costs /* [TS_SAMPLED_MODES] */) {
    uint32_t filtered = TS_MIN(costs[TS_MODE_UP], costs[TS_MODE_PAETH]),
             least = TS_MIN(costs[TS_MODE_PLAIN], filtered);
    if (costs[TS_MODE_BYTES] <= least + least / 8)
        return TS_MODE_BYTES;
    return costs[TS_MODE_PLAIN] == least ? TS_MODE_PLAIN
           : costs[TS_MODE_UP] == least  ? TS_MODE_UP
                                         : TS_MODE_PAETH;
}

/* How far to the right a source in the row above lies: 0, 1, -1, 2, -2, in order of preference. */
TS_INLINE int ts_source_offset(int source) {
    return source % 2 ? -(source / 2) : source / 2;
}

/* The pixels of a span whose source, `offset` to the right, is over the span too. */
TS_INLINE uint64_t ts_within_span(int offset, uint32_t pixels) {
    uint64_t all = UINT64_MAX >> (TS_SPAN - pixels);
    return offset < 0 ? all << -offset : all >> offset;
}

/* What is the same for every band of a job. */
typedef struct ts_runs_plan {
    trispawn_frame frame;
    uint32_t row_spans, band_rows, picture_bands;
    bool reaches_above;            /* the row above is inside deflate's window */
    size_t chunk_bytes;            /* the most that one band's chunk can take; a multiple of 64 */
    uint32_t distance[TS_SOURCES]; /* as ts_bits, with the extra bits */
    uint32_t distance_symbols;     /* how many the block's header lists */
    uint8_t distance_lengths[TS_DISTANCE_SYMBOLS];
} ts_runs_plan;

typedef struct ts_band {
    uint32_t picture, top, rows;
} ts_band;

/* Bands are numbered on through all the pictures of a job. */
TS_INLINE ts_band ts_band_at(const ts_runs_plan *plan, uint64_t index) {
    uint32_t top = (uint32_t)(index % plan->picture_bands) * plan->band_rows;
    ts_band band = {(uint32_t)(index / plan->picture_bands), top,
                    TS_MIN(plan->band_rows, plan->frame.height - top)};
    return band;
}

/* What a row adds to the zlib stream: its filter byte and its pixels. */
TS_INLINE uint32_t ts_stream_row_bytes(const ts_runs_plan *plan) {
    return 1 + plan->frame.width * plan->frame.channels;
}

/* Which of a band's `spans` is its sample number `index`. There are TS_MIN(spans, TS_SAMPLE_SPANS),
 * one from each equal share, placed by the golden ratio so that they form no columns. */
TS_INLINE uint32_t ts_sampled_span(uint32_t spans, uint32_t index) {
    if (spans <= TS_SAMPLE_SPANS)
        return index;
    uint32_t place = index << 8 | index * 0x9E3779B9u >> 24;
    return place * spans / (TS_SAMPLE_SPANS << 8); /* both factors are below 2^16 */
}

/* A span's tokens; bit i is pixel i. A token is one literal pixel, or a match from one source. */
typedef struct ts_parse {
    uint64_t changes; /* the pixels that differ from their left */
    uint64_t starts, ends, literals;
    uint64_t source_bits[3]; /* of each pixel's source, in binary */
} ts_parse;

/* equal[s] has the pixels that equal source s; a source above must lie over the same span. Only
 * the first `sources` are read. Where the colour changes, the first source above that has the new
 * colour is followed for as long as it lasts. */
TS_INLINE ts_parse ts_parse_span(const uint64_t *equal, int sources, uint32_t pixels) {
    uint64_t last = (uint64_t)1 << (pixels - 1), open = last | (last - 1);
    ts_parse parse = {open & ~equal[0], 0, 0, 0, {0, 0, 0}};
    TS_UNROLL
    for (int source = 1; source < sources; source++) {
        uint64_t usable = equal[source] & open, seeds = usable & ~equal[0];
        /* Adding a seed sends a carry to the end of its stretch of ones. */
        uint64_t taken = (((usable + seeds) ^ usable) | seeds) & usable;
        open ^= taken;
        parse.starts |= taken & ~(taken << 1);
        for (int bit = 0; bit < 3; bit++)
            parse.source_bits[bit] |= source >> bit & 1 ? taken : 0;
    }
    uint64_t left = open & equal[0];
    parse.literals = open ^ left;
    parse.starts |= parse.literals | (left & ~(left << 1));
    parse.ends = parse.starts >> 1 | last;
    return parse;
}

TS_INLINE uint32_t ts_lowest_bit(uint64_t bits) {
#ifdef __CUDA_ARCH__
    return __ffsll((long long)bits) - 1;
#else
    return (uint32_t)__builtin_ctzll(bits);
#endif
}

/* The pixels of the token that starts at pixel i, less one. */
TS_INLINE uint32_t ts_token_rest(const ts_parse *parse, uint32_t i) {
    return ts_lowest_bit(parse->ends >> i);
}

TS_INLINE uint32_t ts_token_source(const ts_parse *parse, uint32_t i) {
    return (uint32_t)((parse->source_bits[0] >> i & 1) + (parse->source_bits[1] >> i & 1) * 2 +
                      (parse->source_bits[2] >> i & 1) * 4);
}

/* What the sample of a band holds, in one mode. */
typedef struct ts_tally {
    uint32_t counts[TS_SYMBOLS];
    uint32_t other_bits; /* of distances, and extra bits of lengths */
} ts_tally;

/* A match's symbol; its other bits are added to *other_bits. */
TS_INLINE uint32_t ts_tally_match(const ts_runs_plan *plan, const ts_parse *parse, uint32_t i,
                                  uint32_t *other_bits) {
    ts_bits extra;
    uint32_t symbol =
        ts_length_symbol((ts_token_rest(parse, i) + 1) * plan->frame.channels, &extra);
    *other_bits += ts_bit_count(extra) + ts_bit_count(plan->distance[ts_token_source(parse, i)]);
    return symbol;
}

/* A band's code, as ts_bits. */
typedef struct ts_codes {
    uint32_t symbol[TS_SYMBOLS];
    ts_bits match[TS_SOURCES * TS_SPAN]; /* by source, then by ts_token_rest; at most 35 bits */
} ts_codes;

TS_INLINE ts_bits ts_length_bits(const ts_codes *codes, uint32_t bytes) {
    ts_bits extra;
    uint32_t symbol = ts_length_symbol(bytes, &extra);
    return ts_join_bits(codes->symbol[symbol], extra);
}

/* `pixel` has its channels from the low byte up. */
TS_INLINE ts_bits ts_literal_bits(const ts_codes *codes, uint32_t pixel, int channels) {
    uint64_t value = 0;
    uint32_t count = 0;
    TS_UNROLL
    for (int channel = channels - 1; channel >= 0; channel--) {
        uint32_t code = codes->symbol[pixel >> 8 * channel & 0xFF];
        value = value << (code & 63) | code >> 8;
        count += code;
    }
    return ts_make_bits(value, count & 0xFF);
}

/* The token that starts at pixel i. It works out both kinds, since which one comes next cannot be
 * predicted. */
TS_INLINE ts_bits ts_token_bits(const ts_codes *codes, const ts_parse *parse, uint32_t i,
                                uint32_t pixel, int channels) {
    ts_bits literal = ts_literal_bits(codes, pixel, channels);
    ts_bits match = codes->match[ts_token_source(parse, i) * TS_SPAN + ts_token_rest(parse, i)];
    return match ^ ((match ^ literal) & -(parse->literals >> i & 1));
}

enum { TS_FIXED_FIELDS = 3 };

TS_INLINE uint32_t ts_header_fields(const ts_runs_plan *plan) {
    return TS_FIXED_FIELDS + TS_SYMBOLS + plan->distance_symbols;
}

/* The header lists the lengths of the symbols' codes, and then those of the distances'. */
TS_INLINE uint32_t ts_listed_length(const ts_runs_plan *plan, const ts_codes *codes,
                                    uint32_t index) {
    return index < TS_SYMBOLS ? ts_bit_count(codes->symbol[index])
                              : plan->distance_lengths[index - TS_SYMBOLS];
}

/* So many lengths of 0 in a row. The codes 14 and 15 stand for deflate's 17 and 18. */
TS_INLINE ts_bits ts_zeros_bits(uint32_t zeros) {
    ts_bits bits = 0;
    while (zeros >= 11) {
        uint32_t some = TS_MIN(zeros, 138u);
        bits = ts_join_bits(bits, ts_join_bits(ts_code_bits(15, 4), ts_make_bits(some - 11, 7)));
        zeros -= some;
    }
    return ts_join_bits(bits, zeros >= 3
                                  ? ts_join_bits(ts_code_bits(14, 4), ts_make_bits(zeros - 3, 3))
                                  : ts_make_bits(0, 4 * zeros));
}

/* The fields that open a band. A code length takes four bits, and the first of a row of zeros
 * stands for them all, so that no field depends on the bits of another. */
TS_INLINE ts_bits ts_header_field(const ts_runs_plan *plan, const ts_band *band,
                                  const ts_codes *codes, uint32_t field) {
    if (field == 0) /* zlib's header: a 32 KB window */
        return band->top == 0 ? ts_make_bits(0x0178, 16) : 0;
    if (field == 1) /* a dynamic block, and its three counts */
        return ts_make_bits(
            4 | (TS_SYMBOLS - 257) << 3 | (plan->distance_symbols - 1) << 8 | 14 << 13, 17);
    if (field == 2) /* 4 bits for 0..13, 17 and 18, in deflate's order */
        return ts_make_bits(0404444444444444440u, 54);
    uint32_t index = field - TS_FIXED_FIELDS, length = ts_listed_length(plan, codes, index);
    if (length > 0)
        return ts_code_bits(length, 4);
    if (index > 0 && ts_listed_length(plan, codes, index - 1) == 0)
        return 0;
    uint32_t zeros = 1;
    while (ts_listed_length(plan, codes, index + zeros) == 0) /* the last in the list is not 0 */
        zeros++;
    return ts_zeros_bits(zeros);
}

/* What closes a band that has `bits` so far: the block's end, and an empty stored block, which
 * brings the stream to a whole byte. */
TS_INLINE ts_bits ts_trailer_bits(const ts_codes *codes, uint32_t bits) {
    ts_bits end = codes->symbol[TS_END_OF_BLOCK] + 3;
    end += -(bits + ts_bit_count(end)) & 7;
    return ts_join_bits(end, ts_make_bits(0xFFFF0000u, 32));
}

#endif
