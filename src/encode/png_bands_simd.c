/* Codes one band of the run coder; png_runs.h describes the method. Each row is widened to a word
 * a pixel, so that one vector comparison gives eight pixels' bits. */
#include <endian.h>
#include <libdeflate.h>
#include <string.h>
#ifdef TS_AVX2
#include <immintrin.h>
#endif

#include "encode/png_bands.h"
#include "encode/png_chunks.h"

typedef uint8_t byte_vector __attribute__((vector_size(16), aligned(1), may_alias));

static void subtract(uint8_t *to, const uint8_t *row, const uint8_t *above, size_t bytes) {
    size_t i = 0;
    for (; i + sizeof(byte_vector) <= bytes; i += sizeof(byte_vector))
        *(byte_vector *)(to + i) =
            *(const byte_vector *)(row + i) - *(const byte_vector *)(above + i);
    for (; i < bytes; i++)
        to[i] = (uint8_t)(row[i] - above[i]);
}

/* It reads nothing past the last pixel, which may be the end of the caller's memory. */
static void widen(uint32_t *to, const uint8_t *from, size_t pixels, uint32_t channels) {
    size_t i = 0;
#ifdef TS_AVX2
    const __m256i spread = _mm256_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1, 4,
                                            5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1);
    for (; i + 8 <= pixels; i += 8, from += (size_t)8 * channels) {
        __m256i eight =
            channels == 4
                ? _mm256_loadu_si256((const void *)from)
                : _mm256_shuffle_epi8(
                      _mm256_loadu2_m128i((const void *)(from + 8), (const void *)from), spread);
        _mm256_storeu_si256((void *)(to + i), eight);
    }
#endif
    for (; i + 1 < pixels; i++, from += channels) {
        memcpy(&to[i], from, 4);
        to[i] = le32toh(to[i]) & UINT32_MAX >> 8 * (4 - channels);
    }
    if (i < pixels)
        to[i] =
            from[0] | from[1] << 8 | from[2] << 16 | (channels == 4 ? (uint32_t)from[3] << 24 : 0);
}

TS_INLINE uint64_t equal_pixels(const uint32_t *a, const uint32_t *b) {
    uint64_t equal = 0;
#ifdef TS_AVX2
    TS_UNROLL
    for (int half = 0; half < TS_SPAN; half += 32) {
        __m256i same[4];
        TS_UNROLL
        for (size_t i = 0; i < 4; i++)
            same[i] = _mm256_cmpeq_epi32(_mm256_loadu_si256((const void *)(a + half + 8 * i)),
                                         _mm256_loadu_si256((const void *)(b + half + 8 * i)));
        __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(same[0], same[1]),
                                           _mm256_packs_epi32(same[2], same[3]));
        bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        equal |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << half;
    }
#else
    uint8_t same[TS_SPAN];
    for (int i = 0; i < TS_SPAN; i++)
        same[i] = a[i] == b[i];
    for (int i = 0; i < TS_SPAN; i += 8) {
        uint64_t eight;
        memcpy(&eight, same + i, sizeof eight);
        /* The product collects the low bit of every byte in the top one. */
        equal |= le64toh(eight) * 0x0102040810204080u >> 56 << i;
    }
#endif
    return equal;
}

/* Parses the span at `x`, whose pixels start at `span`. `above` is NULL for no matches above. */
TS_INLINE ts_parse parse_span(const uint32_t *span, const uint32_t *above, uint32_t x,
                              uint32_t width) {
    uint32_t pixels = TS_MIN(width - x, TS_SPAN);
    uint64_t equal[TS_SOURCES] = {equal_pixels(span, span - 1) & UINT64_MAX << (x == 0)};
    /* With no change of colour, no match above could start. */
    if (!above || equal[0] == UINT64_MAX)
        return ts_parse_span(equal, 1, pixels);
    TS_UNROLL
    for (int source = 1; source < TS_SOURCES; source++) {
        int offset = ts_source_offset(source);
        equal[source] = equal_pixels(span, above + offset) & ts_within_span(offset, pixels);
    }
    return ts_parse_span(equal, TS_SOURCES, pixels);
}

