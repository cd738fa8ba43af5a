/* Paints triangles on a canvas, under the sharp or the smooth rule, and soft discs. */
#ifndef TS_DRAW_CPU_RULES_H
#define TS_DRAW_CPU_RULES_H

#include "draw/cpu/batch.h"
#include "draw/cpu/canvas.h"

/* The part of a canvas that a shape may touch. */
typedef struct ts_footprint {
    ts_int_lanes top, bottom; /* of each strip */
    uint32_t strips;          /* a bit for each one that has any rows */
} ts_footprint;

/* `box` is the shape's within the bin. Finished rows are left out. Without a `shape`, it is just
 * the box. */
TS_INLINE ts_footprint ts_footprint_of(const ts_canvas *canvas, const ts_bin *bin,
                                       const ts_shape *shape, ts_box box, bool centres) {
    ts_lanes top = ts_lanes_max(ts_to_float(canvas->top), ts_splat((float)(box.y0 - bin->box.y0)));
    ts_lanes bottom =
        ts_lanes_min(ts_to_float(canvas->bottom), ts_splat((float)(box.y1 - bin->box.y0)));
    if (shape && box.y1 - box.y0 > TS_FEW_ROWS) {
        const ts_lanes x = ts_to_float(TS_LANE_INDEX * TS_LANES);
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            ts_block_test test = ts_block_test_of(ts_edge_of(shape, k, bin->box.x0, bin->box.y0),
                                                  centres, TS_LANES, 1);
            ts_crossing crossing =
                ts_crossing_of(ts_splat(test.a), ts_splat(test.b), ts_splat(test.c));
            ts_trim_rows(&crossing, x, &top, &bottom);
        }
    }
    ts_footprint footprint = {ts_to_int(top), ts_to_int(bottom), 0};
    uint32_t first = (uint32_t)(box.x0 - bin->box.x0) / TS_LANES,
             last = (uint32_t)(box.x1 - 1 - bin->box.x0) / TS_LANES;
    footprint.strips =
        ts_negative_lanes(footprint.top - footprint.bottom) & ((2u << last) - (1u << first));
    return footprint;
}

/* Negative in the lanes that are finished. */
TS_INLINE ts_int_lanes ts_closed(const ts_pixel *pixel) {
    return (ts_int_lanes)(pixel->transmittance - TS_OPEN);
}

/* `edges` hold the three edge functions on the first row, and `steps` their change a row. */
TS_INLINE void ts_sharp_strip(ts_pixel *pixel, const ts_pixel *end, const ts_brush *brush,
                              ts_int_lanes *edges, const int32_t *steps) {
    for (; pixel < end; pixel++) {
        ts_int_lanes skipped = edges[0] | edges[1] | edges[2] | ts_closed(pixel);
        ts_blend_under(pixel, brush,
                       ts_pick(skipped, ts_splat(0), pixel->transmittance * brush->opacity));
        TS_UNROLL
        for (int k = 0; k < 3; k++)
            edges[k] += steps[k];
    }
}

TS_INLINE ts_brush ts_batch_brush(const ts_batch *batch, size_t i) {
    return (ts_brush){batch->red[i], batch->green[i], batch->blue[i], batch->opacity[i],
                      batch->hides[i]};
}

/* For a shape with an edge of 32,768 px or more, which 32 bits cannot step along. */
__attribute__((noinline)) static void ts_paint_sharp_long(ts_pixel *pixels, const ts_bin *bin,
                                                          int strip, int top, int bottom,
                                                          const ts_shape *shape) {
    const ts_brush brush = ts_brush_of(shape);
    ts_int_lanes edges[3];
    int32_t steps[3];
    for (int k = 0; k < 3; k++) {
        ts_edge edge = ts_sharp_edge(ts_edge_of(shape, k, bin->box.x0, bin->box.y0 + top));
        steps[k] = ts_long_step(edge);
        for (int lane = 0; lane < TS_LANES; lane++)
            edges[k][lane] = ts_long_start(edge, strip * TS_LANES + lane);
    }
    ts_sharp_strip(pixels + top, pixels + bottom, &brush, edges, steps);
}

