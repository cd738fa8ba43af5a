/* Prepares a batch, in loops over its triangles that the compiler vectorises. */
#include "draw/cpu/batch.h"

#include <string.h>

#include "draw/raster/blend.h"

enum { SHAPE_WORDS = sizeof(ts_shape) / sizeof(int32_t) };

/* The shapes, with a row for each of their words. */
typedef struct __attribute__((aligned(64))) shape_rows {
    int32_t words[SHAPE_WORDS][TS_BATCH];
} shape_rows;

/* One edge of each, about pixel `origin` of the bin's top: the bin's first under the sharp rule,
 * and the middle of the cell under the smooth. */
typedef struct __attribute__((aligned(64))) edge_rows {
    float a[TS_BATCH], b[TS_BATCH], c[TS_BATCH];
} edge_rows;

/* In pixels from the same place. */
typedef struct __attribute__((aligned(64))) box_rows {
    float x0[TS_BATCH], y0[TS_BATCH], x1[TS_BATCH], y1[TS_BATCH];
} box_rows;

TS_INLINE void gather_shapes(const ts_bin *bin, const uint32_t *slots, size_t count, size_t padded,
                             shape_rows *restrict to) {
    _Alignas(64) int32_t words[TS_BATCH][SHAPE_WORDS];
    for (size_t i = 0; i < padded; i++)
        memcpy(words[i], bin->shapes + slots[TS_MIN(i, count - 1)], sizeof words[i]);
    for (size_t i = 0; i < padded; i++) {
        TS_UNROLL
        for (int word = 0; word < SHAPE_WORDS; word++)
            to->words[word][i] = words[i][word];
    }
}

TS_INLINE ts_shape shape_at(const shape_rows *rows, size_t i) {
    const int32_t(*w)[TS_BATCH] = rows->words;
    ts_shape shape = {
        {w[0][i], w[1][i], w[2][i]}, {w[3][i], w[4][i], w[5][i]}, (uint32_t)w[6][i], 0};
    memcpy(&shape.opacity, &w[7][i], sizeof shape.opacity);
    return shape;
}

/* Returns the height of the tallest. */
TS_INLINE int32_t find_boxes(const shape_rows *shapes, size_t padded, bool sharp, ts_box bin,
                             int32_t origin, box_rows *restrict to) {
    int32_t tallest = 0;
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(shapes, i);
        ts_box box = ts_shape_box(&shape, sharp, bin);
        to->x0[i] = (float)(box.x0 - origin);
        to->x1[i] = (float)(box.x1 - origin);
        to->y0[i] = (float)(box.y0 - bin.y0);
        to->y1[i] = (float)(box.y1 - bin.y0);
        tallest = TS_MAX(tallest, box.y1 - box.y0);
    }
    return tallest;
}

TS_INLINE void find_brushes(const shape_rows *shapes, size_t padded, ts_batch *restrict to) {
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(shapes, i);
        ts_brush brush = ts_brush_of(&shape);
        to->red[i] = brush.red;
        to->green[i] = brush.green;
        to->blue[i] = brush.blue;
        to->opacity[i] = brush.opacity;
        to->hides[i] = brush.hides;
    }
}

/* In two loops, since only AVX-512 can vectorise the first. */
TS_INLINE void find_slopes(const shape_rows *shapes, size_t padded, int k, int32_t origin,
                           int32_t top, edge_rows *restrict edges, ts_batch *restrict to) {
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(shapes, i);
        ts_edge edge = ts_edge_of(&shape, k, origin, top);
        edges->a[i] = (float)edge.a;
        edges->b[i] = (float)edge.b;
        edges->c[i] = (float)edge.c;
    }
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(shapes, i);
        ts_slope slope = ts_slope_from(&shape, k, origin, edges->a[i], edges->b[i], edges->c[i]);
        to->top_x[k][i] = slope.top_x;
        to->bottom_x[k][i] = slope.bottom_x;
        to->y[k][i] = slope.y;
        to->rise[k][i] = slope.rise;
        to->run[k][i] = slope.run;
    }
}

