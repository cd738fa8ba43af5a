/* Binning: from a stripe's shapes to those of each of its bins. */
#include <string.h>

#include "cpu/draw.h"

enum { PREFETCH_AHEAD = 16 };

static uint32_t list_slots(const uint64_t *bits, uint32_t words, uint32_t *slots) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t rest = bits[word]; rest; rest &= rest - 1)
            slots[count++] = word * 64 + (uint32_t)__builtin_ctzll(rest);
    return count;
}

/* Cuts a wide box down to where the shape crosses the stripe, or a sliver would enter every bin. */
static ts_box trim_to_edges(const ts_shape *shape, ts_box box) {
    float left = 0, right = (float)(box.x1 - box.x0);
    for (int k = 0; k < 3; k++) {
        ts_block_test test = ts_block_test_of(ts_edge_of(shape, k, box.x0, box.y0), false, 1,
                                              (float)(box.y1 - box.y0));
        if (test.a > 0)
            left = TS_MAX(left, -test.c / test.a - 1);
        else if (test.a < 0)
            right = TS_MIN(right, -test.c / test.a + 2);
    }
    box.x1 = left < right ? box.x0 + (int32_t)right : box.x0;
    box.x0 += left < right ? (int32_t)left : 0;
    return box;
}

static void mark_columns(const ts_segment *segment, const ts_shape *shapes, uint32_t count,
                         ts_box area, bool centres) {
    uint32_t words = TS_CEIL_DIV(count, 64);
    uint64_t marks[TS_MOST_LINES + 1];
    memset(marks, 0, (segment->columns + 1) * sizeof marks[0]);
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(shapes + segment->slots[TS_MIN(i + PREFETCH_AHEAD, count - 1)]);
        const ts_shape *shape = shapes + segment->slots[i];
        ts_box box = ts_shape_box(shape, centres, area);
        if (box.x1 - box.x0 > 2 * TS_BIN_WIDTH)
            box = trim_to_edges(shape, box);
        if (box.x0 < box.x1)
            ts_mark_lines(marks, (uint32_t)(box.x0 - area.x0) / TS_BIN_WIDTH,
                          (uint32_t)(box.x1 - 1 - area.x0) / TS_BIN_WIDTH, i % 64);
        if (i % 64 == 63 || i == count - 1)
            ts_flush_marks(marks, segment->columns, segment->bits + i / 64, words);
    }
}

static bool needs_painting(const ts_pass *pass, const ts_bin_state *state) {
    return !pass->resumes || pass->kind == TS_PASS_CIMG || state->finished_at == TS_UNFINISHED;
}

void TS_SIMD(ts_draw_segment)(ts_cpu_pass *work, const ts_segment *segment) {
    const ts_pass *pass = &work->pass;
    size_t stripe = (size_t)segment->picture * work->stripes + segment->stripe;
    ts_bin_state *states = work->bins + stripe * work->columns + segment->first_column;
    bool needed = false;
    for (uint32_t column = 0; column < segment->columns; column++)
        needed |= needs_painting(pass, states + column);
    if (!needed)
        return;

    ts_box area = ts_band_of(pass);
    area.x0 = (int32_t)segment->first_column * TS_BIN_WIDTH;
    area.y0 += (int32_t)segment->stripe * TS_BIN_HEIGHT;
    area.x1 = TS_MIN(area.x1, area.x0 + (int32_t)segment->columns * TS_BIN_WIDTH);
    area.y1 = TS_MIN(area.y1, area.y0 + TS_BIN_HEIGHT);
    uint32_t count =
        list_slots(work->stripe_bits + stripe * work->words, work->words, segment->slots);
    ts_bin bin = {
        .picture = segment->picture,
        .box = area,
        .shapes = work->shapes + (size_t)segment->picture * work->words * 64,
        .slots = segment->slots,
        .words = TS_CEIL_DIV(count, 64),
    };
    mark_columns(segment, bin.shapes, count, area, ts_samples_centres(pass->style.rule));

    for (uint32_t column = 0; column < segment->columns; column++) {
        bin.box.x0 = area.x0 + (int32_t)column * TS_BIN_WIDTH;
        bin.box.x1 = TS_MIN(area.x1, bin.box.x0 + TS_BIN_WIDTH);
        bin.state = states + column;
        bin.bits = segment->bits + (size_t)column * bin.words;
        if (needs_painting(pass, bin.state))
            TS_SIMD(ts_paint_bin)(work, &bin);
    }
}
