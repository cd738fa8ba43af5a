/* Set-up for figures: all that is not a flat triangle laid over or added. A figure has one slot for
 * each wrapped copy, outline and all. The slot's ts_shape holds its ink and, for binning, its box.
 */
#ifndef TRISPAWN_DRAW_FIGURE_H
#define TRISPAWN_DRAW_FIGURE_H

#include "draw/contour.h"
#include "draw/shape.h"

/* In place of a number of corners. */
enum {
    TS_ELLIPSE = 0,
    TS_SHARP_ELLIPSE = 1, /* under any rule: a soft disc has no edge to smooth */
    TS_NOTHING = 2
};

/* With u from -1 to 1, its edge is at (u * half_width, u * lean +- half_height * sqrt(1 - u^2)). */
typedef struct ts_ellipse {
    float half_width; /* whole 1/256 px */
    float lean, half_height;
} ts_ellipse;

typedef struct __attribute__((aligned(16))) ts_figure {
    float map[2][2]; /* from pixels off the centre to radii, or for a picture to texels */
    int32_t x, y;    /* the centre, in 1/256 px */
    uint32_t first_texel, texture_sides; /* of the picture's level; the width is in the low half */
    uint32_t corners[2];                 /* of the whole, and of the inside of its outline */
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

/* Snapping its width does not change its area. */
TS_INLINE ts_ellipse ts_ellipse_of(const trispawn_contour *contour) {
    const float *a = contour->along, *b = contour->across;
    float half = sqrtf(a[0] * a[0] + b[0] * b[0]);
    ts_ellipse ellipse;
    ellipse.half_width = (float)TS_MAX(ts_snap(half, false), 1) / TS_SUBPIXELS;
    ellipse.lean = (a[0] * a[1] + b[0] * b[1]) / TS_MAX(half, 0x1p-20f);
    ellipse.half_height = fabsf(a[0] * b[1] - a[1] * b[0]) / ellipse.half_width;
    return ellipse;
}

/* Pixels would miss the peak of a soft shape under 3 px in radius, so it is widened towards 1 px.
 * Returns the factor on its area. */
TS_INLINE float ts_widen(trispawn_contour *contour) {
    float area = 1;
    for (int way = 0; way < 2; way++) {
        float *axis = way ? contour->across : contour->along,
              length = TS_MAX(ts_length(axis), 0x1p-20f);
        float factor = length < 3 ? sqrtf(1 + length * length * (8.0f / 9)) / length : 1;
        axis[0] *= factor;
        axis[1] *= factor;
        area *= factor;
    }
    return area;
}

/* A picture's levels follow each other, each half the last, rounded up. A figure takes the one
 * that has about a texel to a pixel. */
TS_INLINE void ts_map_fill(const ts_style *style, const trispawn_contour *contour,
                           ts_figure *figure) {
    float along = TS_MAX(ts_length(contour->along), 0x1p-20f),
          across = TS_MAX(ts_length(contour->across), 0x1p-20f);
    float units[] = {1, 1};
    figure->first_texel = figure->texture_sides = 0;
    if (style->fill == TRISPAWN_FILL_IMAGE) {
        const float most = 2 * 1.3f; /* texels across the shape, for each pixel of its radius */
        uint32_t width = style->texture.width, height = style->texture.height;
        while ((width > 1 && (float)width > most * along) ||
               (height > 1 && (float)height > most * across)) {
            figure->first_texel += width * height;
            width = (width + 1) / 2;
            height = (height + 1) / 2;
        }
        figure->texture_sides = width | height << 16;
        units[0] = (float)width / 2;
        units[1] = (float)height / 2;
    }
    TS_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        figure->map[0][axis] = contour->along[axis] / along * (units[0] / along);
        figure->map[1][axis] = contour->across[axis] / across * (units[1] / across);
    }
}

/* Moves the corners by (across, down), in 1/256 px. A mitre may reach past the limit. */
TS_INLINE void ts_keep_contour(const trispawn_contour *contour, int32_t across, int32_t down,
                               int which, ts_figure *figure, ts_point *points) {
    const float reach = TRISPAWN_MAX_REACH;
    figure->corners[which] = contour->shows ? contour->corners : (uint32_t)TS_NOTHING;
    if (!contour->corners)
        figure->ellipses[which] = ts_ellipse_of(contour);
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

/* Makes copy `copy` of the figure at element i, whose place in the whole call is `index`. Returns
 * false if there is none. */
TS_INLINE bool ts_make_figure(const ts_source *source, const ts_style *style, size_t i,
                              uint64_t index, uint32_t copy, ts_shape *shape, ts_figure *figure,
                              ts_point *points, ts_fault_kind *fault) {
    trispawn_contour contour;
    bool is_shape, filled = ts_is_filled(style, index), outlined = style->outline_width > 0;
    ts_corners box = ts_contour_at(source, i, &contour, &is_shape);
    bool soft = filled && style->fill == TRISPAWN_FILL_SOFT;
    bool glow = soft && !contour.corners && !outlined && style->rule == TRISPAWN_RULE_SMOOTH;
    float opacity = ts_value_at(source->particles.opacity, i, 1);
    for (int axis = 0; glow && axis < 2; axis++) { /* room to be widened */
        float *ends = axis ? box.y : box.x;
        ends[0] = ends[2] -= 1;
        ends[1] += 1;
    }
    if (!is_shape)
        *fault = TS_FAULT_NO_SHAPE;
    if (!is_shape || !ts_admit(&box, opacity, style, fault))
        return false;
    shape->opacity = ts_shape_opacity(opacity, style) / (glow ? ts_widen(&contour) : 1);
    shape->ink = ts_pack_ink(source, style, i, index, false, false) | (filled ? TS_INK_FILLED : 0);

    ts_point low = {ts_snap(box.x[0], false), ts_snap(box.y[0], false)};
    ts_point high = {ts_snap(box.x[1], false), ts_snap(box.y[1], false)};
    ts_point centre = {
        ts_snap(trispawn_clamp(contour.x, -TRISPAWN_MAX_REACH, TRISPAWN_MAX_REACH), false),
        ts_snap(trispawn_clamp(contour.y, -TRISPAWN_MAX_REACH, TRISPAWN_MAX_REACH), false)};
    int32_t across = style->wraps ? ts_wrap_move(low.x, style->width, copy % style->wraps) : 0;
    int32_t down = style->wraps ? ts_wrap_move(low.y, style->height, copy / style->wraps) : 0;
    figure->x = centre.x + across;
    figure->y = centre.y + down;
    ts_keep_contour(&contour, across, down, 0, figure, points);
    if (!contour.corners) {
        ts_point reach = ts_reach_of(figure->ellipses[0]);
        low.x = centre.x - reach.x, high.x = centre.x + reach.x;
        low.y = centre.y - reach.y, high.y = centre.y + reach.y;
        figure->corners[0] = glow ? TS_SHARP_ELLIPSE : TS_ELLIPSE;
    }
    shape->x[0] = shape->x[2] = low.x + across, shape->x[1] = high.x + across;
    shape->y[0] = shape->y[2] = low.y + down, shape->y[1] = high.y + down;
    if (ts_box_is_empty(ts_shape_box(shape, false, ts_frame_box(style))))
        return false;
    if (outlined) {
        trispawn_contour inner;
        ts_inset(&contour, style->outline_width, &inner);
        ts_keep_contour(&inner, across, down, 1, figure, points + style->corners);
    }
    if (soft && !glow && style->rule == TRISPAWN_RULE_SMOOTH)
        (void)ts_widen(&contour);
    if (filled)
        ts_map_fill(style, &contour, figure);
    return true;
}

#endif