typedef struct band_rows {
    const ts_runs_plan *plan;
    ts_band band;
    uint8_t *interleaved[2]; /* a planar frame's even and odd rows */
    uint8_t *filtered;
    uint32_t *wide[2];
} band_rows;

/* Some of row y's pixels, interleaved. */
static const uint8_t *fetch(const band_rows *rows, uint32_t x, uint32_t y, uint32_t pixels) {
    const trispawn_frame *frame = &rows->plan->frame;
    const uint8_t *from = ts_pixel_at(frame, rows->band.picture, x, y);
    if (frame->layout == TRISPAWN_LAYOUT_INTERLEAVED)
        return from;
    ts_interleave(rows->interleaved[y % 2], from, frame, pixels);
    return rows->interleaved[y % 2];
}

static void tally_span(const ts_runs_plan *plan, const ts_parse *parse, const uint32_t *span,
                       ts_tally *tally) {
    for (uint64_t rest = parse->literals; rest; rest &= rest - 1) {
        uint32_t pixel = span[ts_lowest_bit(rest)];
        tally->counts[pixel & 0xFF]++;
        tally->counts[pixel >> 8 & 0xFF]++;
        tally->counts[pixel >> 16 & 0xFF]++;
        if (plan->frame.channels == 4)
            tally->counts[pixel >> 24]++;
    }
    for (uint64_t rest = parse->starts ^ parse->literals; rest; rest &= rest - 1)
        tally->counts[ts_tally_match(plan, parse, ts_lowest_bit(rest), &tally->other_bits)]++;
}

static void sample_span(const band_rows *rows, uint32_t index, ts_tally *plain,
                        ts_tally *filtered) {
    const ts_runs_plan *plan = rows->plan;
    uint32_t row = index / plan->row_spans, x = index % plan->row_spans * TS_SPAN;
    uint32_t y = rows->band.top + row, left = x > 0, width = plan->frame.width;
    uint32_t pixels = left + TS_MIN(width - x, TS_SPAN), channels = plan->frame.channels;
    uint32_t *span = rows->wide[0], *above = rows->wide[1];
    widen(span - left, fetch(rows, x - left, y, pixels), pixels, channels);
    if (y > 0)
        widen(above - left, fetch(rows, x - left, y - 1, pixels), pixels, channels);
    ts_parse parse = parse_span(span, row > 0 && plan->reaches_above ? above : NULL, x, width);
    tally_span(plan, &parse, span, plain);
    if (y > 0)
        subtract((uint8_t *)(span - left), (uint8_t *)(span - left), (uint8_t *)(above - left),
                 pixels * sizeof *span);
    parse = parse_span(span, NULL, x, width);
    tally_span(plan, &parse, span, filtered);
}

/* The samples are the first to touch the band, in an order that the processor cannot foresee. */
TS_INLINE void prefetch_span(const band_rows *rows, uint32_t index) {
    const trispawn_frame *frame = &rows->plan->frame;
    uint32_t y = rows->band.top + index / rows->plan->row_spans;
    const uint8_t *span =
        ts_pixel_at(frame, rows->band.picture, index % rows->plan->row_spans * TS_SPAN, y);
    for (size_t at = 0; at < TS_SPAN * ts_pixel_pitch(frame); at += 64) {
        __builtin_prefetch(span + at);
        __builtin_prefetch(span + at - (y > 0 ? frame->row_pitch : 0));
    }
}

/* Samples the band, builds its code, and says whether to filter it. */
static bool choose_codes(const band_rows *rows, ts_codes *codes) {
    ts_tally plain = {0}, filtered = {0};
    uint32_t spans = rows->band.rows * rows->plan->row_spans;
    uint32_t samples = TS_MIN(spans, TS_SAMPLE_SPANS);
    for (uint32_t i = 0; i < samples; i++) {
        prefetch_span(rows, ts_sampled_span(spans, TS_MIN(i + 2, samples - 1)));
        sample_span(rows, ts_sampled_span(spans, i), &plain, &filtered);
    }
    bool filter = ts_prefers_filter(&plain, &filtered);
    ts_build_codes(rows->plan, filter ? &filtered : &plain, codes);
    return filter;
}

