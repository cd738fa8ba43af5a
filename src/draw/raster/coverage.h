/* How much of a pixel a shape covers, under the sharp and the smooth rule. */
#ifndef TS_DRAW_RASTER_COVERAGE_H
#define TS_DRAW_RASTER_COVERAGE_H

#include "core/lanes.h"
#include "draw/geometry/shape.h"

/* Edge k as Pineda's edge function about a pixel's corner: a*x + b*y + c is 0 or more on the
 * shape's side, with x and y in 1/256 px from that corner. */
typedef struct ts_edge {
    int64_t a, b, c;
} ts_edge;

TS_INLINE ts_edge ts_edge_of(const ts_shape *shape, int k, int32_t x, int32_t y) {
    int64_t from_x = shape->x[k], from_y = shape->y[k];
    ts_edge edge;
    edge.a = from_y - shape->y[(k + 1) % 3];
    edge.b = shape->x[(k + 1) % 3] - from_x;
    edge.c = edge.a * (x * TS_SUBPIXELS - shape->x[k]) + edge.b * (y * TS_SUBPIXELS - shape->y[k]);
    return edge;
}

/* A rough edge function for culling, in whole pixels. It is 0 or more at (x, y) if the block of
 * pixels that starts there may have any coverage. Its slack is far above its rounding error. */
typedef struct ts_block_test {
    float a, b, c;
} ts_block_test;

/* How far inside a block its outermost samples lie, less the slack. */
TS_INLINE float ts_block_inset(bool centres) {
    return (centres ? 0.5f : 0.0f) - 1.0f / 64;
}

TS_INLINE ts_block_test ts_block_test_of(ts_edge edge, bool centres, float width, float height) {
    float inset = ts_block_inset(centres);
    ts_block_test test = {(float)edge.a, (float)edge.b, (float)edge.c * (1.0f / TS_SUBPIXELS)};
    test.c += test.a * (test.a > 0 ? width - inset : inset);
    test.c += test.b * (test.b > 0 ? height - inset : inset);
    return test;
}

/* ---- sharp ---- */

TS_INLINE bool ts_is_top_left(int64_t a, int64_t b) {
    return a > 0 || (a == 0 && b > 0);
}

/* The edge in whole pixels, with the top-left rule folded in: the pixel i across and j down is
 * covered if a*i + b*j + c >= 0. */
TS_INLINE ts_edge ts_sharp_edge(ts_edge edge) {
    bool top_left = ts_is_top_left(edge.a, edge.b);
    edge.c = (edge.c + (edge.a + edge.b) * (TS_SUBPIXELS / 2) - !top_left) >> TS_SUBPIXEL_BITS;
    return edge;
}

/* Whether 32 bits hold the edge function for i + j up to 127, once c is narrowed. */
TS_INLINE bool ts_edge_is_short(ts_edge edge) {
    const int64_t limit = 1 << 23;
    return (uint64_t)((edge.a + limit) | (edge.b + limit)) < 2 * (uint64_t)limit;
}

/* Whether the edge passes so far away that c alone gives the sign for i and j up to 64. */
TS_INLINE bool ts_edge_is_far(ts_edge edge) {
    int64_t change = ((edge.a < 0 ? -edge.a : edge.a) + (edge.b < 0 ? -edge.b : edge.b)) * 64;
    return edge.c > change || edge.c < -change;
}

TS_INLINE int32_t ts_narrow(int64_t value) {
    const int64_t limit = 1 << 30;
    return (int32_t)(value < -limit ? -limit : TS_MIN(value, limit));
}

/* For a long edge: a value at j = 0 which, stepped by ts_long_step, has the sign of the edge
 * function all the way down column i. */
TS_INLINE int32_t ts_long_start(ts_edge edge, int32_t i) {
    int64_t value = edge.c + edge.a * i, step = edge.b < 0 ? -edge.b : TS_MAX(edge.b, 1);
    return ts_narrow(value / step - (value % step < 0));
}

TS_INLINE int32_t ts_long_step(ts_edge edge) {
    return (edge.b > 0) - (edge.b < 0);
}

/* ---- smooth ----
 *
 * The exact area, by Green's theorem. In a column of pixels, each edge adds or takes away the area
 * below it; that area down to any height is a quadratic, and a pixel gets the difference between
 * its bottom and its top. Positions are taken within a fixed cell, which holds the rounding error
 * under 2^-14 wherever the corners are. A margin wider than that makes every pixel outside the
 * shape exactly 0 and every pixel inside exactly 1, so culling never changes a bit. The cell and
 * the order of operations are part of the rule. */

enum { TS_CELL_WIDTH = 64, TS_CELL_HEIGHT = 32 };
#define TS_AREA_MARGIN 0x1p-13f

