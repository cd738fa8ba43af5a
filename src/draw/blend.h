/* Blending, front to back. A pixel gathers premultiplied colour in levels of 0..255, and keeps the
 * share of the background that still shows through. Packed pixels have red in the low byte. */
#ifndef TS_DRAW_BLEND_H
#define TS_DRAW_BLEND_H

#include "core/lanes.h"
#include "draw/shape.h"

/* A pixel takes layers while at least this much shows through. */
#define TS_OPEN 0x1p-10f

/* Under the cimg rules it holds the four channels as they stand instead. */
typedef struct ts_pixel {
    ts_lanes red, green, blue, through;
} ts_pixel;

typedef struct ts_ink {
    float red, green, blue, opacity;
    float hides; /* -1, or 0 for clear ink */
} ts_ink;

TS_INLINE ts_ink ts_ink_of(const ts_shape *shape) {
    ts_ink ink = {ts_ink_channel(shape->ink, 0), ts_ink_channel(shape->ink, 1),
                  ts_ink_channel(shape->ink, 2), shape->opacity,
                  shape->ink & TS_INK_CLEAR ? 0.0f : -1.0f};
    return ink;
}

/* `weight` is through * (opacity * coverage) for an open pixel, and 0 changes nothing. */
TS_LANES_INLINE void ts_blend_under(ts_pixel *pixel, const ts_ink *ink, ts_lanes weight) {
    pixel->red = ts_lanes_fma(weight, ts_splat(ink->red), pixel->red);
    pixel->green = ts_lanes_fma(weight, ts_splat(ink->green), pixel->green);
    pixel->blue = ts_lanes_fma(weight, ts_splat(ink->blue), pixel->blue);
    pixel->through = ts_lanes_fma(weight, ts_splat(ink->hides), pixel->through);
}

/* CImg's blend, back to front, of four channels. An `opacity` of 0 changes nothing. */
TS_LANES_INLINE void ts_blend_cimg(ts_pixel *pixel, const ts_pixel *color, ts_lanes opacity) {
    ts_lanes rest = 1 - opacity;
    pixel->red = ts_lanes_trunc(color->red * opacity + pixel->red * rest);
    pixel->green = ts_lanes_trunc(color->green * opacity + pixel->green * rest);
    pixel->blue = ts_lanes_trunc(color->blue * opacity + pixel->blue * rest);
    pixel->through = ts_lanes_trunc(color->through * opacity + pixel->through * rest);
}

TS_LANES_INLINE ts_pixel ts_cimg_color(const ts_ink *ink) {
    ts_pixel color = {ts_splat(ink->red), ts_splat(ink->green), ts_splat(ink->blue), ts_splat(255)};
    return color;
}

TS_LANES_INLINE ts_pixel ts_unpack(ts_int_lanes packed) {
    ts_pixel pixel = {ts_to_float(packed & 255), ts_to_float(packed >> 8 & 255),
                      ts_to_float(packed >> 16 & 255), ts_to_float(packed >> 24 & 255)};
    return pixel;
}

TS_LANES_INLINE ts_int_lanes ts_pack_cimg(const ts_pixel *pixel) {
    return ts_pack(pixel->red, pixel->green, pixel->blue, ts_round(pixel->through));
}

/* Lays the pixel over a background whose alpha does not matter, and keeps that alpha. */
TS_LANES_INLINE ts_int_lanes ts_over_solid(const ts_pixel *pixel, const ts_pixel *under) {
    return ts_pack(ts_lanes_fma(pixel->through, under->red, pixel->red),
                   ts_lanes_fma(pixel->through, under->green, pixel->green),
                   ts_lanes_fma(pixel->through, under->blue, pixel->blue),
                   ts_round(under->through));
}

/* Lays the pixel over a background with straight alpha. Where that is 255 it equals the above. */
TS_LANES_INLINE ts_int_lanes ts_over_translucent(const ts_pixel *pixel, const ts_pixel *under) {
    ts_lanes share = pixel->through * (under->through * (1.0f / 255));
    ts_lanes alpha = 1 - (pixel->through - share);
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
TS_LANES_INLINE ts_int_lanes ts_glow_over_translucent(const ts_pixel *pixel,
                                                      const ts_pixel *under) {
    ts_lanes share = pixel->through * (under->through * (1.0f / 255));
    ts_pixel sum = {ts_lanes_fma(share, under->red, pixel->red),
                    ts_lanes_fma(share, under->green, pixel->green),
                    ts_lanes_fma(share, under->blue, pixel->blue),
                    255 * (1 - (pixel->through - share))};
    ts_clip_light(&sum);
    ts_int_lanes level = ts_round(
        ts_lanes_max(ts_lanes_max(sum.red, sum.green), ts_lanes_max(sum.blue, sum.through)));
    ts_lanes straighten = 255 / ts_lanes_max(ts_to_float(level), ts_splat(1));
    return ts_nonzero(level) &
           ts_pack(sum.red * straighten, sum.green * straighten, sum.blue * straighten, level);
}

/* `glows` says that light may have been added. */
TS_LANES_INLINE ts_int_lanes ts_over(const ts_pixel *pixel, const ts_pixel *under, bool translucent,
                                     bool glows) {
    return !translucent ? ts_over_solid(pixel, under)
           : glows      ? ts_glow_over_translucent(pixel, under)
                        : ts_over_translucent(pixel, under);
}

#endif
