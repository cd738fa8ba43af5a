/* A figure's paint at a pixel: its fill, its outline, and its blend with what lies above. */
#ifndef TS_DRAW_RASTER_FILL_H
#define TS_DRAW_RASTER_FILL_H

#include "draw/geometry/figure.h"
#include "draw/raster/blend.h"
#include "draw/raster/texel_pairs.h"

TS_INLINE ts_brush ts_figure_brush(const ts_shape *shape) {
    ts_shape plain = *shape;
    plain.color &= ~TS_IS_FILLED;
    return ts_brush_of(&plain);
}

/* A figure's fill in one column, whose centre is `dx` from the figure's. */
typedef struct ts_fill_column {
    ts_lanes u, v; /* at the height of the centre */
    float u_by_row, v_by_row;
    const uint32_t *texels;
    uint32_t width;
    float last[2]; /* the place of the last texel, in the steps of ts_weigh_texels */
} ts_fill_column;

TS_LANES_INLINE ts_fill_column ts_fill_column_of(trispawn_fill_kind fill, const ts_figure *figure,
                                                 ts_lanes dx) {
    const ts_lanes middle = ts_splat(fill == TRISPAWN_FILL_IMAGE ? 0.5f : 0);
    const uint32_t width = figure->texture_sides & 0xFFFF, height = figure->texture_sides >> 16;
    ts_fill_column column = {ts_lanes_fma(dx, ts_splat(figure->map[0][0]), middle),
                             ts_lanes_fma(dx, ts_splat(figure->map[1][0]), middle),
                             figure->map[0][1],
                             figure->map[1][1],
                             fill == TRISPAWN_FILL_IMAGE ? figure->texels : NULL,
                             width,
                             {((float)width - 1) * 128, ((float)height - 1) * 256}};
    return column;
}

/* Of a texel's channel in what ts_fill_at gives. */
#define TS_WHOLE_TEXEL (255.0f * 32768)

/* What the fill leaves of each channel, and in `transmittance` of the opacity, at the pixel whose
 * centre is `dy` from the figure's. A picture is premultiplied, and goes on past its edge. Each
 * texel has one after it and one below it in memory, if not in its own level. */
TS_LANES_INLINE ts_pixel ts_fill_at(trispawn_fill_kind fill, const ts_fill_column *column,
                                    ts_lanes dy) {
    ts_lanes u = ts_lanes_fma(dy, ts_splat(column->u_by_row), column->u);
    ts_lanes v = ts_lanes_fma(dy, ts_splat(column->v_by_row), column->v);
    if (fill == TRISPAWN_FILL_SOFT) {
        ts_lanes root = ts_positive_share(ts_lanes_fma(-u, u, ts_lanes_fma(-v, v, ts_splat(1))));
        ts_pixel shares = {root * root, root * root, root * root, root * root};
        return shares;
    }
    /* Rounding leaves each place in the low bits of a float. */
    ts_word_lanes x = (ts_word_lanes)ts_sign_of(
        ts_lanes_fma(ts_saturate(u), ts_splat(column->last[0]), ts_splat(0x1p23f)));
    ts_word_lanes y = (ts_word_lanes)ts_sign_of(
        ts_lanes_fma(ts_saturate(v), ts_splat(column->last[1]), ts_splat(0x1p23f)));
    const uint32_t zero = 0x4B000000, width = column->width;
    ts_int_lanes at = (ts_int_lanes)((y >> 8) * width + (x >> 7) -
                                     ((zero >> 8) * width + (zero >> 7))),
                 sums[4];
    ts_word_lanes texels[4];
    ts_gather_pairs(column->texels, at, texels);
    ts_gather_pairs(column->texels + width, at, texels + 2);
    ts_weigh_texels(texels, x & 127, y & 255, sums);
    ts_pixel shares = {ts_to_float(sums[0]), ts_to_float(sums[1]), ts_to_float(sums[2]),
                       ts_to_float(sums[3])};
    return shares;
}

/* What a figure takes of a pixel that it covers by `coverage`. `basis` is what showed through when
 * it began: the pixel's own share, or in a mesh that from before the layer. */
TS_LANES_INLINE ts_lanes ts_weight_of(const ts_pixel *pixel, ts_lanes basis, const ts_brush *brush,
                                      ts_lanes coverage) {
    ts_lanes weight = ts_lanes_min(basis * (brush->opacity * coverage), pixel->transmittance);
    return ts_pick(ts_sign_of(pixel->transmittance - TS_OPEN), ts_splat(0), weight);
}

/* An id map takes a picture where it is half opaque. */
TS_LANES_INLINE void ts_blend_fill(ts_pixel *pixel, const ts_brush *brush, trispawn_fill_kind fill,
                                   bool ids, const ts_fill_column *column, ts_lanes dy,
                                   ts_lanes weight) {
    if (fill == TRISPAWN_FILL_FLAT) {
        ts_blend_under(pixel, brush, weight);
        return;
    }
    const ts_pixel left = ts_fill_at(fill, column, dy);
    if (fill == TRISPAWN_FILL_SOFT || ids) {
        ts_blend_under(pixel, brush,
                       ids ? ts_if_at_least(left.transmittance, TS_WHOLE_TEXEL / 2, weight)
                           : weight * left.transmittance);
        return;
    }
    const float unit = 1 / TS_WHOLE_TEXEL;
    pixel->red = ts_lanes_fma(weight * left.red, ts_splat(brush->red * unit), pixel->red);
    pixel->green = ts_lanes_fma(weight * left.green, ts_splat(brush->green * unit), pixel->green);
    pixel->blue = ts_lanes_fma(weight * left.blue, ts_splat(brush->blue * unit), pixel->blue);
    pixel->transmittance = ts_lanes_fma(weight * left.transmittance, ts_splat(brush->hides * unit),
                                        pixel->transmittance);
}

TS_INLINE ts_brush ts_outline_brush(const ts_style *style, ts_brush brush) {
    brush.red = (float)(style->outline_color >> 16);
    brush.green = (float)(style->outline_color >> 8 & 255);
    brush.blue = (float)(style->outline_color & 255);
    return brush;
}

#endif