/* An edge in pixels, with x from the middle of the cell and y from its top. */
typedef struct ts_slope {
    float top_x, bottom_x; /* of its upper and lower end */
    float y, rise;         /* the line: y + rise * x */
    float run;             /* 1 / |rise|; negative if the shape lies above the edge */
} ts_slope;

/* a, b and c are those of edge k about the top of the cell, at its pixel `middle`. */
TS_INLINE ts_slope ts_slope_from(const ts_shape *shape, int k, int32_t middle, float a, float b,
                                 float c) {
    const float pixel = 1.0f / TS_SUBPIXELS;
    float from = (float)(shape->x[k] - middle * TS_SUBPIXELS) * pixel;
    float to = (float)(shape->x[(k + 1) % 3] - middle * TS_SUBPIXELS) * pixel;
    /* A vertical edge spans no width, and a level one needs only a long run. */
    b = b != 0 ? b : 1;
    float inverse = -1 / b;
    ts_slope slope;
    slope.top_x = a > 0 ? to : from;
    slope.bottom_x = a > 0 ? from : to;
    slope.y = c * pixel * inverse;
    slope.rise = a * inverse;
    slope.run = b / (a != 0 ? fabsf(a) : 0x1p-32f);
    return slope;
}

/* The cell's first pixel is (x, y). */
TS_INLINE ts_slope ts_slope_of(const ts_shape *shape, int k, int32_t x, int32_t y) {
    x += TS_CELL_WIDTH / 2;
    ts_edge edge = ts_edge_of(shape, k, x, y);
    return ts_slope_from(shape, k, x, (float)edge.a, (float)edge.b, (float)edge.c);
}

/* The piece of an edge that lies in one column, at or below the top of the cell. */
typedef struct ts_piece {
    ts_lanes width, top;             /* `top` counts from the origin */
    ts_lanes sign, start, run, bend; /* all carry the edge's sign */
} ts_piece;

/* A piece of `width`, whose upper end is `top` below the top of the cell, which falls by `rise` a
 * pixel. What lies above the cell is added to `above`. Heights are rounded to 2^-18, so that they
 * subtract exactly, and any row of the cell gives the same bits as their `origin`. */
TS_LANES_INLINE ts_piece ts_clip_piece(ts_lanes width, ts_lanes top, ts_lanes rise, ts_lanes run,
                                       ts_lanes sign, float origin, ts_lanes *above) {
    ts_lanes cut = ts_saturate_to(top * -run, width);
    ts_piece piece;
    piece.width = width - cut;
    piece.top =
        (ts_lanes_max(top, ts_splat(0)) + (float)TS_CELL_HEIGHT) - (origin + TS_CELL_HEIGHT);
    piece.sign = sign;
    piece.start = piece.top * -sign;
    piece.run = run * sign;
    piece.bend = sign * (-0.5f * rise);
    *above = ts_lanes_fma(sign, cut, *above);
    return piece;
}

/* `column` counts from the middle of the cell. */
TS_LANES_INLINE ts_piece ts_piece_of(ts_slope slope, ts_lanes column, float origin,
                                     ts_lanes *above) {
    ts_lanes from = ts_saturate(slope.top_x - column), to = ts_saturate(slope.bottom_x - column);
    ts_lanes top = ts_lanes_fma(ts_splat(slope.rise), column + from, ts_splat(slope.y));
    ts_piece piece =
        ts_clip_piece(ts_lanes_abs(to - from), top, ts_splat(fabsf(slope.rise)),
                      ts_splat(fabsf(slope.run)), ts_splat(copysignf(1, slope.run)), origin, above);
    piece.run = ts_splat(slope.run); /* the same, with no multiplication */
    return piece;
}

/* `depth` is how far a height lies below the piece's top, with the piece's sign. */
TS_LANES_INLINE ts_lanes ts_add_area_to_depth(ts_lanes sum, const ts_piece *piece, ts_lanes depth) {
    ts_lanes passed = ts_saturate_to(depth * piece->run, piece->width);
    return ts_lanes_fma(passed, ts_lanes_fma(passed, piece->bend, depth), sum);
}

/* Adds the signed area between the piece and height y. It adds exactly nothing where the piece has
 * no width or starts at y or below. */
TS_LANES_INLINE ts_lanes ts_add_area(ts_lanes sum, const ts_piece *piece, ts_lanes y) {
    return ts_add_area_to_depth(sum, piece, ts_lanes_fma(piece->sign, y, piece->start));
}

/* A pixel's coverage, from the three edges' area down to its top and to its bottom. */
TS_LANES_INLINE ts_lanes ts_smooth_coverage(ts_lanes above, ts_lanes to_top, ts_lanes to_bottom) {
    ts_lanes stretch = ts_splat(1 + 2 * TS_AREA_MARGIN);
    ts_lanes base = ts_lanes_fma(above, stretch, ts_splat(-TS_AREA_MARGIN));
    return ts_saturate(ts_lanes_fma(to_bottom - to_top, stretch, base));
}

#endif