/* Paints the next few triangles in `rest`, whose bits count from triangle `first` of the batch, on
 * the rows of a strip that are open. Returns the bits that are left. */
TS_INLINE uint64_t ts_paint_sharp(ts_pixel *pixels, const ts_bin *bin, int strip, int open_top,
                                  int open_bottom, const ts_batch *batch, size_t first,
                                  uint64_t rest) {
    const ts_int_lanes column = TS_LANE_INDEX + strip * TS_LANES;
    for (int rows = 0; rest && rows < 2 * TS_BIN_HEIGHT; rest &= rest - 1) {
        size_t i = first + (size_t)__builtin_ctzll(rest);
        int top = TS_MAX(batch->top[strip][i], open_top);
        int bottom = TS_MIN(batch->bottom[strip][i], open_bottom);
        if (top >= bottom)
            continue;
        rows += bottom - top;
        if (!(batch->fits[0][i] & batch->fits[1][i] & batch->fits[2][i])) {
            ts_paint_sharp_long(pixels, bin, strip, top, bottom, bin->shapes + batch->slots[i]);
            continue;
        }
        const ts_brush brush = ts_batch_brush(batch, i);
        ts_int_lanes edges[3];
        int32_t steps[3];
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            steps[k] = batch->b[k][i];
            edges[k] = column * batch->a[k][i] + (batch->c[k][i] + steps[k] * top);
        }
        ts_sharp_strip(pixels + top, pixels + bottom, &brush, edges, steps);
    }
    return rest;
}

/* `count` is a constant wherever this is inlined. */
TS_INLINE void ts_smooth_strip(ts_pixel *strip, int top, int bottom, const ts_brush *brush,
                               ts_lanes above, const ts_piece *given, int count) {
    ts_piece pieces[3]; /* a copy, which stores to the pixels cannot alias */
    TS_UNROLL
    for (int k = 0; k < count; k++)
        pieces[k] = given[k];
    ts_lanes to_top = ts_splat(0),
             depths[3]; /* heights subtract exactly, so these can be stepped */
    TS_UNROLL
    for (int k = 0; k < count; k++)
        to_top = ts_add_area_to_depth(to_top, pieces + k, depths[k] = pieces[k].start);
    for (ts_pixel *pixel = strip + top; pixel < strip + bottom; pixel++) {
        ts_lanes to_bottom = ts_splat(0);
        TS_UNROLL
        for (int k = 0; k < count; k++)
            to_bottom = ts_add_area_to_depth(to_bottom, pieces + k, depths[k] += pieces[k].sign);
        ts_lanes opacity = brush->opacity * ts_smooth_coverage(above, to_top, to_bottom);
        ts_blend_under(
            pixel, brush,
            ts_if_at_least(pixel->transmittance, TS_OPEN, pixel->transmittance * opacity));
        to_top = to_bottom;
    }
}

/* A strip's columns, from the middle of its cell. */
TS_INLINE ts_lanes ts_columns_of(const ts_bin *bin, int strip) {
    return ts_to_float(TS_LANE_INDEX +
                       (bin->box.x0 % TS_CELL_WIDTH + strip * TS_LANES - TS_CELL_WIDTH / 2));
}

/* Triangle i of a batch, on some rows of a strip. */
typedef struct ts_patch {
    ts_piece pieces[3]; /* the first `count` pass through those rows */
    ts_lanes above;
    size_t i;
    int top, bottom, count;
} ts_patch;

TS_INLINE ts_piece ts_batch_piece(const ts_batch *batch, size_t i, int k, ts_lanes column, int top,
                                  ts_lanes *above) {
    ts_slope slope = {batch->top_x[k][i], batch->bottom_x[k][i], batch->y[k][i], batch->rise[k][i],
                      batch->run[k][i]};
    return ts_piece_of(slope, column, (float)top, above);
}

