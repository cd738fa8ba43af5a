/* The smooth coverage of a polygon or a circle in one strip, row by row. */
#ifndef TS_DRAW_CPU_SMOOTH_FIGURES_H
#define TS_DRAW_CPU_SMOOTH_FIGURES_H

#include "draw/cpu/strips.h"
#include "draw/raster/blend.h"
#include "draw/raster/figure_coverage.h"

/* Some rows of a strip, and where their coverage goes: into paint, or into an array. In the
 * functions below, `paints` says which, and is a constant wherever they are inlined. */
typedef struct ts_rows {
    int first, end;
    ts_pixel *pixels;
    ts_brush brush;
    ts_lanes *coverage;
    bool inside; /* of an outline */
} ts_rows;

TS_INLINE void ts_cover_row(const ts_rows *rows, ptrdiff_t row, ts_lanes coverage, bool paints) {
    if (!paints) {
        rows->coverage[row] = coverage;
        return;
    }
    ts_pixel *pixel = rows->pixels + row;
    ts_blend_under(pixel, &rows->brush,
                   ts_if_at_least(pixel->transmittance, TS_OPEN,
                                  pixel->transmittance * (rows->brush.opacity * coverage)));
}

/* ---- circles ---- */

typedef struct ts_bin_circle {
    /* For each strip, the rows where its upper edge starts and ends, and then its lower edge. */
    ts_int_lanes bounds[4];
    float radius, inverse;
    int32_t x, y; /* from its centre to that of the bin's first pixel, in 1/256 px */
} ts_bin_circle;

TS_INLINE void ts_find_circle(ts_bin_circle *circle, const ts_bin *bin, const ts_figure *figure,
                              float radius) {
    const float pixel = 1.0f / TS_SUBPIXELS, outer = radius + 0.75f, inner = radius - 0.75f;
    circle->radius = radius;
    circle->inverse = 1 / radius;
    circle->x = bin->box.x0 * TS_SUBPIXELS + TS_SUBPIXELS / 2 - figure->x;
    circle->y = bin->box.y0 * TS_SUBPIXELS + TS_SUBPIXELS / 2 - figure->y;
    const ts_lanes none = ts_splat(0),
                   left = ts_to_float(TS_LANE_INDEX * TS_LANES) + (float)circle->x * pixel,
                   right = left + (TS_LANES - 1);
    ts_lanes near = ts_lanes_max(ts_lanes_max(left, -right), none),
             far = ts_lanes_max(-left, right);
    ts_lanes wide = ts_lanes_sqrt(ts_lanes_max((outer - near) * (outer + near), none));
    ts_lanes narrow = ts_lanes_sqrt(ts_lanes_max((inner - far) * (inner + far), none));
    const ts_lanes heights[] = {-wide, -narrow, narrow, wide};
    TS_UNROLL
    for (int i = 0; i < 4; i++)
        circle->bounds[i] =
            ts_to_int(ts_lanes_max(heights[i] + (1 - (float)circle->y * pixel), none));
}

TS_INLINE void ts_cover_circle(const ts_bin_circle *circle, int strip, ts_rows *given,
                               bool paints) {
    const float pixel = 1.0f / TS_SUBPIXELS, radius = circle->radius, inverse = circle->inverse;
    const ts_lanes dx =
        ts_to_float((TS_LANE_INDEX + strip * TS_LANES) * TS_SUBPIXELS + circle->x) * pixel;
    given->first = TS_MAX(given->first, circle->bounds[0][strip]);
    given->end = TS_MIN(given->end, circle->bounds[3][strip]);
    const ts_rows rows = *given; /* a copy, which stores to the pixels cannot alias */
    const int solid = TS_MIN(circle->bounds[1][strip], rows.end),
              lower = TS_MIN(circle->bounds[2][strip], rows.end);
    const float top = (float)circle->y * pixel;
    ptrdiff_t row = rows.first;
    for (ts_lanes dy = ts_splat(top + (float)row); row < solid; row++, dy += 1)
        ts_cover_row(&rows, row, ts_circle_coverage(radius, inverse, dx, dy), paints);
    for (; row < lower; row++)
        ts_cover_row(&rows, row, ts_splat(1), paints);
    for (ts_lanes dy = ts_splat(top + (float)row); row < rows.end; row++, dy += 1)
        ts_cover_row(&rows, row, ts_circle_coverage(radius, inverse, dx, dy), paints);
}

