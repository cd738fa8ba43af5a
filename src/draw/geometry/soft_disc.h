/* Set-up for soft discs. One fades to nothing at its edge, so it needs no coverage. */
#ifndef TS_DRAW_GEOMETRY_SOFT_DISC_H
#define TS_DRAW_GEOMETRY_SOFT_DISC_H

#include <string.h>

#include "draw/geometry/shape.h"

/* With u from -1 to 1, its edge is at (u * half_width, u * lean +- half_height * sqrt(1 - u^2)). */
typedef struct ts_ellipse {
    float half_width; /* whole 1/256 px */
    float lean, half_height;
} ts_ellipse;

/* It takes the place of a ts_shape, and has the same columns, colour and opacity. */
typedef struct __attribute__((aligned(16))) ts_soft_disc {
    int32_t left, right, x, y; /* 1/256 px */
    float lean, half_height;
    uint32_t color;
    float opacity;
} ts_soft_disc;

TS_INLINE ts_ellipse ts_ellipse_in(const ts_soft_disc *disc) {
    ts_ellipse ellipse = {(float)(disc->right - disc->x) * (1.0f / TS_SUBPIXELS), disc->lean,
                          disc->half_height};
    return ellipse;
}

/* Pixels would miss the peak of a soft shape under 3 px in radius, so it is widened towards 1 px.
 */
TS_INLINE float ts_widened(float radius) {
    float wider = sqrtf(1 + radius * radius * (8.0f / 9));
    return radius < 3 ? wider : radius;
}

/* A scaled disc, before it is checked and snapped. */
typedef struct ts_soft_extent {
    float x, y, half_width, reach; /* the last is from the centre to the top */
    float skew, area;              /* lean and half_height, times half_width */
    float dimming;                 /* the factor on its opacity that makes up for widening */
} ts_soft_extent;

TS_INLINE ts_soft_extent ts_soft_extent_of(float x, float y, float radius, float stretch,
                                           float sine, float cosine, float scale) {
    float across = TS_MAX(radius, 0) * scale, along = fabsf(stretch) * across;
    float a = ts_widened(along), b = ts_widened(across), a2 = a * a, b2 = b * b;
    ts_soft_extent extent = {x * scale, y * scale, 0, 0, (a2 - b2) * (sine * cosine), a * b, 0};
    extent.half_width = sqrtf(a2 * (cosine * cosine) + b2 * (sine * sine));
    extent.reach = sqrtf(a2 * (sine * sine) + b2 * (cosine * cosine));
    extent.dimming = along * across / extent.area;
    return extent;
}

/* For one that is within reach. Snapping its width does not change its area. */
TS_INLINE ts_soft_disc ts_snap_soft_disc(const ts_soft_extent *extent) {
    int32_t x = ts_snap(extent->x, false), half = ts_snap(extent->half_width, false);
    ts_soft_disc disc = {x - half,
                         x + half,
                         x,
                         ts_snap(extent->y, false),
                         extent->skew / extent->half_width,
                         extent->area / ((float)half * (1.0f / TS_SUBPIXELS)),
                         0,
                         0};
    return disc;
}

/* Its box, as a flat triangle. */
TS_INLINE ts_shape ts_bounds_of_soft_disc(const ts_soft_disc *disc) {
    float reach = sqrtf(disc->lean * disc->lean + disc->half_height * disc->half_height);
    int32_t half = ts_snap(reach * (1 + 0x1p-12f), false);
    ts_shape box = {
        {disc->left, disc->right, disc->x}, {disc->y - half, disc->y + half, disc->y}, 0, 0};
    return box;
}

/* Makes copy `copy` of the disc at element i. Returns false if there is none. */
TS_INLINE bool ts_make_soft_disc(const ts_source *source, const ts_style *style, size_t i,
                                 uint32_t copy, ts_soft_disc *disc, ts_fault_kind *fault) {
    const trispawn_particles *p = &source->particles;
    float sine, cosine, opacity = ts_value_at(p->opacity, i, 1);
    bool finite = ts_heading_at(source, i, &sine, &cosine);
    ts_soft_extent e = ts_soft_extent_of(
        p->x[i], p->y[i], p->radius[i], ts_value_at(p->stretch, i, 1), sine, cosine, source->scale);
    bool huge = !(e.half_width + e.reach < INFINITY);
    float across = huge ? INFINITY : e.half_width, down = huge ? INFINITY : e.reach;
    ts_corners box = {{e.x - across, e.x + across, e.x},
                      {e.y - down, e.y + down, e.y},
                      finite,
                      p->radius[i] <= 0};
    if (!ts_admit(&box, opacity, style, fault))
        return false;
    *disc = ts_snap_soft_disc(&e);
    disc->opacity = TS_MIN(opacity, 1) * e.dimming;
    disc->color = ts_pack_color(source, style, i, 0, false, false);
    if (style->wraps) {
        int32_t by = ts_wrap_move(disc->left, style->width, copy % style->wraps);
        disc->left += by, disc->right += by, disc->x += by;
        disc->y +=
            ts_wrap_move(ts_bounds_of_soft_disc(disc).y[0], style->height, copy / style->wraps);
    }
    return true;
}

#endif
