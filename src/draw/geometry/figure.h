/* Set-up for figures. A figure has one slot for each wrapped copy, outline and all. The slot's
 * ts_shape holds its colour and, for binning, its box. */
#ifndef TS_DRAW_GEOMETRY_FIGURE_H
#define TS_DRAW_GEOMETRY_FIGURE_H

#include "draw/geometry/contour.h"
#include "draw/geometry/soft_disc.h"

/* In place of a number of corners. */
enum { TS_ELLIPSE, TS_SOFT_DISC, TS_NOTHING };

typedef struct __attribute__((aligned(16))) ts_figure {
    float map[2][2]; /* from pixels off the centre to radii, or for a picture to shares of the way
                        between its outer texels */
    int32_t x, y;    /* the centre, in 1/256 px */
    const uint32_t *texels; /* of the picture's level */
    uint32_t texture_sides; /* likewise; the width is in the low half */
    uint16_t corners[2];    /* of the whole, and of the inside of its outline */
    ts_ellipse ellipses[2];
} ts_figure;

typedef struct __attribute__((aligned(8))) ts_point {
    int32_t x, y; /* 1/256 px */
} ts_point;

/* A figure's points are its corners, and from style->corners on those of its inside. */
TS_INLINE uint32_t ts_points_per_figure(const ts_style *style) {
    return style->corners * (style->outline_width > 0 ? 2 : 1);
}

/* A pass's figures, in one block: first all the records, and then all the points. */
typedef struct ts_figures {
    ts_figure *records; /* [picture][slots] */
    ts_point *points;   /* [picture][slots][points per figure] */
} ts_figures;

TS_INLINE size_t ts_figure_bytes(const ts_style *style) {
    return style->corners ? sizeof(ts_figure) + ts_points_per_figure(style) * sizeof(ts_point) : 0;
}

TS_INLINE float ts_length(const float *vector) {
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1]);
}

#define TS_LEAST_CIRCLE 6.0f

/* Snapping its width does not change its area, unless it is a smooth circle, which stays round. */
TS_INLINE ts_ellipse ts_ellipse_of(const trispawn_contour *contour, bool smooth) {
    const float *a = contour->along, *b = contour->across;
    float half = sqrtf(a[0] * a[0] + b[0] * b[0]);
    ts_ellipse ellipse;
    ellipse.half_width = (float)TS_MAX(ts_snap(half, false), 1) / TS_SUBPIXELS;
    ellipse.lean = (a[0] * a[1] + b[0] * b[1]) / TS_MAX(half, 0x1p-20f);
    ellipse.half_height = fabsf(a[0] * b[1] - a[1] * b[0]) / ellipse.half_width;
    if (smooth && a[0] == b[1] && a[1] == -b[0] && ellipse.half_width >= TS_LEAST_CIRCLE) {
        ellipse.lean = 0;
        ellipse.half_height = ellipse.half_width;
    }
    return ellipse;
}

/* From this radius on, a circle has a rule of its own, which is faster. */
TS_INLINE bool ts_is_circle(ts_ellipse ellipse) {
    return ellipse.lean == 0 && ellipse.half_height == ellipse.half_width &&
           ellipse.half_width >= TS_LEAST_CIRCLE && ellipse.half_width <= 4096;
}

TS_INLINE void ts_widen(trispawn_contour *contour) {
    for (int way = 0; way < 2; way++) {
        float *axis = way ? contour->across : contour->along,
              length = TS_MAX(ts_length(axis), 0x1p-20f);
        float factor = ts_widened(length) / length;
        axis[0] *= factor;
        axis[1] *= factor;
    }
}

/* A picture's levels follow each other, each half the last, rounded up. A figure takes the one
 * that has about a texel to a pixel. */
TS_INLINE void ts_map_fill(const ts_style *style, ts_texture texture,
                           const trispawn_contour *contour, ts_figure *figure) {
    float along = TS_MAX(ts_length(contour->along), 0x1p-20f),
          across = TS_MAX(ts_length(contour->across), 0x1p-20f);
    float units[] = {1, 1};
    figure->texels = texture.texels;
    figure->texture_sides = 0;
    if (style->fill == TRISPAWN_FILL_IMAGE) {
        const float most = 2 * 1.3f; /* texels across the shape, for each pixel of its radius */
        uint32_t width = texture.width, height = texture.height, first = 0;
        while ((width > 1 && (float)width > most * along * contour->sprite[0]) ||
               (height > 1 && (float)height > most * across * contour->sprite[1])) {
            first += width * height;
            width = (width + 1) / 2;
            height = (height + 1) / 2;
        }
        figure->texels = texture.texels ? texture.texels + first : NULL; /* a survey has none */
        figure->texture_sides = width | height << 16;
        units[0] = (float)width / (float)TS_MAX(width - 1, 1) / 2 / contour->sprite[0];
        units[1] = (float)height / (float)TS_MAX(height - 1, 1) / 2 / contour->sprite[1];
    }
    TS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        figure->map[0][axis] = contour->along[axis] / along * (units[0] / along);
        figure->map[1][axis] = contour->across[axis] / across * (units[1] / across);
    }
}

