/* From parsed spans to the stream's bits, on the CPU. ts_put_span is the definition. With AVX-512,
 * tokens wait in a queue instead, and byte shuffles look up the codes of sixteen at once. */
#ifndef TS_ENCODE_PNG_TOKENS_H
#define TS_ENCODE_PNG_TOKENS_H

#include "encode/png_rows.h"

typedef struct ts_bit_writer {
    uint8_t *at;
    uint64_t pending;
    uint32_t count; /* of pending bits: below 8 after a flush */
} ts_bit_writer;

/* It stores a whole word every time, which costs less than asking whether one is full. */
TS_INLINE void ts_flush_bytes(ts_bit_writer *out) {
    uint64_t word = htole64(out->pending);
    memcpy(out->at, &word, sizeof word);
    out->at += out->count / 8;
    out->pending >>= out->count & 56;
    out->count %= 8;
}

/* Up to 56 bits may be appended between two flushes. */
TS_INLINE void ts_append(ts_bit_writer *out, uint64_t bits, uint32_t count) {
    out->pending |= bits << out->count;
    out->count += count;
}

TS_INLINE void ts_put(ts_bit_writer *out, ts_bits bits) {
    ts_append(out, bits >> 8, ts_bit_count(bits));
    ts_flush_bytes(out);
}

TS_INLINE void ts_put_span(ts_bit_writer *out, const ts_codes *codes, const ts_parse *parse,
                           const uint32_t *span, int channels) {
    /* Each kind has a loop of its own, since which one comes next cannot be predicted. */
    ts_bits tokens[TS_SPAN];
    for (uint64_t rest = parse->literals; rest; rest &= rest - 1) {
        uint32_t i = ts_lowest_bit(rest);
        tokens[i] = ts_literal_bits(codes, span[i], channels);
    }
    for (uint64_t rest = parse->starts ^ parse->literals; rest; rest &= rest - 1) {
        uint32_t i = ts_lowest_bit(rest);
        tokens[i] = codes->match[ts_token_source(parse, i) * TS_SPAN + ts_token_rest(parse, i)];
    }
    for (uint64_t rest = parse->starts; rest; rest &= rest - 1)
        ts_put(out, tokens[ts_lowest_bit(rest)]);
}

#ifndef TS_AVX512

/* The codes of rows that match only to the left: of each byte, and then of a run of each length,
 * from none up. Bits and counts lie apart, so that each is an instruction's operand as it is. */
enum { TS_FIRST_RUN = 256 };
typedef struct ts_left_codes {
    uint64_t bits[TS_FIRST_RUN + TS_SPAN + 1];
    uint32_t counts[TS_FIRST_RUN + TS_SPAN + 1];
    uint64_t raised[TS_FIRST_RUN]; /* a byte's bits at the top of a word, and their count at the
                                      bottom */
} ts_left_codes;

static inline void ts_split_codes(ts_left_codes *left, const ts_codes *codes) {
    for (size_t i = 0; i <= TS_FIRST_RUN + TS_SPAN; i++) {
        ts_bits bits = i < TS_FIRST_RUN   ? codes->symbol[i]
                       : i > TS_FIRST_RUN ? codes->match[i - TS_FIRST_RUN - 1]
                                          : 0;
        left->bits[i] = bits >> 8;
        left->counts[i] = ts_bit_count(bits);
        if (i < TS_FIRST_RUN)
            left->raised[i] = left->bits[i] << (-left->counts[i] & 63) | left->counts[i];
    }
}

TS_INLINE void ts_append_code(ts_bit_writer *out, const ts_left_codes *left, size_t index) {
    ts_append(out, left->bits[index], left->counts[index]);
}

/* In such a row, what lies between two literals is one match or nothing, so one loop with no choice
 * takes both kinds. Such a match has at most 18 bits, which leaves room for three channels. */
