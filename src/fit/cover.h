/* How much of each sample of a window a shape covers. Edges are blurred as much as the
 * picture is by its mipmap and by filtering, so that like is compared with like. */
#ifndef TS_FIT_COVER_H
#define TS_FIT_COVER_H

#include "core/lanes.h"
#include "fit/visit.h"

/* A shape in a window, as numbers. It has three lines a * x + b * y + c, in filter widths. A
 * triangle's are its edges. The first two of the others are their axes, and the third has sizes. */
enum {
    TS_COVER_LINES = 0,
    TS_COVER_COLOR = 9,
    TS_COVER_OPACITY = 12,
    TS_COVER_TOP, /* the rows that it may touch, TOP <= j < BOTTOM */
    TS_COVER_BOTTOM,
    TS_COVER_KIND,
    TS_COVER_NUMBERS
};

#define TS_ROUNDER_BITS 0x4B400000

/* To the nearest, for values within 2^22 of zero. */
TS_LANES_INLINE ts_lanes ts_lanes_whole(ts_lanes a) {
    return a + TRISPAWN_ROUNDER - TRISPAWN_ROUNDER;
}

TS_LANES_INLINE ts_int_lanes ts_lanes_nearest(ts_lanes a) {
    return ts_sign_of(a + TRISPAWN_ROUNDER) - TS_ROUNDER_BITS;
}

TS_LANES_INLINE ts_lanes ts_lanes_clamp(ts_lanes a, float least, float most) {
    return ts_lanes_min(ts_lanes_max(a, ts_splat(least)), ts_splat(most));
}

/* `yes` where a is below zero, and `no` elsewhere, whichever sign a zero has. */
TS_LANES_INLINE ts_lanes ts_if_negative(ts_lanes a, ts_lanes yes, ts_lanes no) {
    return ts_pick(ts_sign_of(a + 0.0f), yes, no);
}

TS_LANES_INLINE ts_lanes ts_lanes_dot(const float v[2], ts_lanes x, ts_lanes y) {
    return v[0] * x + v[1] * y;
}

/* Channel c of packed colours, 0..1. */
TS_LANES_INLINE ts_lanes ts_fit_channel(ts_word_lanes packed, int c) {
    return ts_to_float((ts_int_lanes)(packed >> 8 * c & 255)) * (1.0f / 255);
}

/* The line with normal (nx, ny) through a point, from the window's origin. Returns its scale. */
TS_LANES_INLINE ts_lanes ts_cover_line(const ts_fit_window *window, ts_lanes nx, ts_lanes ny,
                                       ts_lanes x, ts_lanes y, ts_lanes line[3]) {
    ts_lanes a = ts_lanes_dot(window->column, nx, ny), b = ts_lanes_dot(window->row, nx, ny);
    const ts_lanes squared = (nx * nx + ny * ny) * (window->filter * window->filter);
    ts_lanes scale = 1 / ts_lanes_sqrt(squared + 0x1p-20f);
    line[0] = a * scale;
    line[1] = b * scale;
    line[2] = -(nx * x + ny * y) * scale;
    return scale;
}

/* With `margin` rows to spare, or with none at all where `clear` is negative. */
TS_LANES_INLINE void ts_cover_rows(const ts_fit_window *window, ts_lanes top, ts_lanes bottom,
                                   ts_lanes clear, ts_lanes *cover) {
    cover[TS_COVER_TOP] =
        ts_lanes_whole(ts_lanes_clamp(top - window->filter_rows, 0, (float)window->rows));
    bottom = ts_lanes_whole(ts_lanes_clamp(bottom + window->filter_rows, 0, (float)window->rows));
    cover[TS_COVER_BOTTOM] = ts_if_negative(clear, ts_splat(0), bottom);
}

TS_LANES_INLINE void ts_cover_triangle(const ts_fit_window *window, const ts_lanes p[6],
                                       ts_lanes *cover) {
    const float half_columns = 0.5f * TS_FIT_COLUMNS, half_rows = 0.5f * (float)window->rows;
    ts_lanes xs[3], ys[3], clear = ts_splat(1);
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        const ts_lanes *from = p + 2 * k, *to = p + 2 * ((k + 1) % 3);
        ts_lanes x = from[0] - window->origin[0], y = from[1] - window->origin[1];
        ts_lanes *line = cover + TS_COVER_LINES + 3 * k;
        ts_cover_line(window, from[1] - to[1], to[0] - from[0], x, y, line);
        line[2] += 0.5f;
        clear = ts_lanes_min(clear, (line[0] + ts_lanes_abs(line[0])) * half_columns +
                                        (line[1] + ts_lanes_abs(line[1])) * half_rows + line[2]);
        xs[k] = ts_lanes_dot(window->to_x, x, y);
        ys[k] = ts_lanes_dot(window->to_y, x, y);
    }
    clear = ts_lanes_min(clear, ts_lanes_max(ts_lanes_max(xs[0], xs[1]), xs[2]));
    clear = ts_lanes_min(clear,
                         (float)TS_FIT_COLUMNS - ts_lanes_min(ts_lanes_min(xs[0], xs[1]), xs[2]));
    ts_cover_rows(window, ts_lanes_min(ts_lanes_min(ys[0], ys[1]), ys[2]),
                  ts_lanes_max(ts_lanes_max(ys[0], ys[1]), ys[2]), clear, cover);
}

