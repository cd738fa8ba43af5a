/* How much of a pixel a figure covers. As for a triangle, each piece of its edge adds or takes away
 * the area below it. A pixel's sum starts at TS_SUM_START, where a float rounds to 2^-12, which is
 * coarser than any piece's error. So a piece adds exactly nothing to the pixels above it and
 * exactly its width, in whole 1/256 px, to those below, and a back end may skip the maths for
 * either. */
#ifndef TS_DRAW_RASTER_FIGURE_COVERAGE_H
#define TS_DRAW_RASTER_FIGURE_COVERAGE_H

#include "draw/geometry/figure.h"
#include "draw/raster/coverage.h"

#define TS_SUM_START 3072.0f

/* The edge between two points, as edge 0 of a shape. */
TS_INLINE ts_shape ts_edge_between(ts_point from, ts_point to) {
    ts_shape shape = {{from.x, to.x, 0}, {from.y, to.y, 0}, 0, 0};
    return shape;
}

/* What a piece adds to the pixel that ends at height y. *area is its area down to that pixel's top,
 * and becomes that down to its bottom. */
TS_LANES_INLINE ts_lanes ts_share_of(const ts_piece *piece, ts_lanes above, ts_lanes y,
                                     ts_lanes *area) {
    ts_lanes to_top = *area;
    *area = ts_add_area(ts_splat(0), piece, y);
    return (*area - to_top) + above;
}

/* Either winding covers, but for the inside of an outline, which is clockwise where it is real. */
TS_LANES_INLINE ts_lanes ts_coverage_of(ts_lanes winding, bool inside) {
    return inside ? ts_saturate(winding) : ts_lanes_min(ts_lanes_abs(winding), ts_splat(1));
}

/* ---- circles ----
 *
 * Within one pixel, the edge is taken for its tangent, moved in by the mean of its curve. The
 * pixel's centre is (dx, dy) from the circle's. It is exactly 0 or 1 at over 3/4 px from the edge.
 */
TS_LANES_INLINE ts_lanes ts_circle_coverage(float radius, float inverse, ts_lanes dx, ts_lanes dy) {
    ts_lanes wide = ts_lanes_max(ts_lanes_abs(dx), ts_splat(0x1p-6f)),
             high = ts_lanes_max(ts_lanes_abs(dy), ts_splat(0x1p-6f));
    ts_lanes power =
        ts_lanes_fma(-dy, dy, ts_lanes_fma(-dx, dx, ts_splat(radius * radius - 0.0875f)));
    /* These lengths are all times twice the distance from the centre. */
    ts_lanes depth = power * ts_lanes_fma(power, ts_splat(-0.25f * inverse * inverse), ts_splat(1));
    ts_lanes most = ts_lanes_max(wide, high), least = ts_lanes_min(wide, high);
    ts_lanes reach = ts_lanes_min(ts_lanes_abs(depth), wide + high);
    ts_lanes corner = ts_lanes_max(reach - (most - least), ts_splat(0));
    ts_lanes half = ts_lanes_fma(-corner, corner, 4 * least * reach) / (wide * 7.999f * high);
    half = ts_lanes_min(half, ts_splat(0.5f));
    return 0.5f + ts_pick(ts_sign_of(power), -half, half);
}

/* ---- ellipses ----
 *
 * In each column, the upper and the lower arc are two chords each. The point between them lies just
 * outside the arc, where they enclose its very area, so the smallest disc keeps its ink. An arc
 * turns too much for that within a column at a tip, or any column of a narrow ellipse, which is
 * therefore cut in parts. */

TS_INLINE int ts_parts_of(ts_ellipse ellipse) {
    return ellipse.half_width >= 2 || ellipse.half_height < 2 ? 2 : 4;
}

/* The share of a column's width at which a part starts. Away from the tips, the second is empty. */
TS_LANES_INLINE ts_lanes ts_cut_of(ts_ellipse ellipse, ts_lanes left, int part) {
    if (ellipse.half_width < 2 || part != 1)
        return ts_splat((float)part / (float)ts_parts_of(ellipse));
    ts_lanes cut =
        ts_pick(ts_sign_of(ellipse.half_width - 1.25f - left), ts_splat(0.7f), ts_splat(1));
    return ts_pick(ts_sign_of(ellipse.half_width - 0.25f + left), ts_splat(0.3f), cut);
}

/* Three points from left to right. The upper arc is at middle - half, and the lower at middle +
 * half. */
typedef struct ts_arcs {
    ts_lanes x[3], middle[3], half[3];
} ts_arcs;

TS_LANES_INLINE ts_lanes ts_to_subpixel(ts_lanes x) {
    return x + 0x1.8p15f - 0x1.8p15f;
}