TS_INLINE void ts_put_left_span(ts_bit_writer *out, const ts_left_codes *left, uint64_t literals,
                                const uint32_t *span, size_t pixels, int channels) {
    size_t done = 0;
    for (; literals; literals &= literals - 1) {
        size_t i = ts_lowest_bit(literals), pixel = span[i];
        ts_append_code(out, left, TS_FIRST_RUN + i - done);
        if (channels == 4)
            ts_flush_bytes(out);
        TS_UNROLL
        for (int channel = 0; channel < channels; channel++)
            ts_append_code(out, left, pixel >> 8 * channel & 0xFF);
        ts_flush_bytes(out);
        done = i + 1;
    }
    ts_append_code(out, left, TS_FIRST_RUN + pixels - done);
    ts_flush_bytes(out);
}

/* One load gives both a code and the shift that makes room for it. The counts that pile up at the
 * bottom of a word never reach its bits. */
TS_INLINE void ts_put_literal_bytes(ts_bit_writer *out, const ts_left_codes *left,
                                    const uint8_t *bytes, size_t count) {
    const uint8_t *end = bytes + count / 4 * 4;
    uint64_t stream = out->pending << 56 << (8 - out->count), held = out->count;
    for (; bytes < end; bytes += 4) {
        uint64_t four = left->raised[bytes[0]], length = four;
        TS_UNROLL
        for (int i = 1; i < 4; i++) {
            uint64_t code = left->raised[bytes[i]];
            four = four >> (code & 63) | code;
            length += code;
        }
        stream = stream >> (length & 63) | four;
        held = (held & 7) + (uint8_t)length;
        uint64_t word = htole64(stream >> (-held & 63));
        memcpy(out->at, &word, sizeof word);
        out->at += held / 8;
    }
    out->count = held & 7;
    out->pending = stream >> 56 >> (8 - out->count);
    for (size_t i = 0; i < count % 4; i++)
        ts_append_code(out, left, bytes[i]);
    ts_flush_bytes(out);
}

#else

enum {
    TS_QUEUE_SPANS = 16, /* between two drains, so that the queue stays in the nearest cache */
    TS_QUEUE_TOKENS = TS_QUEUE_SPANS * TS_SPAN,
    TS_NO_SOURCE = 0x80, /* a literal */
    TS_DISTANCE_STEP = 8
};

/* Eight strings of bits, each at the top of its lane. To join two is then one shift of the earlier
 * by the later's count, and what no longer fits falls away. */
typedef struct ts_strings {
    __m512i bits, counts;
} ts_strings;

/* A token is four fields of up to 12 bits: a literal's channels, or two halves of a match's length
 * and two of its distance. A field is a 16-bit word with its bits at the top and their number at
 * the bottom, and the tables hold the low and the high bytes of those apart, for byte shuffles. */
typedef struct ts_token_queue {
    _Alignas(64) uint8_t literal_fields[2][256];
    uint8_t length_fields[2][2 * TS_SPAN]; /* by half, then by ts_token_rest */
    uint8_t distance_fields[2][64]; /* by half, in steps of TS_DISTANCE_STEP, then by source */
    uint32_t pixels[TS_QUEUE_TOKENS];
    uint8_t rests[TS_QUEUE_TOKENS], sources[TS_QUEUE_TOKENS];
    ts_strings tokens[TS_QUEUE_TOKENS / 8], ends[TS_QUEUE_TOKENS / 8];
} ts_token_queue;

/* The first 12 of `bits` become a field, and the others are returned. */
TS_INLINE ts_bits ts_cut_field(ts_bits bits, uint8_t *low, uint8_t *high) {
    uint32_t count = TS_MIN(ts_bit_count(bits), 12);
    uint32_t field = (uint32_t)(bits >> 8 << (16 - count)) | count;
    *low = (uint8_t)field;
    *high = (uint8_t)(field >> 8);
    return ts_make_bits(bits >> 8 >> count, ts_bit_count(bits) - count);
}

