/* The shapes that a step of a visit tries, and the span of samples that each has in a row. */
#ifndef TS_FIT_CANDIDATES_H
#define TS_FIT_CANDIDATES_H

#include "fit/cover.h"

/* The score of a candidate that is not allowed. */
#define TS_FIT_REFUSED 1e30f

/* The least width and area of a shape, in pixels, and the most times as long as it is wide. */
#define TS_FIT_THINNEST 1.25f
#define TS_FIT_SMALLEST 6.0f
#define TS_FIT_LONGEST 40.0f

/* A polygon's row starts after lines 0 and 1 and ends before lines 2 and 3, each of which is
 * x = slope * y + offset. An ellipse's has its middle on line 0, and the square of its half width
 * is offset[1] - slope[1] * (y - offset[2])^2. */
typedef struct ts_fit_outline {
    ts_lanes slope[4], offset[4];
} ts_fit_outline;

/* A wholly new shape, from a move that is in shares of the window. */
TS_LANES_INLINE void ts_fit_start(const ts_fit_window *window, uint32_t kind,
                                  const ts_lanes move[6], ts_lanes p[6]) {
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        p[k] = ts_lanes_whole(window->origin[k % 2] +
                              move[k & 6] * (window->column[k % 2] * TS_FIT_COLUMNS) +
                              move[k | 1] * (window->row[k % 2] * (float)window->rows));
    if (kind != TRISPAWN_FIT_TRIANGLE) {
        const float *column = window->column;
        const float width = TS_FIT_COLUMNS * sqrtf(column[0] * column[0] + column[1] * column[1]);
        p[4] = ts_lanes_whole(move[4] * width);
        p[5] = ts_splat(0);
    }
}

/* A move shifts each corner of a triangle by shares of its two edges, and the ends and the width of
 * other shapes by shares of their axes. */
TS_LANES_INLINE void ts_fit_nudge(const float from[6], uint32_t kind, float reach,
                                  const ts_lanes move[6], ts_lanes p[6]) {
    if (kind == TRISPAWN_FIT_TRIANGLE) {
        TS_UNROLL
        for (int k = 0; k < 6; k++)
            p[k] = ts_lanes_whole(from[k] + move[k & 6] * (reach * (from[(k + 2) % 6] - from[k])) +
                                  move[k | 1] * (reach * (from[(k + 4) % 6] - from[k])));
        return;
    }
    const float along[] = {reach * (from[2] - from[0]), reach * (from[3] - from[1])};
    const float share = reach * from[4] / sqrtf(along[0] * along[0] + along[1] * along[1]);
    TS_UNROLL
    for (int k = 0; k < 4; k++)
        p[k] = ts_lanes_whole(from[k] + move[k & 6] * along[k % 2] +
                              move[k | 1] * (share * (k % 2 ? along[0] : -along[1])));
    p[4] = ts_lanes_whole(from[4] + move[4] * (reach * from[4]));
    p[5] = ts_splat(0);
}

/* The line through (x, y) that goes dx for each dy, in the window. */
TS_LANES_INLINE void ts_fit_edge(ts_lanes x, ts_lanes y, ts_lanes dx, ts_lanes dy, ts_lanes *slope,
                                 ts_lanes *offset) {
    const ts_lanes steep = ts_lanes_max(ts_lanes_abs(dy), ts_splat(0x1p-8f));
    *slope = dx / ts_if_negative(dy, -steep, steep);
    *offset = x - *slope * y;
}

/* Negative for a shape that reaches (wide, high) from a point, unless it is all in the window. */
TS_LANES_INLINE ts_lanes ts_fit_room(const ts_fit_window *window, ts_lanes x, ts_lanes y,
                                     ts_lanes wide, ts_lanes high) {
    const float columns = 0.5f * TS_FIT_COLUMNS, rows = 0.5f * (float)window->rows;
    return ts_lanes_min(columns - ts_lanes_abs(x - columns) - wide,
                        rows - ts_lanes_abs(y - rows) - high);
}