typedef struct bit_writer {
    uint8_t *at;
    uint64_t pending;
    uint32_t count; /* of pending bits: below 8 */
} bit_writer;

/* It stores a whole word every time, which costs less than asking whether one is full. */
TS_INLINE void put(bit_writer *out, ts_bits bits) {
    out->pending |= bits >> 8 << out->count;
    out->count += ts_bit_count(bits);
    uint64_t word = htole64(out->pending);
    memcpy(out->at, &word, sizeof word);
    out->at += out->count / 8;
    out->pending >>= out->count & 56;
    out->count %= 8;
}

TS_INLINE void put_spans(bit_writer *writer, const ts_codes *codes, const uint32_t *row,
                         const uint32_t *above, uint32_t width, int channels) {
    bit_writer out = *writer; /* a copy that the stores cannot alias */
    for (uint32_t x = 0; x < width; x += TS_SPAN) {
        ts_parse parse = parse_span(row + x, above ? above + x : NULL, x, width);
        for (uint64_t rest = parse.starts; rest; rest &= rest - 1) {
            uint32_t i = ts_lowest_bit(rest);
            put(&out, ts_token_bits(codes, &parse, i, row[x + i], channels));
        }
    }
    *writer = out;
}

/* Each case is compiled apart, so that it does only its own work. */
static void put_row(bit_writer *out, const ts_codes *codes, const uint32_t *row,
                    const uint32_t *above, const trispawn_frame *frame) {
    if (frame->channels == 3 && above)
        put_spans(out, codes, row, above, frame->width, 3);
    else if (frame->channels == 3)
        put_spans(out, codes, row, NULL, frame->width, 3);
    else if (above)
        put_spans(out, codes, row, above, frame->width, 4);
    else
        put_spans(out, codes, row, NULL, frame->width, 4);
}

/* Returns the rows' Adler sums. */
static uint32_t put_rows(bit_writer *out, const band_rows *rows, const ts_codes *codes,
                         bool filter) {
    const trispawn_frame *frame = &rows->plan->frame;
    const uint8_t filter_byte = filter ? TS_FILTER_UP : 0;
    size_t bytes = (size_t)frame->width * frame->channels;
    uint32_t top = rows->band.top, adler = 0;
    const uint8_t *previous = filter && top > 0 ? fetch(rows, 0, top - 1, frame->width) : NULL;
    for (uint32_t y = top; y < top + rows->band.rows; y++) {
        const uint8_t *pixels = fetch(rows, 0, y, frame->width), *stream = pixels;
        if (filter && previous) {
            subtract(rows->filtered, pixels, previous, bytes);
            stream = rows->filtered;
        }
        previous = pixels;
        adler = libdeflate_adler32(libdeflate_adler32(adler, &filter_byte, 1), stream, bytes);
        widen(rows->wide[y % 2], stream, frame->width, frame->channels);
        bool look_above = !filter && y > top && rows->plan->reaches_above;
        put(out, codes->symbol[filter_byte]);
        put_row(out, codes, rows->wide[y % 2], look_above ? rows->wide[1 - y % 2] : NULL, frame);
    }
    return adler;
}

void TS_SIMD(ts_code_band)(const ts_runs_plan *plan, ts_band band, uint8_t *memory, uint8_t *chunk,
                           ts_coded_band *coded) {
    size_t pitch = ts_runs_row_bytes(plan);
    memory += TS_RUNS_MARGIN;
    const band_rows rows = {plan,
                            band,
                            {memory, memory + pitch},
                            memory + 2 * pitch,
                            {(uint32_t *)(memory + 3 * pitch), (uint32_t *)(memory + 4 * pitch)}};
    ts_codes codes;
    bool filter = choose_codes(&rows, &codes);
    bit_writer out = {chunk + 8, 0, 0};
    for (uint32_t field = 0; field < ts_header_fields(plan); field++)
        put(&out, ts_header_field(plan, &band, &codes, field));
    coded->adler = put_rows(&out, &rows, &codes, filter);
    put(&out, ts_trailer_bits(&codes, out.count));
    coded->bytes =
        (uint32_t)(ts_png_seal_chunk(chunk, "IDAT", (size_t)(out.at - chunk - 8)) - chunk);
}