static inline void ts_start_queue(ts_token_queue *queue, const ts_runs_plan *plan,
                                  const ts_codes *codes) {
    for (uint32_t i = 0; i < 256; i++)
        ts_cut_field(codes->symbol[i], &queue->literal_fields[0][i], &queue->literal_fields[1][i]);
    for (uint32_t rest = 0; rest < TS_SPAN; rest++) {
        ts_bits bits = ts_length_bits(codes, (rest + 1) * plan->frame.channels);
        for (uint32_t i = rest; i < 2 * TS_SPAN; i += TS_SPAN)
            bits = ts_cut_field(bits, &queue->length_fields[0][i], &queue->length_fields[1][i]);
    }
    memset(queue->distance_fields, 0, sizeof queue->distance_fields);
    for (uint32_t source = 0; source < TS_SOURCES; source++) {
        ts_bits bits = plan->distance[source];
        for (uint32_t i = source; i < 2 * TS_DISTANCE_STEP; i += TS_DISTANCE_STEP)
            bits = ts_cut_field(bits, &queue->distance_fields[0][i], &queue->distance_fields[1][i]);
    }
}

/* Adds a span's tokens to the `count` that wait, and returns how many do then. */
TS_INLINE size_t ts_queue_span(ts_token_queue *queue, size_t count, const ts_parse *parse,
                               const uint32_t *span) {
    __m512i sources = _mm512_maskz_set1_epi8(parse->literals, (char)TS_NO_SOURCE);
    TS_UNROLL
    for (int bit = 0; bit < 3; bit++)
        if (!__builtin_constant_p(parse->source_bits[bit]))
            sources = _mm512_mask_add_epi8(sources, parse->source_bits[bit], sources,
                                           _mm512_set1_epi8((char)(1 << bit)));
    _mm512_storeu_si512(queue->sources + count, _mm512_maskz_compress_epi8(parse->starts, sources));
    _mm512_storeu_si512(
        queue->rests + count,
        _mm512_sub_epi8(_mm512_maskz_compress_epi8(parse->ends, ts_byte_index()),
                        _mm512_maskz_compress_epi8(parse->starts, ts_byte_index())));
    TS_UNROLL
    for (int i = 0; i < TS_SPAN; i += 16) {
        __mmask16 starts = (__mmask16)(parse->starts >> i);
        __m512i pixels = _mm512_loadu_si512(span + i);
        _mm512_storeu_si512(queue->pixels + count,
                            _mm512_mask_compress_epi32(pixels, starts, pixels));
        count += (size_t)__builtin_popcount(starts);
    }
    return count;
}

/* Each of 16 bytes, four times over. */
TS_INLINE __m512i ts_fourfold(const uint8_t *bytes) {
    return _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)bytes)),
                               _mm512_mullo_epi32(ts_word_index(), _mm512_set1_epi32(0x01010101)));
}

TS_INLINE __m512i ts_look_up_128(const uint8_t *table, __m512i index) {
    return _mm512_permutex2var_epi8(_mm512_load_si512(table), index, _mm512_load_si512(table + 64));
}

/* The low or the high byte of each literal's field. */
TS_INLINE __m512i ts_look_up_literals(const ts_token_queue *queue, int high, __m512i bytes) {
    return _mm512_mask_mov_epi8(ts_look_up_128(queue->literal_fields[high], bytes),
                                _mm512_movepi8_mask(bytes),
                                ts_look_up_128(queue->literal_fields[high] + 128, bytes));
}