/* Negative for a sliver or a speck. `area` is its length times its width. */
TS_LANES_INLINE ts_lanes ts_fit_stoutness(float pixel, ts_lanes area, ts_lanes length_squared) {
    const float thinnest = TS_FIT_THINNEST * pixel, least_area = TS_FIT_SMALLEST * pixel * pixel;
    return ts_lanes_min(ts_lanes_min(area - least_area, area * TS_FIT_LONGEST - length_squared),
                        area * area - thinnest * thinnest * length_squared);
}

TS_LANES_INLINE ts_lanes ts_fit_outline_triangle(const ts_fit_window *window, float pixel,
                                                 const ts_lanes p[6], ts_fit_outline *outline) {
    ts_lanes x[3], y[3], slope[3], offset[3], rise[3], longest = ts_splat(0), slack = ts_splat(1);
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        const ts_lanes *from = p + 2 * k, *to = p + 2 * ((k + 1) % 3);
        const ts_lanes dx = to[0] - from[0], dy = to[1] - from[1];
        x[k] = ts_lanes_dot(window->to_x, from[0] - window->origin[0], from[1] - window->origin[1]);
        y[k] = ts_lanes_dot(window->to_y, from[0] - window->origin[0], from[1] - window->origin[1]);
        longest = ts_lanes_max(longest, dx * dx + dy * dy);
        slack = ts_lanes_min(slack, ts_fit_room(window, x[k], y[k], ts_splat(0), ts_splat(0)));
    }
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        rise[k] = y[(k + 1) % 3] - y[k];
        ts_fit_edge(x[k], y[k], x[(k + 1) % 3] - x[k], rise[k], &slope[k], &offset[k]);
    }
    /* Edges that go up are on the left. Each side takes its first and its last, which may be one.
     */
    TS_UNROLL
    for (int k = 0; k < 4; k++) {
        const int first = k % 2 ? 2 : 0, last = 2 - first;
        const ts_int_lanes flip = k < 2 ? ts_sign_of(ts_splat(0)) : ~ts_sign_of(ts_splat(0));
        const ts_int_lanes is_first = ts_sign_of(rise[first] + 0.0f) ^ flip;
        const ts_int_lanes is_middle = ts_sign_of(rise[1] + 0.0f) ^ flip;
        outline->slope[k] =
            ts_pick(is_first, slope[first], ts_pick(is_middle, slope[1], slope[last]));
        outline->offset[k] =
            ts_pick(is_first, offset[first], ts_pick(is_middle, offset[1], offset[last]));
    }
    const ts_lanes area = (p[2] - p[0]) * (p[5] - p[1]) - (p[3] - p[1]) * (p[4] - p[0]);
    return ts_lanes_min(slack, ts_fit_stoutness(pixel, area, longest));
}

TS_LANES_INLINE ts_lanes ts_fit_outline_axes(const ts_fit_window *window, float pixel,
                                             uint32_t kind, const ts_lanes p[6],
                                             ts_fit_outline *outline) {
    const ts_lanes dx = 0.5f * (p[2] - p[0]), dy = 0.5f * (p[3] - p[1]);
    const ts_lanes cx = p[0] + dx - window->origin[0], cy = p[1] + dy - window->origin[1];
    const ts_lanes half = ts_lanes_sqrt(dx * dx + dy * dy + 0x1p-20f), share = 0.5f * p[4] / half;
    const ts_lanes x = ts_lanes_dot(window->to_x, cx, cy), y = ts_lanes_dot(window->to_y, cx, cy);
    const ts_lanes u[] = {ts_lanes_dot(window->to_x, dx, dy),
                          ts_lanes_dot(window->to_x, -dy, dx) * share};
    const ts_lanes v[] = {ts_lanes_dot(window->to_y, dx, dy),
                          ts_lanes_dot(window->to_y, -dy, dx) * share};
    if (kind == TRISPAWN_FIT_DISC) {
        const ts_lanes squared = v[0] * v[0] + v[1] * v[1] + 0x1p-20f, inverse = 1 / squared;
        const ts_lanes area = (u[0] * v[1] - u[1] * v[0]) * inverse;
        outline->slope[0] = (u[0] * v[0] + u[1] * v[1]) * inverse;
        outline->offset[0] = x - outline->slope[0] * y;
        outline->slope[1] = area * area;
        outline->offset[1] = area * area * squared;
        outline->offset[2] = y;
    } else {
        TS_UNROLL
        for (int k = 0; k < 2; k++) {
            ts_lanes one, other;
            ts_fit_edge(x + u[1 - k], y + v[1 - k], u[k], v[k], &outline->slope[k], &one);
            other = (x - u[1 - k]) - outline->slope[k] * (y - v[1 - k]);
            outline->slope[2 + k] = outline->slope[k];
            outline->offset[k] = ts_lanes_min(one, other);
            outline->offset[2 + k] = ts_lanes_max(one, other);
        }
    }
    const ts_int_lanes is_disc = ts_sign_of(ts_splat(kind == TRISPAWN_FIT_DISC ? -1.0f : 1.0f));
    const ts_lanes length = ts_lanes_max(2 * half, p[4]);
    return ts_lanes_min(ts_fit_room(window, x, y, ts_fit_extent(is_disc, u[0], u[1]),
                                    ts_fit_extent(is_disc, v[0], v[1])),
                        ts_fit_stoutness(pixel, 2 * half * p[4], length * length));
}