/* How far a shape reaches from its centre, if its half axes reach a and b. */
TS_LANES_INLINE ts_lanes ts_fit_extent(ts_int_lanes is_disc, ts_lanes a, ts_lanes b) {
    return ts_pick(is_disc, ts_lanes_sqrt(a * a + b * b), ts_lanes_abs(a) + ts_lanes_abs(b));
}

/* An ellipse where `is_disc` is negative, or a rectangle. One that is thinner than the filter is
 * widened, and made as much fainter. */
TS_LANES_INLINE void ts_cover_axes(const ts_fit_window *window, const ts_lanes p[6],
                                   ts_int_lanes is_disc, ts_lanes *cover) {
    const ts_lanes dx = 0.5f * (p[2] - p[0]), dy = 0.5f * (p[3] - p[1]);
    const ts_lanes x = p[0] + dx - window->origin[0], y = p[1] + dy - window->origin[1];
    const ts_lanes squared = dx * dx + dy * dy + 0x1p-20f;
    const ts_lanes share = 0.5f * p[4] / ts_lanes_sqrt(squared);
    ts_lanes *lines = cover + TS_COVER_LINES;
    const ts_lanes halves[] = {ts_cover_line(window, dx, dy, x, y, lines) * squared,
                               ts_cover_line(window, -dy, dx, x, y, lines + 3) * squared * share};
    const ts_lanes least = ts_pick(is_disc, ts_splat(1), ts_splat(0.5f));
    ts_lanes kept[2];
    TS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        kept[axis] = ts_lanes_max(halves[axis], least);
        const ts_lanes inverse = 1 / kept[axis], scale = ts_pick(is_disc, inverse, ts_splat(1));
        cover[TS_COVER_OPACITY] *= halves[axis] * inverse;
        TS_UNROLL
        for (int k = 0; k < 3; k++)
            lines[3 * axis + k] *= scale;
        lines[6 + axis] = kept[axis] + 0.5f;
    }
    lines[8] = 0.5f * ts_lanes_min(kept[0], kept[1]);
    const ts_lanes wide = ts_fit_extent(is_disc, ts_lanes_dot(window->to_x, dx, dy),
                                        ts_lanes_dot(window->to_x, -dy, dx) * share);
    const ts_lanes high = ts_fit_extent(is_disc, ts_lanes_dot(window->to_y, dx, dy),
                                        ts_lanes_dot(window->to_y, -dy, dx) * share);
    const ts_lanes off = ts_lanes_abs(ts_lanes_dot(window->to_x, x, y) - 0.5f * TS_FIT_COLUMNS);
    const ts_lanes middle = ts_lanes_dot(window->to_y, x, y);
    ts_cover_rows(window, middle - high, middle + high, 0.5f * TS_FIT_COLUMNS + wide - off, cover);
}

/* From the fields of shapes, each of which is one of `kinds`. */
TS_LANES_INLINE void ts_make_cover(const ts_fit_window *window, uint32_t kinds, const ts_lanes p[6],
                                   ts_word_lanes look, ts_lanes opacity,
                                   ts_lanes cover[TS_COVER_NUMBERS]) {
    const ts_int_lanes is_triangle = (ts_int_lanes)(look << 7), is_disc = (ts_int_lanes)(look << 6);
    TS_UNROLL
    for (int c = 0; c < 3; c++)
        cover[TS_COVER_COLOR + c] = ts_fit_channel(look, c);
    cover[TS_COVER_OPACITY] = opacity;
    cover[TS_COVER_KIND] = ts_to_float((ts_int_lanes)(look >> 24));
    if (kinds == TRISPAWN_FIT_TRIANGLE) {
        ts_cover_triangle(window, p, cover);
        return;
    }
    ts_cover_axes(window, p, is_disc, cover);
    if (!(kinds & TRISPAWN_FIT_TRIANGLE))
        return;
    ts_lanes triangle[TS_COVER_NUMBERS];
    ts_cover_triangle(window, p, triangle);
    triangle[TS_COVER_OPACITY] = opacity;
    TS_UNROLL
    for (int k = 0; k < TS_COVER_COLOR; k++)
        cover[k] = ts_pick(is_triangle, triangle[k], cover[k]);
    TS_UNROLL
    for (int k = TS_COVER_OPACITY; k < TS_COVER_KIND; k++)
        cover[k] = ts_pick(is_triangle, triangle[k], cover[k]);
}

/* The coverage at samples (x, y) of the window, 0..1. */
TS_LANES_INLINE ts_lanes ts_coverage_at(uint32_t kind, const float lines[9], ts_lanes x,
                                        ts_lanes y) {
    const ts_lanes u = lines[0] * x + (lines[1] * y + lines[2]);
    const ts_lanes v = lines[3] * x + (lines[4] * y + lines[5]);
    if (kind == TRISPAWN_FIT_DISC)
        return ts_saturate((1 - u * u - v * v) * lines[8] + 0.5f);
    if (kind == TRISPAWN_FIT_BOX)
        return ts_saturate(lines[6] - ts_lanes_abs(u)) * ts_saturate(lines[7] - ts_lanes_abs(v));
    const ts_lanes w = lines[6] * x + (lines[7] * y + lines[8]);
    return ts_positive_share(ts_saturate(u) + ts_saturate(v) + (ts_saturate(w) - 2));
}

#endif
