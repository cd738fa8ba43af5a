/* Codes one band of the run coder; png_runs.h describes the method. */
#include <libdeflate.h>

#include "encode/png_bands.h"
#include "encode/png_chunks.h"
#include "encode/png_sparse.h"
#include "encode/png_tokens.h"

/* Parses the span at `x`, whose pixels start at `span`. `above` is NULL for no matches above. */
TS_INLINE ts_parse parse_span(const uint32_t *span, const uint32_t *above, uint32_t x,
                              uint32_t width) {
    uint32_t pixels = TS_MIN(width - x, TS_SPAN);
    uint64_t equal[TS_SOURCES] = {ts_equal_pixels(span, span - 1) & UINT64_MAX << (x == 0)};
    /* With no change of colour, no match above could start. */
    if (!above || equal[0] == UINT64_MAX)
        return ts_parse_span(equal, 1, pixels);
    TS_UNROLL
    for (int source = 1; source < TS_SOURCES; source++) {
        int offset = ts_source_offset(source);
        equal[source] = ts_equal_pixels(span, above + offset) & ts_within_span(offset, pixels);
    }
    return ts_parse_span(equal, TS_SOURCES, pixels);
}

typedef struct band_rows {
    const ts_runs_plan *plan;
    ts_band band;
    uint8_t *interleaved[2]; /* a planar frame's even and odd rows */
    uint8_t *filtered;
    uint32_t *wide[2];
    uint8_t *zeros;    /* the row above a picture */
    uint64_t *changes; /* [band.rows][plan->row_spans], of a sparse band */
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

static const uint8_t *fetch_above(const band_rows *rows, uint32_t x, uint32_t y, uint32_t pixels) {
    return y > 0 ? fetch(rows, x, y - 1, pixels) : rows->zeros;
}

/* Channels are counted apart, since an increment waits for the last one of the same counter. */
typedef struct split_tally {
    ts_tally sum;
    uint32_t by_channel[4][256];
} split_tally;

TS_INLINE void tally_span(const ts_runs_plan *plan, const ts_parse *parse, const uint32_t *span,
                          split_tally *tally) {
    bool has_alpha = plan->frame.channels == 4;
    for (uint64_t rest = parse->literals; rest; rest &= rest - 1) {
        uint32_t pixel = span[ts_lowest_bit(rest)];
        tally->by_channel[0][pixel & 0xFF]++;
        tally->by_channel[1][pixel >> 8 & 0xFF]++;
        tally->by_channel[2][pixel >> 16 & 0xFF]++;
        if (has_alpha)
            tally->by_channel[3][pixel >> 24]++;
    }
    uint32_t other_bits = 0;
    for (uint64_t rest = parse->starts ^ parse->literals; rest; rest &= rest - 1)
        tally->sum.counts[ts_tally_match(plan, parse, ts_lowest_bit(rest), &other_bits)]++;
    tally->sum.other_bits += other_bits;
}

/* Completes the sum, and returns its cost. */
static uint32_t close_tally(split_tally *tally) {
    for (int channel = 0; channel < 4; channel++)
        for (int byte = 0; byte < 256; byte++)
            tally->sum.counts[byte] += tally->by_channel[channel][byte];
    return ts_tally_cost(&tally->sum);
}

typedef struct band_sample {
    split_tally tallies[TS_SAMPLED_MODES];
    ts_flatness flatness;
} band_sample;

static void sample_span(const band_rows *rows, uint32_t index, band_sample *sample) {
    const ts_runs_plan *plan = rows->plan;
    uint32_t row = index / plan->row_spans, x = index % plan->row_spans * TS_SPAN;
    /* The first pixel may match its left, whose filter reads one further. */
    uint32_t y = rows->band.top + row, left = x > 0 ? 2 : 0, width = plan->frame.width;
    uint32_t pixels = left + TS_MIN(width - x, TS_SPAN), channels = plan->frame.channels;
    uint32_t *span = rows->wide[0], *above = rows->wide[1];
    const uint8_t *own = fetch(rows, x - left, y, pixels);
    const uint8_t *previous = fetch_above(rows, x - left, y, pixels);
    ts_widen(span - left, own, pixels, channels);
    ts_widen(above - left, previous, pixels, channels);
    ts_parse parse = parse_span(span, row > 0 && plan->reaches_above ? above : NULL, x, width);
    tally_span(plan, &parse, span, &sample->tallies[TS_MODE_PLAIN]);
    ts_add_flatness(&sample->flatness, &parse, x);
    for (ts_mode mode = TS_MODE_UP; mode <= TS_MODE_PAETH; mode++) {
        ts_filter(rows->filtered, own, previous, pixels, channels, mode);
        ts_widen(span - left, rows->filtered, pixels, channels);
        parse = parse_span(span, NULL, x, width);
        tally_span(plan, &parse, span, &sample->tallies[mode]);
    }
    /* The tally of bytes starts with what Paeth's matches stand for. */
    for (uint64_t rest = parse.starts ^ parse.literals; rest; rest &= rest - 1)
        for (uint32_t i = ts_lowest_bit(rest), channel = 0; channel < channels; channel++)
            sample->tallies[TS_MODE_BYTES].by_channel[channel][span[i] >> 8 * channel & 0xFF] +=
                ts_token_rest(&parse, i) + 1;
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

/* Finds the changes of colour, unless a row has too many. */
static bool find_changes(const band_rows *rows) {
    const trispawn_frame *frame = &rows->plan->frame;
    uint64_t *changes = rows->changes;
    for (uint32_t y = rows->band.top; y < rows->band.top + rows->band.rows; y++) {
        uint32_t count = 0;
        ts_widen(rows->wide[0], fetch(rows, 0, y, frame->width), frame->width, frame->channels);
        for (uint32_t x = 0; x < frame->width; x += TS_SPAN, changes++) {
            *changes = parse_span(rows->wide[0] + x, NULL, x, frame->width).changes;
            count += *changes ? ts_count_ones(*changes) : 0;
        }
        if (count > TS_SPARSE_ROW_CHANGES)
            return false;
    }
    return true;
}

/* Takes a sparse row's next literal, or none, and the bytes of the run before it. */
typedef void sparse_visit_fn(void *user, uint32_t run, const uint8_t *literal, uint32_t bytes);

/* The filter byte comes as a literal too. */
TS_INLINE void walk_sparse(const band_rows *rows, sparse_visit_fn *visit, void *user) {
    const trispawn_frame *frame = &rows->plan->frame;
    const uint64_t *changes = rows->changes;
    for (uint32_t y = rows->band.top; y < rows->band.top + rows->band.rows; y++) {
        uint32_t done = 0;
        visit(user, 0, &(const uint8_t){0}, 1);
        for (uint32_t start = 0; start < frame->width; start += TS_SPAN)
            for (uint64_t rest = *changes++; rest; rest &= rest - 1) {
                uint32_t x = start + ts_lowest_bit(rest);
                visit(user, (x - done) * frame->channels, fetch(rows, x, y, 1), frame->channels);
                done = x + 1;
            }
        visit(user, (frame->width - done) * frame->channels, NULL, 0);
    }
}

TS_INLINE void tally_sparse(void *user, uint32_t run, const uint8_t *literal, uint32_t bytes) {
    ts_tally *tally = user;
    for (uint32_t i = 0; i < ts_run_matches(run); i++)
        tally->counts[ts_run_match_symbol(run, i)]++;
    for (uint32_t i = 0; i < bytes; i++)
        tally->counts[literal[i]]++;
}

/* Samples the band, and builds the code of its cheapest mode. */
static ts_mode choose_codes(const band_rows *rows, ts_codes *codes) {
    const ts_runs_plan *plan = rows->plan;
    band_sample sample = {0};
    uint32_t spans = rows->band.rows * plan->row_spans, samples = TS_MIN(spans, TS_SAMPLE_SPANS);
    for (uint32_t i = 0; i < samples; i++) {
        prefetch_span(rows, ts_sampled_span(spans, TS_MIN(i + 2, samples - 1)));
        sample_span(rows, ts_sampled_span(spans, i), &sample);
    }
    uint32_t costs[TS_SAMPLED_MODES];
    for (int mode = 0; mode < TS_SAMPLED_MODES; mode++) {
        if (mode == TS_MODE_BYTES)
            memcpy(sample.tallies[mode].sum.counts, sample.tallies[TS_MODE_PAETH].sum.counts,
                   256 * sizeof(uint32_t));
        costs[mode] = close_tally(&sample.tallies[mode]);
    }
    if (ts_looks_sparse(plan, &sample.flatness, samples, costs) && find_changes(rows)) {
        ts_tally whole = {0};
        walk_sparse(rows, tally_sparse, &whole);
        ts_build_codes(plan, &whole, true, codes);
        return TS_MODE_SPARSE;
    }
    ts_mode mode = ts_cheapest_mode(costs);
    ts_build_codes(plan, &sample.tallies[mode].sum, false, codes);
    return mode;
}

typedef struct band_coder {
    const ts_runs_plan *plan;
    uint32_t rows_ahead;
    const uint8_t *ahead; /* a row to prefetch while this one is coded */
    ts_bit_writer out;
    ts_codes codes;
#ifdef TS_AVX512
    ts_token_queue tables;
#else
    ts_left_codes tables;
#endif
} band_coder;

TS_INLINE void prefetch_ahead(const band_coder *coder, size_t x, size_t channels) {
    TS_UNROLL
    for (size_t line = 0; line < channels; line++)
        __builtin_prefetch(coder->ahead + x * channels + line * 64, 0, 2);
}

TS_INLINE void put_spans(band_coder *coder, const uint32_t *row, const uint32_t *above,
                         uint32_t width, int channels) {
    ts_bit_writer out = coder->out; /* a copy that the stores cannot alias */
#ifdef TS_AVX512
    for (uint32_t x = 0; x < width;) {
        size_t count = 0;
        for (uint32_t end = TS_MIN(x + TS_QUEUE_TOKENS, width); x < end; x += TS_SPAN) {
            prefetch_ahead(coder, x, channels);
            ts_parse parse = parse_span(row + x, above ? above + x : NULL, x, width);
            count = ts_queue_span(&coder->tables, count, &parse, row + x);
        }
        ts_drain_queue(&out, &coder->tables, count, channels);
    }
#else
    for (uint32_t x = 0; x < width; x += TS_SPAN) {
        prefetch_ahead(coder, x, channels);
        ts_parse parse = parse_span(row + x, above ? above + x : NULL, x, width);
        if (above)
            ts_put_span(&out, &coder->codes, &parse, row + x, channels);
        else
            ts_put_left_span(&out, &coder->tables, parse.literals, row + x,
                             TS_MIN(width - x, TS_SPAN), channels);
    }
#endif
    coder->out = out;
}

/* Each case is compiled apart, so that it does only its own work. */
static void put_row(band_coder *coder, const uint32_t *row, const uint32_t *above,
                    const trispawn_frame *frame) {
    if (frame->channels == 3 && above)
        put_spans(coder, row, above, frame->width, 3);
    else if (frame->channels == 3)
        put_spans(coder, row, NULL, frame->width, 3);
    else if (above)
        put_spans(coder, row, above, frame->width, 4);
    else
        put_spans(coder, row, NULL, frame->width, 4);
}

static void put_bytes(band_coder *coder, const uint8_t *bytes, size_t count) {
    enum { STEP = 1024 };
    ts_bit_writer out = coder->out;
    for (size_t done = 0; done < count; done += STEP) {
        for (size_t line = done; line < done + STEP; line += 64)
            __builtin_prefetch(coder->ahead + line, 0, 2);
        ts_put_literal_bytes(&out, &coder->tables, bytes + done, TS_MIN(count - done, STEP));
    }
    coder->out = out;
}

static uint32_t add_row_sums(uint32_t adler, uint8_t filter_byte, const uint8_t *row,
                             size_t bytes) {
    return libdeflate_adler32(libdeflate_adler32(adler, &filter_byte, 1), row, bytes);
}

TS_INLINE void put_sparse(void *user, uint32_t run, const uint8_t *literal, uint32_t bytes) {
    band_coder *coder = user;
    ts_bit_writer out = coder->out;
    for (uint32_t i = 0; i < ts_run_matches(run); i++)
        ts_put(&out, ts_run_match_bits(coder->plan, &coder->codes, run, i));
    for (uint32_t i = 0; i < bytes; i++)
        ts_put(&out, coder->codes.symbol[literal[i]]);
    coder->out = out;
}

/* Returns the rows' Adler sums. */
static uint32_t put_sparse_rows(band_coder *coder, const band_rows *rows) {
    const trispawn_frame *frame = &rows->plan->frame;
    uint32_t adler = 0;
    walk_sparse(rows, put_sparse, coder);
    for (uint32_t y = rows->band.top; y < rows->band.top + rows->band.rows; y++)
        adler = add_row_sums(adler, 0, fetch(rows, 0, y, frame->width),
                             (size_t)frame->width * frame->channels);
    return adler;
}

/* Returns the rows' Adler sums. */
static uint32_t put_rows(band_coder *coder, const band_rows *rows, ts_mode mode) {
    const trispawn_frame *frame = &rows->plan->frame;
    const uint8_t filter_byte = ts_filter_byte(mode);
    bool filter = mode != TS_MODE_PLAIN;
    size_t bytes = (size_t)frame->width * frame->channels;
    uint32_t top = rows->band.top, adler = 0;
#ifdef TS_AVX512
    ts_start_queue(&coder->tables, rows->plan, &coder->codes);
#else
    ts_split_codes(&coder->tables, &coder->codes);
#endif
    const uint8_t *previous = filter ? fetch_above(rows, 0, top, frame->width) : NULL;
    for (uint32_t y = top; y < top + rows->band.rows; y++) {
        const uint8_t *pixels = fetch(rows, 0, y, frame->width), *stream = pixels;
        if (filter) {
            ts_filter(rows->filtered, pixels, previous, frame->width, frame->channels, mode);
            stream = rows->filtered;
        }
        previous = pixels;
        adler = add_row_sums(adler, filter_byte, stream, bytes);
        coder->ahead = ts_pixel_at(frame, rows->band.picture, 0,
                                   TS_MIN(y + coder->rows_ahead, frame->height - 1));
        bool look_above = !filter && y > top && rows->plan->reaches_above;
        ts_put(&coder->out, coder->codes.symbol[filter_byte]);
        if (mode == TS_MODE_BYTES) {
            put_bytes(coder, stream, bytes);
            continue;
        }
        ts_widen(rows->wide[y % 2], stream, frame->width, frame->channels);
        put_row(coder, rows->wide[y % 2], look_above ? rows->wide[1 - y % 2] : NULL, frame);
    }
    return adler;
}

void TS_SIMD(ts_code_band)(const ts_runs_plan *plan, ts_band band, uint32_t rows_ahead,
                           uint8_t *memory, uint8_t *chunk, ts_coded_band *coded) {
    size_t pitch = ts_runs_row_bytes(plan);
    memory += TS_RUNS_MARGIN;
    const band_rows rows = {plan,
                            band,
                            {memory, memory + pitch},
                            memory + 2 * pitch,
                            {(uint32_t *)(memory + 3 * pitch), (uint32_t *)(memory + 4 * pitch)},
                            memory + 5 * pitch,
                            (uint64_t *)(memory + TS_RUNS_ROWS * pitch)};
    if (band.top == 0)
        memset(rows.zeros, 0, (size_t)plan->frame.width * plan->frame.channels);
    band_coder coder;
    ts_bit_writer *out = &coder.out;
    *out = (ts_bit_writer){chunk + 8, 0, 0};
    coder.plan = plan;
    coder.rows_ahead = rows_ahead;
    ts_mode mode = choose_codes(&rows, &coder.codes);
    for (uint32_t field = 0; field < ts_header_fields(plan); field++)
        ts_put(out, ts_header_field(plan, &band, &coder.codes, field));
    coded->adler =
        mode == TS_MODE_SPARSE ? put_sparse_rows(&coder, &rows) : put_rows(&coder, &rows, mode);
    ts_put(out, ts_trailer_bits(&coder.codes, out->count));
    coded->bytes =
        (uint32_t)(ts_png_seal_chunk(chunk, "IDAT", (size_t)(out->at - chunk - 8)) - chunk);
}