/* ---- polygons ---- */

enum { TS_EDGE_WORDS = TRISPAWN_MAX_CORNERS / 32, TS_PIECES_AT_ONCE = 3 };

/* Each vector has a lane for each strip. */
typedef struct ts_bin_polygon {
    ts_int_lanes passing[TS_EDGE_WORDS],
        crossing[TS_EDGE_WORDS]; /* a bit for each edge above the rows, or in them */
    ts_int_lanes first, end;     /* the rows that are crossed, and any down to an edge below */
    ts_slope slopes[TRISPAWN_MAX_CORNERS];
} ts_bin_polygon;

/* Only rows `top` to `bottom` - 1 of each strip matter. */
TS_INLINE void ts_find_edges(ts_bin_polygon *restrict to, const ts_bin *bin, const ts_point *points,
                             uint32_t corners, ts_lanes top, ts_lanes bottom) {
    const ts_lanes left = ts_to_float(TS_LANE_INDEX * TS_LANES - TS_CELL_WIDTH / 2),
                   right = left + TS_LANES;
    const ts_box box = bin->box;
    const int32_t least = box.x0 * TS_SUBPIXELS, most = box.x1 * TS_SUBPIXELS;
    ts_lanes first = bottom, end = top;
    TS_UNROLL
    for (uint32_t word = 0; word < TS_EDGE_WORDS; word++)
        to->passing[word] = to->crossing[word] = (ts_int_lanes){0};
    uint64_t over_bin = 0;
    int32_t before = TS_MIN(TS_MAX(points[corners - 1].x, least), most);
    for (uint32_t k = 0; k < corners; k++) {
        int32_t x = TS_MIN(TS_MAX(points[k].x, least), most);
        over_bin |= (uint64_t)(x != before) << k;
        before = x;
    }
    for (; over_bin; over_bin &= over_bin - 1) {
        const uint32_t k = (uint32_t)__builtin_ctzll(over_bin);
        const ts_shape ends = ts_edge_between(points[(k ? k : corners) - 1], points[k]);
        const ts_slope slope = to->slopes[k] = ts_slope_of(&ends, 0, box.x0, box.y0);
        ts_lanes start = ts_lanes_min(ts_lanes_max(ts_splat(slope.top_x), left), right);
        ts_lanes stop = ts_lanes_min(ts_lanes_max(ts_splat(slope.bottom_x), left), right);
        ts_lanes high = ts_lanes_fma(ts_splat(slope.rise), start, ts_splat(slope.y)) - 0x1p-6f;
        ts_lanes low = ts_lanes_fma(ts_splat(slope.rise), stop, ts_splat(slope.y)) + 0x1p-6f;
        ts_int_lanes over = ts_sign_of(0 - ts_lanes_abs(stop - start)) >> 31,
                     above = ts_sign_of(low - top) >> 31;
        ts_int_lanes bit = over & (int32_t)(1u << k % 32);
        to->passing[k / 32] |= bit & above;
        to->crossing[k / 32] |= bit & ~above & ts_sign_of(high - bottom) >> 31;
        first = ts_pick(over & ~above, ts_lanes_min(first, high), first);
        end = ts_pick(over, ts_lanes_max(end, low + 1), end);
    }
    to->first = ts_to_int(ts_lanes_max(first, top));
    to->end = ts_to_int(ts_lanes_min(end, bottom));
}

