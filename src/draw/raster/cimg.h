/* Which pixels CImg's triangles and lines cover, and which texel it gives each. */
#ifndef TS_DRAW_RASTER_CIMG_H
#define TS_DRAW_RASTER_CIMG_H

#include "draw/geometry/shape.h"

/* Whole-pixel corners, in the order that CImg's sort leaves them. */
typedef struct ts_cimg_shape {
    int32_t x[3], y[3];
    bool since_3_6;
} ts_cimg_shape;

TS_INLINE bool ts_cimg_order(ts_cimg_shape *shape, int a, int b) {
    int32_t x = shape->x[a], y = shape->y[a];
    bool swap = y > shape->y[b];
    shape->x[a] = swap ? shape->x[b] : x;
    shape->y[a] = swap ? shape->y[b] : y;
    shape->x[b] = swap ? x : shape->x[b];
    shape->y[b] = swap ? y : shape->y[b];
    return swap;
}

/* Returns whether the last two were exchanged at the end. */
TS_INLINE bool ts_cimg_sort(ts_cimg_shape *shape) {
    ts_cimg_order(shape, 0, 1);
    ts_cimg_order(shape, 0, 2);
    return ts_cimg_order(shape, 1, 2);
}

TS_INLINE ts_cimg_shape ts_cimg_unsorted(const ts_shape *shape, trispawn_rule rule) {
    ts_cimg_shape made;
    bool swapped = shape->color & TS_IS_SWAPPED;
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        made.x[k] = (swapped ? shape->x[(3 - k) % 3] : shape->x[k]) >> TS_SUBPIXEL_BITS;
        made.y[k] = (swapped ? shape->y[(3 - k) % 3] : shape->y[k]) >> TS_SUBPIXEL_BITS;
    }
    made.since_3_6 = rule == TRISPAWN_RULE_CIMG;
    return made;
}

TS_INLINE ts_cimg_shape ts_cimg_shape_of(const ts_shape *shape, trispawn_rule rule) {
    ts_cimg_shape made = ts_cimg_unsorted(shape, rule);
    ts_cimg_sort(&made);
    return made;
}

/* Where an edge from (x, 0) to (x + dx, dy) crosses `row`, rounded as CImg rounds. */
TS_INLINE int32_t ts_cimg_crossing(int32_t x, int32_t dx, int32_t dy, int32_t row, bool since_3_6) {
    uint32_t divisor = (uint32_t)TS_MAX(dy, 1);
    uint64_t distance = (uint64_t)(uint32_t)(dx < 0 ? -dx : dx) * (uint32_t)row;
    distance += divisor / 2 - (since_3_6 && dx < 0 && dy > 1);
    int32_t steps = (int32_t)(distance >> 32 ? distance / divisor : (uint32_t)distance / divisor);
    return dx < 0 ? x - steps : x + steps;
}

/* Where row y, which lies between the corners, crosses the two short edges and the long one. */
TS_INLINE void ts_cimg_ends(const ts_cimg_shape *shape, int32_t y, int32_t ends[2]) {
    const int32_t *xs = shape->x, *ys = shape->y;
    bool upper = y < ys[1];
    int32_t from_x = upper ? xs[0] : xs[1], to_x = upper ? xs[1] : xs[2];
    int32_t from_y = upper ? ys[0] : ys[1], to_y = upper ? ys[1] : ys[2];
    ends[1] = ts_cimg_crossing(xs[0], xs[2] - xs[0], ys[2] - ys[0], y - ys[0], shape->since_3_6);
    ends[0] = ts_cimg_crossing(from_x, to_x - from_x, to_y - from_y, y - from_y, shape->since_3_6);
}

/* That row is filled from *left up to but not including *right. */
TS_INLINE void ts_cimg_span(const ts_cimg_shape *shape, int32_t y, int32_t *left, int32_t *right) {
    int32_t ends[2];
    ts_cimg_ends(shape, y, ends);
    *left = TS_MIN(ends[0], ends[1]);
    *right = TS_MAX(ends[0], ends[1]) + 1;
}

/* The least step along a line at which it has gone `steps` to the side. */
TS_INLINE int32_t ts_cimg_reaches(int32_t steps, uint32_t length, uint32_t side, uint32_t bias) {
    uint64_t needed = (uint64_t)(uint32_t)steps * length;
    if (needed <= bias || side == 0)
        return needed <= bias ? 0 : (int32_t)length + 1;
    needed = needed - bias + side - 1;
    return (int32_t)(needed >> 32 ? TS_MIN(needed / side, length + 1)
                                  : TS_MIN((uint32_t)needed / side, length + 1));
}

/* A line, which CImg walks along the axis that it is longer in. Before 3.6 it starts at the lower
 * end and draws both. Since then it starts at the first, and stops before the second or, if that
 * is outside the frame, before the frame's last pixel. */
typedef struct ts_cimg_line {
    int32_t along, across; /* where it starts */
    int32_t way, aside;    /* to its other end */
    int32_t steps;         /* that are drawn */
    bool flat, since_3_6;
} ts_cimg_line;