TS_INLINE void find_short_edges(const shape_rows *shapes, size_t padded, int k, int32_t origin,
                                int32_t top, edge_rows *restrict edges, ts_batch *restrict to) {
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(shapes, i);
        ts_edge edge = ts_edge_of(&shape, k, origin, top);
        edges->a[i] = (float)edge.a;
        edges->b[i] = (float)edge.b;
        edges->c[i] = (float)edge.c;
        ts_short_edge made = ts_short_edge_of(edge);
        to->a[k][i] = made.a;
        to->b[k][i] = made.b;
        to->c[k][i] = made.c;
        to->fits[k][i] = made.fits;
    }
}

/* Whether none is over 128 px wide or high. About a pixel of a bin that such a shape meets, twice
 * the area in an edge function is at most 192 x 160 px, which 32 bits hold. */
TS_INLINE bool are_small(const shape_rows *shapes, size_t padded) {
    uint32_t sides = 0;
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(shapes, i);
        sides |= (uint32_t)TS_MAX3(shape.x) - (uint32_t)TS_MIN3(shape.x);
        sides |= (uint32_t)TS_MAX3(shape.y) - (uint32_t)TS_MIN3(shape.y);
    }
    return sides < 128 * TS_SUBPIXELS;
}

/* The same as find_short_edges for those, in 32 bits, which AVX2 too can vectorise. */
TS_INLINE void find_small_edges(const shape_rows *shapes, size_t padded, int k, int32_t origin,
                                int32_t top, edge_rows *restrict edges, ts_batch *restrict to) {
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(shapes, i);
        int32_t a = shape.y[k] - shape.y[(k + 1) % 3], b = shape.x[(k + 1) % 3] - shape.x[k];
        int32_t c =
            a * (origin * TS_SUBPIXELS - shape.x[k]) + b * (top * TS_SUBPIXELS - shape.y[k]);
        edges->a[i] = (float)a;
        edges->b[i] = (float)b;
        edges->c[i] = (float)c;
        to->a[k][i] = a;
        to->b[k][i] = b;
        to->c[k][i] =
            (c + (a + b) * (TS_SUBPIXELS / 2) - !ts_is_top_left(a, b)) >> TS_SUBPIXEL_BITS;
        to->fits[k][i] = true;
    }
}

TS_INLINE ts_lanes lanes_at(const float *row, size_t i) {
    ts_lanes lanes;
    memcpy(&lanes, row + i, sizeof lanes);
    return lanes;
}

/* Keeps the rows of a strip for a vector of shapes from the i-th, of which some `meet` it. */
TS_INLINE void keep_rows(ts_batch *restrict to, int strip, size_t i, ts_int_lanes meet,
                         ts_lanes top, ts_lanes bottom) {
    ts_int_lanes rows[2] = {ts_to_int(top), ts_to_int(bottom)};
    to->touches[strip][i / 64] |= (uint64_t)ts_negative_lanes(meet & (rows[0] - rows[1])) << i % 64;
    memcpy(to->top[strip] + i, &rows[0], sizeof rows[0]);
    memcpy(to->bottom[strip] + i, &rows[1], sizeof rows[1]);
}

/* For a vector of triangles from the i-th. Without `edges` it goes by their boxes alone. */
TS_INLINE void find_rows(const box_rows *boxes, const edge_rows *edges, size_t i, size_t count,
                         bool sharp, float first_x, ts_batch *restrict to) {
    ts_crossing crossings[3];
    TS_UNROLL
    for (int k = 0; edges && k < 3; k++) {
        ts_lanes a = lanes_at(edges[k].a, i), b = lanes_at(edges[k].b, i);
        const float inset = ts_block_inset(sharp);
        ts_lanes c = lanes_at(edges[k].c, i) * (1.0f / TS_SUBPIXELS) +
                     ts_lanes_max(a * (TS_LANES - inset), a * inset) +
                     ts_lanes_max(b * (1 - inset), b * inset);
        crossings[k] = ts_crossing_of(a, b, c);
    }
    const ts_int_lanes real = TS_LANE_INDEX + (int32_t)i - (int32_t)count;
    TS_UNROLL
    for (int strip = 0; strip < TS_STRIPS; strip++) {
        float x = first_x + (float)(strip * TS_LANES);
        ts_lanes top = lanes_at(boxes->y0, i), bottom = lanes_at(boxes->y1, i);
        TS_UNROLL
        for (int k = 0; edges && k < 3; k++)
            ts_trim_rows(&crossings[k], ts_splat(x), &top, &bottom);
        ts_int_lanes meets = real & ts_sign_of(lanes_at(boxes->x0, i) - (x + TS_LANES)) &
                             ts_sign_of(x - lanes_at(boxes->x1, i));
        keep_rows(to, strip, i, meets, top, bottom);
    }
}

