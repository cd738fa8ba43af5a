/* Binning: from a bin row's shapes to those of each of its bins. */
#include <string.h>

#include "draw/cpu/bin.h"

enum { PREFETCH_AHEAD = 32 };

uint32_t TS_SIMD(ts_list_bin_row)(const ts_cpu_pass *work, size_t index, uint32_t *slots) {
    const uint64_t *bits = work->bin_row_bits + index * work->words;
    uint32_t count = 0;
    for (uint32_t word = 0, words = work->words; word < words; word++)
        count += ts_list_bits(bits[word], word * 64, slots + count);
    return count;
}

/* Cuts a wide box down to where the shape crosses the bin row, or a sliver would enter every bin.
 */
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

void TS_SIMD(ts_bin_bin_row)(const ts_cpu_pass *work, const ts_bin_row *bin_row, uint32_t first,
                             uint32_t end) {
    const ts_shape *shapes = work->shapes + (size_t)bin_row->picture * work->words * 64;
    const ts_box area = bin_row->box;
    bool centres = ts_samples_centres(work->pass.style.rule);
    const uint32_t columns = bin_row->columns;
    const int width_bits = __builtin_ctz(bin_row->bin_width);
    const uint32_t *slots = bin_row->slots;
    uint64_t marks[TS_MOST_LINES + 1];
    memset(marks, 0, (columns + 1) * sizeof marks[0]);
    for (uint32_t i = first; i < end; i++) {
        __builtin_prefetch(shapes + slots[TS_MIN(i + PREFETCH_AHEAD, end - 1)]);
        const ts_shape *shape = shapes + slots[i];
        ts_box box = ts_shape_box(shape, centres, area);
        if (box.x1 - box.x0 > 2 * TS_BIN_WIDTH && work->pass.style.primitive == TS_TRIANGLES)
            box = trim_to_edges(shape, box);
        if (box.x0 < box.x1)
            ts_mark_lines(marks, (uint32_t)box.x0 >> width_bits,
                          (uint32_t)(box.x1 - 1) >> width_bits, i % 64);
        if (i % 64 == 63 || i == end - 1)
            ts_flush_marks(marks, columns, bin_row->bits + i / 64, bin_row->words);
    }
}