TS_INLINE ts_cimg_line ts_cimg_line_of(const ts_shape *shape, const ts_style *style) {
    int32_t x = shape->x[0] >> TS_SUBPIXEL_BITS, dx = (shape->x[1] >> TS_SUBPIXEL_BITS) - x;
    int32_t y = shape->y[0] >> TS_SUBPIXEL_BITS, dy = (shape->y[1] >> TS_SUBPIXEL_BITS) - y;
    bool flat = TS_MAX(dx, -dx) > TS_MAX(dy, -dy);
    ts_cimg_line line = {flat ? x : y,
                         flat ? y : x,
                         flat ? dx : dy,
                         flat ? dy : dx,
                         0,
                         flat,
                         style->rule == TRISPAWN_RULE_CIMG};
    if (!line.since_3_6 && line.way < 0) {
        line.along += line.way, line.way = -line.way;
        line.across += line.aside, line.aside = -line.aside;
    }
    int32_t last = (int32_t)(flat ? style->width : style->height) - 1;
    int32_t end = TS_MAX(TS_MIN(line.along + line.way, last), 0);
    line.steps = !line.since_3_6 || line.way == 0 ? line.way + 1
                 : line.way > 0                   ? end - line.along
                                                  : line.along - end;
    return line;
}

/* As ts_cimg_span; *left may be past *right. */
TS_INLINE void ts_cimg_line_span(const ts_cimg_line *line, int32_t y, int32_t *left,
                                 int32_t *right) {
    int32_t length = TS_MAX(line->way, -line->way);
    if (!line->flat) {
        int32_t step = line->way < 0 ? line->along - y : y - line->along;
        *left = ts_cimg_crossing(line->across, line->aside, length, step, line->since_3_6);
        *right = *left + (step < line->steps);
        return;
    }
    uint32_t side = (uint32_t)TS_MAX(line->aside, -line->aside);
    uint32_t bias = (uint32_t)length / 2 - (line->since_3_6 && line->aside < 0 && length > 1);
    int32_t row = line->aside < 0 ? line->across - y : y - line->across;
    int32_t first = ts_cimg_reaches(row, (uint32_t)length, side, bias);
    int32_t end = TS_MIN(ts_cimg_reaches(row + 1, (uint32_t)length, side, bias), line->steps);
    *left = line->way > 0 ? line->along + first : line->along - end + 1;
    *right = line->way > 0 ? line->along + end : line->along - first + 1;
}

/* A textured triangle: the places of its corners on the screen, and in the picture. All three have
 * the screen's y. */
typedef struct ts_cimg_mapping {
    ts_cimg_shape screen, across, down;
} ts_cimg_mapping;

TS_INLINE ts_cimg_mapping ts_cimg_mapping_of(const ts_shape *shape, const ts_style *style) {
    ts_cimg_mapping map;
    map.screen = map.across = map.down = ts_cimg_unsorted(shape, style->rule);
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        map.across.x[k] = k == 1 ? (int32_t)style->texture.width - 1 : 0;
        map.down.x[k] = k == 2 ? (int32_t)style->texture.height - 1 : 0;
    }
    ts_cimg_sort(&map.screen);
    ts_cimg_sort(&map.across);
    /* Before 3.6, the sort's last exchange is of each corner's two coordinates with each other. */
    if (ts_cimg_sort(&map.down) && !map.down.since_3_6) {
        int32_t across[] = {map.across.x[2], map.across.x[1]},
                down[] = {map.down.x[2], map.down.x[1]};
        TS_UNROLL
        for (int k = 0; k < 2; k++) {
            map.across.x[1 + k] = down[k];
            map.down.x[1 + k] = across[k];
        }
    }
    return map;
}

/* Along one row, each coordinate in the picture is the whole part of start + step * x. Half a
 * step of the division is added, which no rounding of a double can undo. */
typedef struct ts_cimg_row {
    double start[2], step[2];
} ts_cimg_row;

TS_INLINE ts_cimg_row ts_cimg_row_of(const ts_cimg_mapping *map, int32_t y) {
    int32_t x[2], ends[2][2];
    ts_cimg_ends(&map->screen, y, x);
    ts_cimg_ends(&map->across, y, ends[0]);
    ts_cimg_ends(&map->down, y, ends[1]);
    bool swapped = x[0] > x[1];
    int32_t left = TS_MIN(x[0], x[1]), width = TS_MAX(TS_MAX(x[0], x[1]) - left, 1),
            half = width / 2;
    double inverse = 1.0 / width;
    ts_cimg_row row;
    TS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        double first = swapped ? ends[axis][1] : ends[axis][0],
               last = swapped ? ends[axis][0] : ends[axis][1];
        row.start[axis] = (first * width - (last - first) * left + half + 0.5) * inverse;
        row.step[axis] = (last - first) * inverse;
    }
    return row;
}

/* The place of pixel x's texel. Past the row's ends it is still one of the picture's. */
TS_INLINE uint32_t ts_cimg_texel(const ts_cimg_row *row, const ts_texture *texture, int32_t x) {
    int32_t across = (int32_t)(row->start[0] + row->step[0] * x),
            down = (int32_t)(row->start[1] + row->step[1] * x);
    across = TS_MAX(TS_MIN(across, (int32_t)texture->width - 1), 0);
    down = TS_MAX(TS_MIN(down, (int32_t)texture->height - 1), 0);
    return (uint32_t)(down * (int32_t)texture->width + across);
}

#endif
