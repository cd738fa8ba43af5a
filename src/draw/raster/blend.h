/* Blending, front to back. A pixel gathers premultiplied colour in levels of 0..255, and keeps the
 * share of the background that still shows through. Packed pixels have red in the low byte. */
#ifndef TS_DRAW_RASTER_BLEND_H
#define TS_DRAW_RASTER_BLEND_H

#include "core/lanes.h"
#include "draw/geometry/shape.h"

/* A pixel takes layers while at least this much shows through. */
#define TS_OPEN 0x1p-10f

/* Under the cimg rules it holds the four channels as they stand instead. */
typedef struct ts_pixel {
    ts_lanes red, green, blue, transmittance;
} ts_pixel;

typedef struct ts_brush {
    float red, green, blue, opacity;
    float hides; /* -1, or 0 for clear brush */
} ts_brush;

TS_INLINE ts_brush ts_brush_of(const ts_shape *shape) {
    ts_brush brush = {ts_color_channel(shape->color, 0), ts_color_channel(shape->color, 1),
                      ts_color_channel(shape->color, 2), shape->opacity,
                      shape->color & TS_ADDITIVE ? 0.0f : -1.0f};
    return brush;
}

/* `weight` is through * (opacity * coverage) for an open pixel, and 0 changes nothing. */
TS_LANES_INLINE void ts_blend_under(ts_pixel *pixel, const ts_brush *brush, ts_lanes weight) {
    pixel->red = ts_lanes_fma(weight, ts_splat(brush->red), pixel->red);
    pixel->green = ts_lanes_fma(weight, ts_splat(brush->green), pixel->green);
    pixel->blue = ts_lanes_fma(weight, ts_splat(brush->blue), pixel->blue);
    pixel->transmittance = ts_lanes_fma(weight, ts_splat(brush->hides), pixel->transmittance);
}

/* CImg's blend, back to front, of four channels. An `opacity` of 0 changes nothing. */
TS_LANES_INLINE void ts_blend_cimg(ts_pixel *pixel, const ts_pixel *color, ts_lanes opacity) {
    ts_lanes rest = 1 - opacity;
    pixel->red = ts_lanes_trunc(color->red * opacity + pixel->red * rest);
    pixel->green = ts_lanes_trunc(color->green * opacity + pixel->green * rest);
    pixel->blue = ts_lanes_trunc(color->blue * opacity + pixel->blue * rest);
    pixel->transmittance =
        ts_lanes_trunc(color->transmittance * opacity + pixel->transmittance * rest);
}

TS_LANES_INLINE ts_pixel ts_cimg_color(const ts_brush *brush) {
    ts_pixel color = {ts_splat(brush->red), ts_splat(brush->green), ts_splat(brush->blue),
                      ts_splat(255)};
    return color;
}

TS_LANES_INLINE ts_pixel ts_unpack(ts_int_lanes packed) {
    ts_pixel pixel = {ts_to_float(packed & 255), ts_to_float(packed >> 8 & 255),
                      ts_to_float(packed >> 16 & 255), ts_to_float(packed >> 24 & 255)};
    return pixel;
}

TS_LANES_INLINE ts_int_lanes ts_pack_cimg(const ts_pixel *pixel) {
    return ts_pack(pixel->red, pixel->green, pixel->blue, ts_round(pixel->transmittance));
}

/* Lays the pixel over a background whose alpha does not matter, and keeps that alpha. */
TS_LANES_INLINE ts_int_lanes ts_over_solid(const ts_pixel *pixel, const ts_pixel *under) {
    return ts_pack(ts_lanes_fma(pixel->transmittance, under->red, pixel->red),
                   ts_lanes_fma(pixel->transmittance, under->green, pixel->green),
                   ts_lanes_fma(pixel->transmittance, under->blue, pixel->blue),
                   ts_round(under->transmittance));
}

/* Lays the pixel over a background with straight alpha. Where that is 255 it equals the above. */
TS_LANES_INLINE ts_int_lanes ts_over_translucent(const ts_pixel *pixel, const ts_pixel *under) {
    ts_lanes share = pixel->transmittance * (under->transmittance * (1.0f / 255));
    ts_lanes alpha = 1 - (pixel->transmittance - share);
    ts_lanes straighten = 1 / ts_lanes_max(alpha, ts_splat(TS_OPEN));
    ts_int_lanes level = ts_round(alpha * 255);
    return ts_nonzero(level) & ts_pack(ts_lanes_fma(share, under->red, pixel->red) * straighten,
                                       ts_lanes_fma(share, under->green, pixel->green) * straighten,
                                       ts_lanes_fma(share, under->blue, pixel->blue) * straighten,
                                       level);
}

TS_LANES_INLINE void ts_clip_light(ts_pixel *pixel) {
    pixel->red = ts_lanes_min(pixel->red, ts_splat(255));
    pixel->green = ts_lanes_min(pixel->green, ts_splat(255));
    pixel->blue = ts_lanes_min(pixel->blue, ts_splat(255));
}

/* The same where light was added. Straight alpha cannot hold light that hides nothing, so alpha
 * rises until it can. */
TS_LANES_INLINE ts_int_lanes ts_added_over_translucent(const ts_pixel *pixel,
                                                       const ts_pixel *under) {
    ts_lanes share = pixel->transmittance * (under->transmittance * (1.0f / 255));
    ts_pixel sum = {ts_lanes_fma(share, under->red, pixel->red),
                    ts_lanes_fma(share, under->green, pixel->green),
                    ts_lanes_fma(share, under->blue, pixel->blue),
                    255 * (1 - (pixel->transmittance - share))};
    ts_clip_light(&sum);
    ts_int_lanes level = ts_round(
        ts_lanes_max(ts_lanes_max(sum.red, sum.green), ts_lanes_max(sum.blue, sum.transmittance)));
    ts_lanes straighten = 255 / ts_lanes_max(ts_to_float(level), ts_splat(1));
    return ts_nonzero(level) &
           ts_pack(sum.red * straighten, sum.green * straighten, sum.blue * straighten, level);
}

/* `additive` says that light may have been added. */
TS_LANES_INLINE ts_int_lanes ts_over(const ts_pixel *pixel, const ts_pixel *under, bool translucent,
                                     bool additive) {
    return !translucent ? ts_over_solid(pixel, under)
           : additive   ? ts_added_over_translucent(pixel, under)
                        : ts_over_translucent(pixel, under);
}

#endif
