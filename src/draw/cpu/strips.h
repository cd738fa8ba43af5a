/* A strip is TS_LANES columns of a bin, which are one vector a row. A triangle's edges say which of
 * those rows it may touch. */
#ifndef TS_DRAW_CPU_STRIPS_H
#define TS_DRAW_CPU_STRIPS_H

#include "draw/cpu/bin.h"

enum { TS_STRIPS = TS_BIN_WIDTH / TS_LANES, TS_ALL_STRIPS = (1 << TS_STRIPS) - 1 };

enum { TS_FEW_ROWS = 8 }; /* which cost less to paint than to trim */

/* For a strip that starts at x, the row after an edge crosses it is (a * x + c) * scale + 1. */
typedef struct ts_crossing {
    ts_lanes a, c, scale;
    ts_int_lanes ends; /* negative if the shape lies above */
} ts_crossing;

/* From the ts_block_test for one row of a strip. The small terms make a vertical edge a steep one,
 * and let an edge of no length pass everything. */
TS_INLINE ts_crossing ts_crossing_of(ts_lanes a, ts_lanes b, ts_lanes c) {
    return (ts_crossing){a, c + 0x1p-10f, -1 / (b + 0x1p-30f), ts_sign_of(b)};
}

/* Leaves out the rows that are outside the edge. Both bounds stay within 0..TS_BIN_HEIGHT. */
TS_INLINE void ts_trim_rows(const ts_crossing *crossing, ts_lanes x, ts_lanes *top,
                            ts_lanes *bottom) {
    const ts_lanes none = ts_splat(0), all = ts_splat(TS_BIN_HEIGHT);
    ts_lanes next = (crossing->a * x + crossing->c) * crossing->scale + 1;
    next = ts_lanes_min(ts_lanes_max(next, none), all);
    *top = ts_lanes_max(*top, ts_pick(crossing->ends, none, next));
    *bottom = ts_lanes_min(*bottom, ts_pick(crossing->ends, next, all));
}

#endif
