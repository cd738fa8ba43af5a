// Reads, filters and parses the run coder's spans. A warp takes one span at a time, and lane i has
// its pixels i and i + 32, so that two ballots make one word of the parse.
#pragma once

#include "core/runtime.cuh"
#include "encode/png_sparse.h"

// A lane's part of a span in one row, a word a pixel. Past the row's end, its last pixel repeats.
struct Pixels {
    uint32_t half[2];
    uint32_t before; // the pixel to the left of the span
};

struct Span {
    uint32_t row, x, pixels; // the row counts from the band's top
    Pixels own, above;
};

static __device__ unsigned lane() {
    return threadIdx.x % WARP;
}

// Each byte of `yes` where `mask` has ones, and of `no` elsewhere.
static __device__ uint32_t pick_bytes(uint32_t mask, uint32_t yes, uint32_t no) {
    return (yes & mask) | (no & ~mask);
}

// PNG's Paeth filter on four channels at once. The corner can win only where it lies between the
// other two, and there its distance from the estimate is the difference of theirs.
static __device__ uint32_t paeth_pixel(uint32_t pixel, uint32_t left, uint32_t above,
                                       uint32_t corner) {
    uint32_t of_left = __vabsdiffu4(above, corner), of_above = __vabsdiffu4(left, corner);
    uint32_t left_wins = __vcmpleu4(of_left, of_above), of_corner = __vabsdiffu4(of_left, of_above);
    uint32_t corner_wins = __vcmpltu4(of_corner, pick_bytes(left_wins, of_left, of_above)) &
                           __vcmpltu4(of_corner, __vabsdiffu4(left, above));
    return __vsub4(pixel, pick_bytes(corner_wins, corner, pick_bytes(left_wins, left, above)));
}

template <int CHANNELS_, bool PLANAR> struct Reader {
    static constexpr int CHANNELS = CHANNELS_, STEP = PLANAR ? 1 : CHANNELS;
    const ts_runs_plan &plan;
    ts_band band;
    const uint8_t *top;

    __device__ uint32_t pixel(const uint8_t *at) const {
        uint32_t word = 0;
#pragma unroll
        for (int channel = 0; channel < CHANNELS; channel++)
            word += uint32_t(__ldg(at + channel * (PLANAR ? plan.frame.plane_pitch : 1)))
                    << 8 * channel;
        return word;
    }

    // No load is conditional, so that all of a span's are in flight at once.
    __device__ Pixels load(const uint8_t *start, const Span &span) const {
        return {{pixel(start + min(lane(), span.pixels - 1) * STEP),
                 pixel(start + min(lane() + WARP, span.pixels - 1) * STEP)},
                pixel(span.x > 0 ? start - STEP : start)};
    }

    __device__ Span span(uint32_t row, uint32_t x) const {
        Span made = {row, x, min(plan.frame.width - x, uint32_t(TS_SPAN)), {}, {}};
        const uint8_t *start = top + row * plan.frame.row_pitch + x * STEP;
        bool first = band.top + row == 0;
        made.own = load(start, made);
        Pixels above = load(first ? start : start - plan.frame.row_pitch, made);
        uint32_t keep = first ? 0 : UINT32_MAX;
        made.above = {{above.half[0] & keep, above.half[1] & keep}, above.before & keep};
        return made;
    }

    // The filtered pixel to the left of a span, which does not start a row.
    __device__ uint32_t paeth_before(uint32_t row, uint32_t x) const {
        const uint8_t *own = top + row * plan.frame.row_pitch + (x - 1) * STEP;
        bool first = band.top + row == 0;
        const uint8_t *above = first ? own : own - plan.frame.row_pitch;
        uint32_t keep = first ? 0 : UINT32_MAX;
        return paeth_pixel(pixel(own), pixel(own - STEP), pixel(above) & keep,
                           pixel(above - STEP) & keep);
    }
};