TS_INLINE void ts_paint_patch(ts_pixel *strip, const ts_batch *batch, const ts_patch *p) {
    const ts_brush brush = ts_batch_brush(batch, p->i);
    if (p->count == 0)
        ts_smooth_strip(strip, p->top, p->bottom, &brush, p->above, p->pieces, 0);
    else if (p->count == 1)
        ts_smooth_strip(strip, p->top, p->bottom, &brush, p->above, p->pieces, 1);
    else if (p->count == 2)
        ts_smooth_strip(strip, p->top, p->bottom, &brush, p->above, p->pieces, 2);
    else
        ts_smooth_strip(strip, p->top, p->bottom, &brush, p->above, p->pieces, 3);
}

/* As ts_paint_sharp. All the patches are made first, since a branch on a count that is still being
 * worked out is slow to miss. Fine triangles have too few rows to gain by counting. */
TS_INLINE uint64_t ts_paint_smooth(ts_pixel *pixels, const ts_bin *bin, int strip, int open_top,
                                   int open_bottom, const ts_batch *batch, size_t first,
                                   uint64_t rest) {
    enum { AT_ONCE = 4 };
    const ts_lanes column = ts_columns_of(bin, strip);
    ts_patch patches[AT_ONCE], *end = patches;
    for (; rest && end < patches + AT_ONCE; rest &= rest - 1) {
        size_t i = first + (size_t)__builtin_ctzll(rest);
        int top = TS_MAX(batch->top[strip][i], open_top), count = 0;
        int bottom = TS_MIN(batch->bottom[strip][i], open_bottom);
        if (top >= bottom)
            continue;
        ts_lanes above = ts_splat(0);
        if (batch->is_fine) {
            const ts_brush brush = ts_batch_brush(batch, i);
            ts_piece pieces[3];
            TS_UNROLL
            for (int k = 0; k < 3; k++)
                pieces[k] = ts_batch_piece(batch, i, k, column, top, &above);
            ts_smooth_strip(pixels, top, bottom, &brush, above, pieces, 3);
            continue;
        }
        TS_UNROLL
        for (int k = 0; k < 3; k++) {
            ts_piece piece = ts_batch_piece(batch, i, k, column, top, &above);
            end->pieces[count] = piece;
            count += ts_any_negative((ts_int_lanes)(0 - piece.width) &
                                     (ts_int_lanes)(piece.top - (float)(bottom - top)));
        }
        end->above = above;
        end->i = i;
        end->top = top;
        end->bottom = bottom;
        end++->count = count;
    }
    for (const ts_patch *patch = patches; patch < end; patch++)
        ts_paint_patch(pixels, batch, patch);
    return rest;
}

/* `occluded` is a constant wherever this is inlined. */
TS_INLINE void ts_soft_strip(ts_pixel *strip, int top, int bottom, const ts_soft_terms *terms,
                             ts_box bin, int index, bool occluded) {
    const ts_soft_column column = ts_soft_column_of(
        terms, ts_to_float(TS_LANE_INDEX + (bin.x0 % TS_SOFT_CELL + index * TS_LANES)));
    ts_lanes row = ts_splat((float)(bin.y0 % TS_SOFT_CELL + top));
    for (ts_pixel *pixel = strip + top; pixel < strip + bottom; pixel++, row += 1)
        ts_blend_soft(pixel, terms, &column, row, occluded);
}

/* As ts_paint_sharp. Light finishes no pixel, so it is painted all at once. */
TS_INLINE uint64_t ts_paint_soft(ts_pixel *pixels, const ts_bin *bin, int strip, int open_top,
                                 int open_bottom, const ts_batch *batch, size_t first,
                                 uint64_t rest, bool occluded) {
    const ts_box box = bin->box;
    for (int rows = 0; rest && (!occluded || rows < 8 * TS_BIN_HEIGHT); rest &= rest - 1) {
        size_t i = first + (size_t)__builtin_ctzll(rest);
        int top = TS_MAX(batch->top[strip][i], open_top),
            bottom = TS_MIN(batch->bottom[strip][i], open_bottom);
        const ts_soft_terms terms = {batch->u[i],     batch->u_by_column[i], batch->u_by_row[i],
                                     batch->v[i],     batch->v_by_column[i], batch->red[i],
                                     batch->green[i], batch->blue[i],        batch->hides[i]};
        ts_soft_strip(pixels, top, bottom, &terms, box, strip, occluded);
        rows += bottom - top;
    }
    return rest;
}

#endif