/* The low and the high bytes of the fields of 16 tokens. Those outside `wanted` are empty. */
TS_INLINE void ts_look_up_fields(const ts_token_queue *queue, size_t first, __mmask64 wanted,
                                 int channels, __m512i *bytes) {
    const __mmask64 of_length = 0x3333333333333333;
    const __mmask64 of_pixel = channels == 3 ? 0x7777777777777777 : UINT64_MAX;
    __m512i pixels = _mm512_load_si512(queue->pixels + first);
    __m512i sources = ts_fourfold(queue->sources + first);
    __m512i index =
        _mm512_or_si512(_mm512_mask_mov_epi8(sources, of_length, ts_fourfold(queue->rests + first)),
                        _mm512_set1_epi32(TS_SPAN << 8 | TS_DISTANCE_STEP << 24));
    __mmask64 is_literal = _mm512_movepi8_mask(sources);
    TS_UNROLL
    for (int i = 0; i < 2; i++) {
        __m512i literal = ts_look_up_literals(queue, i, pixels);
        __m512i match =
            _mm512_mask_permutexvar_epi8(ts_look_up_128(queue->length_fields[i], index), ~of_length,
                                         index, _mm512_load_si512(queue->distance_fields[i]));
        bytes[i] = _mm512_maskz_mov_epi8(
            wanted,
            _mm512_mask_mov_epi8(match, is_literal, _mm512_maskz_mov_epi8(of_pixel, literal)));
    }
}

TS_INLINE ts_strings ts_join_strings(ts_strings earlier, ts_strings later) {
    return (ts_strings){_mm512_or_si512(later.bits, _mm512_srlv_epi64(earlier.bits, later.counts)),
                        _mm512_add_epi64(earlier.counts, later.counts)};
}

/* Joins the four fields of each lane. */
TS_INLINE ts_strings ts_join_fields(__m512i fields) {
    __m512i counts = _mm512_and_si512(fields, _mm512_set1_epi16(15));
    __m512i bits = _mm512_xor_si512(fields, counts);
    bits = _mm512_or_si512(
        _mm512_and_si512(bits, _mm512_set1_epi32(-65536)),
        _mm512_srlv_epi32(_mm512_slli_epi32(bits, 16), _mm512_srli_epi32(counts, 16)));
    __m512i later = _mm512_srli_epi64(_mm512_madd_epi16(counts, _mm512_set1_epi16(1)), 32);
    bits = _mm512_or_si512(_mm512_and_si512(bits, _mm512_set1_epi64(-(1LL << 32))),
                           _mm512_srlv_epi64(_mm512_slli_epi64(bits, 32), later));
    return (ts_strings){bits, _mm512_sad_epu8(counts, _mm512_setzero_si512())};
}

/* Makes strings of 16 tokens, from the bytes of their fields, and returns how many vectors they
 * fill. Most often each pair is short enough for one string, which halves the work to come. */
TS_INLINE size_t ts_join_tokens(ts_strings *to, __m512i low, __m512i high) {
    low = _mm512_shuffle_epi32(low, _MM_PERM_DBCA); /* the even tokens of each four come first */
    high = _mm512_shuffle_epi32(high, _MM_PERM_DBCA);
    ts_strings even = ts_join_fields(_mm512_unpacklo_epi8(low, high));
    ts_strings odd = ts_join_fields(_mm512_unpackhi_epi8(low, high));
    to[0] = ts_join_strings(even, odd);
    if (!_mm512_cmpgt_epu64_mask(to[0].counts, _mm512_set1_epi64(56)))
        return 1;
    TS_UNROLL
    for (int half = 0; half < 2; half++) {
        __m512i zip = _mm512_add_epi64(_mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11),
                                       _mm512_set1_epi64(half ? 4 : 0));
        to[half] = (ts_strings){_mm512_permutex2var_epi64(even.bits, zip, odd.bits),
                                _mm512_permutex2var_epi64(even.counts, zip, odd.counts)};
    }
    return 2;
}

#define TS_LANES_BEFORE(strings, lanes)                                                            \
    ((ts_strings){_mm512_alignr_epi64((strings).bits, _mm512_setzero_si512(), 8 - (lanes)),        \
                  _mm512_alignr_epi64((strings).counts, _mm512_setzero_si512(), 8 - (lanes))})

