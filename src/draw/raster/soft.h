/* The weight of a soft disc at a pixel: (1 - u^2 - v^2)^2, where v follows the column alone, and u
 * the column and the row. Both count from a fixed cell, which is part of the rule. */
#ifndef TS_DRAW_RASTER_SOFT_H
#define TS_DRAW_RASTER_SOFT_H

#include "draw/geometry/soft_disc.h"
#include "draw/raster/blend.h"
enum { TS_SOFT_CELL = 64 }; /* pixels each way */

typedef struct ts_soft_terms {
    float u, u_by_column, u_by_row, v, v_by_column; /* at the cell's first pixel, and their steps */
    float red, green, blue;                         /* times the opacity */
    float hides;                                    /* minus the opacity, or 0 for light */
} ts_soft_terms;

/* The cell's first pixel is (x, y). */
TS_INLINE ts_soft_terms ts_soft_terms_of(const ts_soft_disc *disc, int32_t x, int32_t y) {
    ts_soft_terms terms;
    terms.v_by_column = 1 / ts_ellipse_in(disc).half_width;
    terms.u_by_row = 1 / disc->half_height;
    terms.u_by_column = -disc->lean * terms.v_by_column * terms.u_by_row;
    terms.v = (ts_pixels_to(disc->x, x) + 0.5f) * terms.v_by_column;
    terms.u = (ts_pixels_to(disc->y, y) + 0.5f - disc->lean * terms.v) * terms.u_by_row;
    terms.red = ts_color_channel(disc->color, 0) * disc->opacity;
    terms.green = ts_color_channel(disc->color, 1) * disc->opacity;
    terms.blue = ts_color_channel(disc->color, 2) * disc->opacity;
    terms.hides = disc->color & TS_ADDITIVE ? 0 : -disc->opacity;
    return terms;
}

typedef struct ts_soft_column {
    ts_lanes u, room; /* in row 0; 1 - v^2 */
} ts_soft_column;

TS_LANES_INLINE ts_soft_column ts_soft_column_of(const ts_soft_terms *terms, ts_lanes column) {
    ts_lanes v = ts_lanes_fma(ts_splat(terms->v_by_column), column, ts_splat(terms->v));
    ts_soft_column made = {ts_lanes_fma(ts_splat(terms->u_by_column), column, ts_splat(terms->u)),
                           ts_lanes_fma(-v, v, ts_splat(1))};
    return made;
}

/* Without `occluded`, everything above the pixel is light, and so is the disc. */
TS_LANES_INLINE void ts_blend_soft(ts_pixel *pixel, const ts_soft_terms *terms,
                                   const ts_soft_column *column, ts_lanes row, bool occluded) {
    ts_lanes u = ts_lanes_fma(ts_splat(terms->u_by_row), row, column->u);
    ts_lanes root = ts_positive_share(ts_lanes_fma(-u, u, column->room));
    ts_lanes weight = root * root;
    if (occluded) {
        weight = ts_if_at_least(pixel->transmittance, TS_OPEN, weight * pixel->transmittance);
        pixel->transmittance = ts_lanes_fma(weight, ts_splat(terms->hides), pixel->transmittance);
    }
    pixel->red = ts_lanes_fma(weight, ts_splat(terms->red), pixel->red);
    pixel->green = ts_lanes_fma(weight, ts_splat(terms->green), pixel->green);
    pixel->blue = ts_lanes_fma(weight, ts_splat(terms->blue), pixel->blue);
}

/* ---- culling, with slack far above the rounding of the weights ---- */

typedef struct ts_soft_bounds {
    ts_lanes v, v_by_column, middle, lean, half_height;
    ts_lanes lowest; /* the v of its lowest point */
    ts_lanes slack;  /* rows */
} ts_soft_bounds;

/* `y` is the centre's, from the top of the cell. */
TS_LANES_INLINE ts_soft_bounds ts_soft_bounds_of(ts_lanes v, ts_lanes v_by_column, ts_lanes y,
                                                 ts_lanes lean, ts_lanes half_height) {
    ts_lanes reach = ts_lanes_sqrt(lean * lean + half_height * half_height);
    ts_soft_bounds bounds = {v,
                             v_by_column,
                             y - 0.5f,
                             lean,
                             half_height,
                             lean / reach,
                             ts_lanes_fma(reach, ts_splat(0x1p-14f), ts_splat(0x1p-6f))};
    return bounds;
}

/* The rows that may have weight in columns `first` to `last` lie from *top to *bottom. */
TS_LANES_INLINE void ts_soft_rows(const ts_soft_bounds *b, float first, float last, ts_lanes *top,
                                  ts_lanes *bottom) {
    ts_lanes from = ts_lanes_fma(b->v_by_column, ts_splat(first), b->v);
    ts_lanes to = ts_lanes_fma(b->v_by_column, ts_splat(last), b->v), ends[2];
    TS_UNROLL
    for (int i = 0; i < 2; i++) {
        ts_lanes v = ts_lanes_min(ts_lanes_max(i ? b->lowest : -b->lowest, from), to);
        ts_lanes room = ts_lanes_fma(-v, v, ts_splat(1 + 0x1p-14f));
        ts_lanes half = ts_lanes_fma(b->half_height, ts_lanes_sqrt(ts_lanes_abs(room)), b->slack);
        half = ts_pick(ts_sign_of(room), ts_splat(-0x1p60f), half);
        ends[i] = ts_lanes_fma(b->lean, v, b->middle) + (i ? half : -half);
    }
    *top = ends[0];
    *bottom = ends[1];
}

#endif