/* Returns a negative value for a shape that is not allowed. None strays far from the frame. */
TS_LANES_INLINE ts_lanes ts_fit_outline_of(const ts_fit_plan *plan, const ts_fit_window *window,
                                           uint32_t kind, const ts_lanes p[6],
                                           ts_fit_outline *outline) {
    ts_lanes slack = kind == TRISPAWN_FIT_TRIANGLE
                         ? ts_fit_outline_triangle(window, plan->pixel, p, outline)
                         : ts_fit_outline_axes(window, plan->pixel, kind, p, outline);
    const float spare = 0.3f * TS_MAX(plan->width, plan->height) + 4 * plan->pixel;
    const float middle[] = {0.5f * plan->width, 0.5f * plan->height};
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        slack = ts_lanes_min(slack, middle[k % 2] + spare - ts_lanes_abs(p[k] - middle[k % 2]));
    return slack;
}

/* Takes a shape only part of the way from where the visit found it, if that is allowed. */
TS_LANES_INLINE void ts_fit_settle(const ts_fit_plan *plan, const ts_fit_visit *visit,
                                   uint32_t kind, ts_lanes p[6]) {
    const float *from = visit->shape.p, per_grain = 1 / visit->grain;
    ts_lanes between[6];
    ts_fit_outline outline;
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        between[k] =
            ts_lanes_whole((from[k] + visit->rate * (p[k] - from[k])) * per_grain) * visit->grain;
    const ts_lanes slack = ts_fit_outline_of(plan, &visit->window, kind, between, &outline);
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        p[k] = ts_if_negative(slack, p[k], between[k]);
}

/* The samples *from <= i < *to of a row. `shift` is a half less the row's dither. */
TS_LANES_INLINE void ts_fit_span(const ts_fit_outline *outline, uint32_t kind, ts_lanes y,
                                 float shift, ts_int_lanes *from, ts_int_lanes *to) {
    const ts_lanes *slope = outline->slope, *offset = outline->offset;
    ts_lanes left = slope[0] * y + offset[0], right;
    if (kind == TRISPAWN_FIT_DISC) {
        const ts_lanes off = y - offset[2];
        const ts_lanes half =
            ts_lanes_sqrt(ts_lanes_max(offset[1] - slope[1] * off * off, ts_splat(0)));
        right = left + half;
        left -= half;
    } else {
        left = ts_lanes_max(left, slope[1] * y + offset[1]);
        right = ts_lanes_min(slope[2] * y + offset[2], slope[3] * y + offset[3]);
    }
    left = ts_lanes_clamp(left + shift, 0, TS_FIT_COLUMNS);
    right = ts_lanes_max(ts_lanes_min(right + shift, ts_splat(TS_FIT_COLUMNS)), left);
    *from = ts_lanes_nearest(left);
    *to = ts_lanes_nearest(right);
}

#endif