// Each pixel's left neighbour. The last pixel is no one's left, so the one before the span takes
// its place, and the lanes go round. Only the last lane's `before` is read.
static __device__ Pixels left_of(const uint32_t *half, uint32_t before) {
    unsigned from = (lane() + WARP - 1) % WARP;
    bool last = lane() == WARP - 1;
    return {{__shfl_sync(WHOLE_WARP, last ? before : half[0], from),
             __shfl_sync(WHOLE_WARP, last ? half[0] : half[1], from)},
            0};
}

static __device__ void filter_up(Span &span) {
    Pixels &own = span.own;
    const Pixels &above = span.above;
    own = {{__vsub4(own.half[0], above.half[0]), __vsub4(own.half[1], above.half[1])},
           __vsub4(own.before, above.before)};
}

// `before` is the filtered pixel to the left of the span, in the last lane at least.
static __device__ void filter_paeth(Span &span, uint32_t before) {
    Pixels left = left_of(span.own.half, span.x > 0 ? span.own.before : 0);
    Pixels corner = left_of(span.above.half, span.x > 0 ? span.above.before : 0);
#pragma unroll
    for (unsigned half = 0; half < 2; half++)
        span.own.half[half] = paeth_pixel(span.own.half[half], left.half[half],
                                          span.above.half[half], corner.half[half]);
    span.own.before = before;
}

// The pixels of `own` that equal the pixel `offset` to the right in `other`. Where that falls
// outside the span, it wraps round to the other end.
static __device__ uint64_t equal_pixels(const uint32_t *own, uint32_t low, uint32_t high,
                                        int offset) {
    if (offset != 0) {
        unsigned from = lane() + offset;
        uint32_t first = __shfl_sync(WHOLE_WARP, low, from % WARP);
        uint32_t second = __shfl_sync(WHOLE_WARP, high, from % WARP);
        low = from < WARP ? first : second;
        high = from < WARP ? second : first;
    }
    return __ballot_sync(WHOLE_WARP, own[0] == low) |
           uint64_t(__ballot_sync(WHOLE_WARP, own[1] == high)) << WARP;
}

template <bool FROM_ABOVE>
static __device__ ts_parse parse_span(const ts_runs_plan &plan, const Span &span) {
    const Pixels &own = span.own, &above = span.above;
    Pixels left = left_of(own.half, own.before);
    uint64_t equal[TS_SOURCES] = {equal_pixels(own.half, left.half[0], left.half[1], 0) &
                                  UINT64_MAX << (span.x == 0)};
    if (FROM_ABOVE && span.row > 0 && plan.reaches_above && equal[0] != UINT64_MAX) {
#pragma unroll
        for (int source = 1; source < TS_SOURCES; source++) {
            int offset = ts_source_offset(source);
            equal[source] = equal_pixels(own.half, above.half[0], above.half[1], offset) &
                            ts_within_span(offset, span.pixels);
        }
        return ts_parse_span(equal, TS_SOURCES, span.pixels);
    }
    return ts_parse_span(equal, 1, span.pixels);
}

static __device__ ts_parse all_literals(const Span &span) {
    const uint64_t none = 0;
    return ts_parse_span(&none, 1, span.pixels);
}

// Walks a row of a sparse band, and returns its changes of colour. A run that reaches either end
// of a span is left out of its parse, and goes whole, in bytes, to `on_run`.
template <class Reader, class OnRun, class OnSpan>
static __device__ uint32_t walk_sparse_row(const Reader &reader, uint32_t row, OnRun on_run,
                                           OnSpan on_span) {
    uint32_t done = 0, changes = 0;
    for (uint32_t x = 0; x < reader.plan.frame.width; x += TS_SPAN) {
        Span span = reader.span(row, x);
        ts_parse parse = parse_span<false>(reader.plan, span);
        if (parse.changes) {
            uint32_t first = ts_lowest_bit(parse.changes),
                     after = __clzll((long long)parse.changes);
            on_run((x + first - done) * Reader::CHANNELS);
            parse.starts &= UINT64_MAX << first & UINT64_MAX >> after;
            done = x + TS_SPAN - after;
            changes += ts_count_ones(parse.changes);
        } else {
            parse.starts = 0;
        }
        on_span(span, parse);
    }
    on_run((reader.plan.frame.width - done) * Reader::CHANNELS);
    return changes;
}