TS_LANES_INLINE ts_lanes ts_circle_at(ts_lanes u) {
    return ts_lanes_sqrt(ts_lanes_max((1 - u) * (1 + u), ts_splat(0)));
}

/* `left` is the column's, from the centre, and `y` the centre's, from the top of the cell. */
TS_LANES_INLINE ts_arcs ts_arcs_of(ts_ellipse ellipse, ts_lanes left, float y, int part) {
    const float inverse = 1 / ellipse.half_width;
    ts_lanes start = ts_saturate(-ellipse.half_width - left),
             end = ts_saturate(ellipse.half_width - left);
    ts_arcs arcs;
    arcs.x[0] = ts_to_subpixel(start + (end - start) * ts_cut_of(ellipse, left, part));
    arcs.x[2] = ts_to_subpixel(start + (end - start) * ts_cut_of(ellipse, left, part + 1));

    /* On the unit circle: the ends, the chord between them, and the area that it cuts off. */
    ts_lanes width = arcs.x[2] - arcs.x[0], du = width * inverse;
    ts_lanes u0 =
        ts_lanes_max(ts_lanes_min((left + arcs.x[0]) * inverse, ts_splat(1)), ts_splat(-1));
    ts_lanes u2 =
        ts_lanes_max(ts_lanes_min((left + arcs.x[2]) * inverse, ts_splat(1)), ts_splat(-1));
    ts_lanes v0 = ts_circle_at(u0), v2 = ts_circle_at(u2), dv = v2 - v0, square = du * du + dv * dv;
    ts_lanes segment = square * ts_lanes_sqrt(square) *
                       (1.0f / 12 + square * (1.0f / 160 + square * (1.0f / 790)));
    ts_lanes u1 = (u0 + u2) / ts_lanes_sqrt(ts_lanes_max(4 - square, ts_splat(0x1p-20f)));
    ts_lanes per_du = 1 / ts_lanes_max(du, ts_splat(0x1p-40f));
    arcs.x[1] = arcs.x[0] + ts_to_subpixel(ts_saturate((u1 - u0) * per_du) * width);

    ts_lanes share = (arcs.x[1] - arcs.x[0]) * inverse * per_du;
    arcs.middle[0] = y + ellipse.lean * u0;
    arcs.middle[1] = y + ellipse.lean * (u0 + share * du);
    arcs.middle[2] = y + ellipse.lean * u2;
    arcs.half[0] = ellipse.half_height * v0;
    arcs.half[1] = ellipse.half_height * (v0 + share * dv + 2 * segment * per_du);
    arcs.half[2] = ellipse.half_height * v2;
    return arcs;
}

typedef struct ts_chord {
    ts_lanes width, top, bottom;
    float sign;
} ts_chord;

/* `sign` is 1 for the upper arc and -1 for the lower, and k is 0 or 1. */
TS_LANES_INLINE ts_chord ts_chord_of(const ts_arcs *arcs, float sign, int k) {
    ts_lanes a = arcs->middle[k] - sign * arcs->half[k],
             b = arcs->middle[k + 1] - sign * arcs->half[k + 1];
    ts_chord chord = {arcs->x[k + 1] - arcs->x[k], ts_lanes_min(a, b), ts_lanes_max(a, b), sign};
    return chord;
}

TS_LANES_INLINE ts_piece ts_chord_piece(const ts_chord *chord, float origin, ts_lanes *above) {
    ts_lanes rise = ts_lanes_max(chord->bottom - chord->top, ts_splat(0x1p-30f)) /
                    ts_lanes_max(chord->width, ts_splat(1.0f / TS_SUBPIXELS));
    return ts_clip_piece(chord->width, chord->top, rise, 1 / rise, ts_splat(chord->sign), origin,
                         above);
}

/* By pixel centres: a column is covered from height `top` up to but not including `bottom`. */
TS_LANES_INLINE ts_chord ts_sharp_chord(ts_ellipse ellipse, ts_lanes left, float y) {
    ts_lanes u = (left + 0.5f) * (1 / ellipse.half_width);
    ts_lanes middle = y - 0.5f + ellipse.lean * u, half = ellipse.half_height * ts_circle_at(u);
    ts_chord chord = {ts_splat(1), middle - half, middle + half, 1};
    return chord;
}

TS_LANES_INLINE ts_lanes ts_sharp_chord_covers(const ts_chord *chord, float row) {
    return ts_pick(~ts_sign_of(row - chord->top) & ts_sign_of(row - chord->bottom), ts_splat(1),
                   ts_splat(0));
}

#endif