void TS_SIMD(ts_prepare_batch)(const ts_bin *bin, const uint32_t *slots, uint32_t count, bool sharp,
                               ts_batch *batch) {
    const size_t padded = TS_ROUND_UP((size_t)count, TS_LANES);
    const ts_box box = bin->box;
    const int32_t origin = sharp ? box.x0 : (box.x0 & -TS_CELL_WIDTH) + TS_CELL_WIDTH / 2;
    shape_rows shapes;
    box_rows boxes;
    edge_rows edges[3];
    batch->slots = slots;
    gather_shapes(bin, slots, count, padded, &shapes);
    find_brushes(&shapes, padded, batch);
    const bool small = sharp && are_small(&shapes, padded);
    batch->is_fine = find_boxes(&shapes, padded, sharp, box, origin, &boxes) <= TS_FEW_ROWS;
    TS_UNROLL
    for (int k = 0; k < 3; k++)
        if (small)
            find_small_edges(&shapes, padded, k, origin, box.y0, &edges[k], batch);
        else if (sharp)
            find_short_edges(&shapes, padded, k, origin, box.y0, &edges[k], batch);
        else
            find_slopes(&shapes, padded, k, origin, box.y0, &edges[k], batch);
    memset(batch->touches, 0, sizeof batch->touches);
    for (size_t i = 0; i < padded; i += TS_LANES)
        if (!batch->is_fine)
            find_rows(&boxes, edges, i, count, sharp, (float)(box.x0 - origin), batch);
        else
            find_rows(&boxes, NULL, i, count, sharp, (float)(box.x0 - origin), batch);
}

void TS_SIMD(ts_prepare_soft_batch)(const ts_bin *bin, const uint32_t *slots, uint32_t count,
                                    ts_batch *restrict to) {
    const size_t padded = TS_ROUND_UP((size_t)count, TS_LANES);
    const ts_box box = bin->box;
    const int32_t cell = box.x0 & -TS_SOFT_CELL;
    shape_rows shapes;
    _Alignas(64) float y[TS_BATCH], lean[TS_BATCH], half_height[TS_BATCH];
    gather_shapes(bin, slots, count, padded, &shapes);
    memcpy(lean, shapes.words[4], padded * sizeof *lean);
    memcpy(half_height, shapes.words[5], padded * sizeof *half_height);
    for (size_t i = 0; i < padded; i++) {
        ts_shape shape = shape_at(&shapes, i);
        ts_soft_disc disc = {shape.x[0], shape.x[1],     shape.x[2],  shape.y[0],
                             lean[i],    half_height[i], shape.color, shape.opacity};
        ts_soft_terms terms = ts_soft_terms_of(&disc, cell, box.y0 & -TS_SOFT_CELL);
        to->u[i] = terms.u, to->u_by_column[i] = terms.u_by_column,
        to->u_by_row[i] = terms.u_by_row;
        to->v[i] = terms.v, to->v_by_column[i] = terms.v_by_column;
        to->red[i] = terms.red, to->green[i] = terms.green, to->blue[i] = terms.blue;
        to->hides[i] = terms.hides;
        y[i] = -ts_pixels_to(disc.y, box.y0);
    }
    memset(to->touches, 0, sizeof to->touches);
    for (size_t i = 0; i < padded; i += TS_LANES) {
        const ts_lanes all = ts_splat(TS_BIN_HEIGHT);
        ts_soft_bounds bounds =
            ts_soft_bounds_of(lanes_at(to->v, i), lanes_at(to->v_by_column, i), lanes_at(y, i),
                              lanes_at(lean, i), lanes_at(half_height, i));
        for (int strip = 0; strip * TS_LANES < box.x1 - box.x0; strip++) {
            float first = (float)(box.x0 - cell + strip * TS_LANES);
            ts_lanes top, bottom;
            ts_soft_rows(&bounds, first, first + TS_LANES - 1, &top, &bottom);
            keep_rows(to, strip, i, TS_LANE_INDEX + (int32_t)i - (int32_t)count,
                      ts_lanes_min(ts_lanes_max(top + 1, ts_splat(0)), all),
                      ts_lanes_min(ts_lanes_max(bottom + 1, ts_splat(0)), all));
        }
    }
}