/* Moves the corners by (across, down), in 1/256 px. A mitre may reach past the limit. */
TS_INLINE void ts_keep_contour(const ts_style *style, const trispawn_contour *contour,
                               int32_t across, int32_t down, int which, ts_figure *figure,
                               ts_point *points) {
    const float reach = TRISPAWN_MAX_REACH;
    figure->corners[which] = (uint16_t)(contour->shows ? contour->corners : (uint32_t)TS_NOTHING);
    if (!contour->corners)
        figure->ellipses[which] = ts_ellipse_of(contour, style->rule == TRISPAWN_RULE_SMOOTH);
    for (uint32_t k = 0; k < contour->corners; k++) {
        ts_point point = {
            ts_snap(trispawn_clamp(contour->points[k][0], -reach, reach), false) + across,
            ts_snap(trispawn_clamp(contour->points[k][1], -reach, reach), false) + down};
        points[k] = point;
    }
}

/* How far an ellipse's coverage may reach from its centre, in 1/256 px: see ts_arcs_of. */
TS_INLINE ts_point ts_reach_of(ts_ellipse ellipse) {
    float half = sqrtf(ellipse.lean * ellipse.lean + ellipse.half_height * ellipse.half_height);
    float bulge = TS_MIN(ellipse.half_height / 8, ellipse.half_height / ellipse.half_width + 0.25f);
    ts_point reach = {ts_snap(ellipse.half_width, false),
                      ts_snap(TS_MIN(half + bulge, TRISPAWN_MAX_REACH), false) + 1};
    return reach;
}

/* The soft disc that a figure is. */
TS_INLINE ts_soft_disc ts_soft_disc_of(int32_t x, int32_t y, ts_ellipse ellipse, uint32_t color,
                                       float opacity) {
    int32_t half = ts_snap(ellipse.half_width, false);
    ts_soft_disc disc = {x - half, x + half, x, y, ellipse.lean, ellipse.half_height,
                         color,    opacity};
    return disc;
}

TS_INLINE bool ts_make_soft_figure(const ts_source *source, const ts_style *style, size_t i,
                                   uint32_t copy, ts_shape *shape, ts_figure *figure,
                                   ts_fault_kind *fault) {
    ts_soft_disc disc;
    if (!ts_make_soft_disc(source, style, i, copy, &disc, fault))
        return false;
    *shape = ts_bounds_of_soft_disc(&disc);
    shape->color = disc.color;
    shape->opacity = disc.opacity;
    figure->x = disc.x;
    figure->y = disc.y;
    figure->corners[0] = TS_SOFT_DISC;
    figure->ellipses[0] = ts_ellipse_in(&disc);
    return true;
}

/* Makes copy `copy` of the figure at element i, whose place in the whole call is `index`. Returns
 * false if there is none. */
TS_INLINE bool ts_make_figure(const ts_source *source, const ts_style *style, size_t i,
                              uint64_t index, uint32_t copy, ts_shape *shape, ts_figure *figure,
                              ts_point *points, ts_fault_kind *fault) {
    trispawn_contour contour;
    bool is_shape, filled = ts_is_filled(style, index), outlined = style->outline_width > 0;
    if (filled && ts_softens_discs(style) &&
        ts_value_at(source->particles.sides, i, 3) == TRISPAWN_DISC)
        return ts_make_soft_figure(source, style, i, copy, shape, figure, fault);
    ts_corners box = ts_contour_at(source, i, &contour, &is_shape);
    float opacity = ts_value_at(source->particles.opacity, i, 1);
    if (!is_shape)
        *fault = TS_FAULT_NO_SHAPE;
    if (!is_shape || !ts_admit(&box, opacity, style, fault))
        return false;
    shape->opacity = ts_shape_opacity(opacity, style);
    shape->color =
        ts_pack_color(source, style, i, index, false, false) | (filled ? TS_IS_FILLED : 0);

    ts_point low = {ts_snap(box.x[0], false), ts_snap(box.y[0], false)};
    ts_point high = {ts_snap(box.x[1], false), ts_snap(box.y[1], false)};
    ts_point centre = {
        ts_snap(trispawn_clamp(contour.x, -TRISPAWN_MAX_REACH, TRISPAWN_MAX_REACH), false),
        ts_snap(trispawn_clamp(contour.y, -TRISPAWN_MAX_REACH, TRISPAWN_MAX_REACH), false)};
    int32_t across = style->wraps ? ts_wrap_move(low.x, style->width, copy % style->wraps) : 0;
    int32_t down = style->wraps ? ts_wrap_move(low.y, style->height, copy / style->wraps) : 0;
    figure->x = centre.x + across;
    figure->y = centre.y + down;
    ts_keep_contour(style, &contour, across, down, 0, figure, points);
    if (!contour.corners) {
        ts_point reach = ts_reach_of(figure->ellipses[0]);
        low.x = centre.x - reach.x, high.x = centre.x + reach.x;
        low.y = centre.y - reach.y, high.y = centre.y + reach.y;
        figure->corners[0] = TS_ELLIPSE;
    }
    shape->x[0] = shape->x[2] = low.x + across, shape->x[1] = high.x + across;
    shape->y[0] = shape->y[2] = low.y + down, shape->y[1] = high.y + down;
    if (ts_box_is_empty(ts_shape_box(shape, false, ts_frame_box(style))))
        return false;
    if (outlined) {
        trispawn_contour inner;
        ts_inset(&contour, style->outline_width, &inner);
        ts_keep_contour(style, &inner, across, down, 1, figure, points + style->corners);
    }
    if (filled && style->fill == TRISPAWN_FILL_SOFT && style->rule == TRISPAWN_RULE_SMOOTH)
        ts_widen(&contour);
    if (filled)
        ts_map_fill(style, source->sprites ? ts_texture_at(source, i) : style->texture, &contour,
                    figure);
    return true;
}

#endif