TS_INLINE uint64_t ts_edges_in(const ts_int_lanes *words, int strip) {
    return (uint32_t)words[0][strip] | (uint64_t)(uint32_t)words[1][strip] << 32;
}

/* Adds the next `count` edges to the sums of the rows, or to new ones. If they are the `last`, it
 * gives out the coverage. The last four are constants where it is inlined. */
TS_INLINE void ts_cross_polygon_rows(const ts_bin_polygon *polygon, uint64_t edges, ts_lanes column,
                                     const ts_rows *rows, ts_lanes passed, ts_lanes *sums,
                                     bool resumes, int count, bool last, bool paints) {
    ts_piece pieces[TS_PIECES_AT_ONCE];
    ts_lanes above[TS_PIECES_AT_ONCE], areas[TS_PIECES_AT_ONCE], y = ts_splat(0);
    TS_UNROLL
    for (int k = 0; k < count; k++, edges &= edges - 1) {
        above[k] = ts_splat(0);
        pieces[k] = ts_piece_of(polygon->slopes[__builtin_ctzll(edges)], column, (float)rows->first,
                                &above[k]);
        areas[k] = ts_add_area(ts_splat(0), &pieces[k], y);
    }
    for (ptrdiff_t row = rows->first; row < rows->end; row++) {
        ts_lanes sum = resumes ? sums[row] : ts_splat(TS_SUM_START);
        y += 1;
        TS_UNROLL
        for (int k = 0; k < count; k++)
            sum += ts_share_of(&pieces[k], above[k], y, &areas[k]);
        if (last)
            ts_cover_row(rows, row, ts_coverage_of(sum + passed, !paints && rows->inside), paints);
        else
            sums[row] = sum;
    }
}

TS_INLINE void ts_cover_polygon(const ts_bin_polygon *polygon, int strip, ts_rows *given,
                                bool paints) {
    const ts_lanes column = ts_to_float(TS_LANE_INDEX + (strip * TS_LANES - TS_CELL_WIDTH / 2));
    ts_lanes passed = ts_splat(0), sums[TS_BIN_HEIGHT];
    for (uint64_t rest = ts_edges_in(polygon->passing, strip); rest; rest &= rest - 1) {
        const ts_slope *slope = polygon->slopes + __builtin_ctzll(rest);
        passed += ts_lanes_abs(ts_saturate(slope->bottom_x - column) -
                               ts_saturate(slope->top_x - column)) *
                  copysignf(1, slope->run);
    }
    if (!ts_any_negative(ts_sign_of(0 - ts_lanes_abs(passed))))
        given->first = TS_MAX(given->first, polygon->first[strip]);
    given->end = TS_MIN(given->end, polygon->end[strip]);
    if (given->first >= given->end)
        return;
    passed -= TS_SUM_START;
    const ts_rows rows = *given; /* a copy, which stores to the pixels cannot alias */
    uint64_t edges = ts_edges_in(polygon->crossing, strip);
    int count = __builtin_popcountll(edges);
    if (count == 0) {
        ts_cross_polygon_rows(polygon, edges, column, &rows, passed, sums, false, 0, true, paints);
    } else if (count == 1) {
        ts_cross_polygon_rows(polygon, edges, column, &rows, passed, sums, false, 1, true, paints);
    } else if (count == 2) {
        ts_cross_polygon_rows(polygon, edges, column, &rows, passed, sums, false, 2, true, paints);
    } else if (count == 3) {
        ts_cross_polygon_rows(polygon, edges, column, &rows, passed, sums, false, 3, true, paints);
    } else {
        ts_cross_polygon_rows(polygon, edges, column, &rows, passed, sums, false, 2, false, paints);
        for (edges &= edges - 1, edges &= edges - 1; count-- > 4; edges &= edges - 1)
            ts_cross_polygon_rows(polygon, edges, column, &rows, passed, sums, true, 1, false,
                                  paints);
        ts_cross_polygon_rows(polygon, edges, column, &rows, passed, sums, true, 2, true, paints);
    }
}

#endif