/* Each string, joined to all those before it. */
TS_INLINE ts_strings ts_running_join(ts_strings strings) {
    strings = ts_join_strings(TS_LANES_BEFORE(strings, 1), strings);
    strings = ts_join_strings(TS_LANES_BEFORE(strings, 2), strings);
    return ts_join_strings(TS_LANES_BEFORE(strings, 4), strings);
}

/* The running join of some tokens, of `counts` bits each, shows each the end of the stream up to
 * itself, and so the bytes that it completes. Each lane of `stream` is the end of the stream. */
TS_INLINE uint8_t *ts_put_strings(uint8_t *at, ts_strings *stream, ts_strings ends,
                                  __m512i counts) {
    const __m512i seven = _mm512_set1_epi64(7);
    ts_strings all = {_mm512_permutexvar_epi64(seven, ends.bits),
                      _mm512_permutexvar_epi64(seven, ends.counts)};
    ends = ts_join_strings(*stream, ends);
    *stream = ts_join_strings(*stream, all);
    __m512i pending = _mm512_and_si512(_mm512_sub_epi64(ends.counts, counts), seven);
    __m512i held = _mm512_add_epi64(pending, counts);
    __m512i words = _mm512_srlv_epi64(ends.bits, _mm512_sub_epi64(_mm512_set1_epi64(64), held));
    __m512i in_each_byte =
        _mm512_shuffle_epi8(held, _mm512_and_si512(ts_byte_index(), _mm512_set1_epi8(8)));
    __mmask64 whole = _mm512_cmpge_epu8_mask(in_each_byte, _mm512_set1_epi64(0x4038302820181008));
    _mm512_storeu_si512(at, _mm512_mask_compress_epi8(words, whole, words));
    return at + __builtin_popcountll(whole);
}

/* Puts the strings of so many vectors of tokens. It may write 64 bytes past them. */
TS_INLINE void ts_put_joined(ts_bit_writer *out, ts_token_queue *queue, size_t vectors) {
    uint64_t pending = out->pending << 56 << (8 - out->count);
    ts_strings stream = {_mm512_set1_epi64((long long)pending), _mm512_set1_epi64(out->count)};
    for (size_t i = 0; i < vectors; i++)
        queue->ends[i] = ts_running_join(queue->tokens[i]);
    uint8_t *at = out->at;
    for (size_t i = 0; i < vectors; i++)
        at = ts_put_strings(at, &stream, queue->ends[i], queue->tokens[i].counts);
    uint32_t left = (uint32_t)stream.counts[0] % 8;
    *out = (ts_bit_writer){at, (uint64_t)stream.bits[0] >> 56 >> (8 - left), left};
}

/* Puts the `count` tokens that wait. */
TS_INLINE void ts_drain_queue(ts_bit_writer *out, ts_token_queue *queue, size_t count,
                              int channels) {
    size_t vectors = 0;
    for (size_t first = 0; first < count; first += 16) {
        __m512i bytes[2];
        ts_look_up_fields(queue, first, _bzhi_u64(UINT64_MAX, 4 * TS_MIN(count - first, 16)),
                          channels, bytes);
        vectors += ts_join_tokens(queue->tokens + vectors, bytes[0], bytes[1]);
    }
    ts_put_joined(out, queue, vectors);
}

/* Any four bytes make a token. It reads up to 63 more. */
TS_INLINE void ts_put_literal_bytes(ts_bit_writer *out, ts_token_queue *queue, const uint8_t *bytes,
                                    size_t count) {
    size_t vectors = 0;
    for (size_t first = 0; first < count; first += 64) {
        __mmask64 wanted = _bzhi_u64(UINT64_MAX, TS_MIN(count - first, 64));
        __m512i some = _mm512_loadu_si512(bytes + first);
        vectors +=
            ts_join_tokens(queue->tokens + vectors,
                           _mm512_maskz_mov_epi8(wanted, ts_look_up_literals(queue, 0, some)),
                           _mm512_maskz_mov_epi8(wanted, ts_look_up_literals(queue, 1, some)));
    }
    ts_put_joined(out, queue, vectors);
}

#endif

#endif
