/* A figure's paint at a pixel: its fill, its outline, and its blend with what lies above. */
#ifndef TRISPAWN_DRAW_FILL_H
#define TRISPAWN_DRAW_FILL_H

#include "core/context.h"
#include "draw/blend.h"
#include "draw/figure.h"

/* Sets the texture of a layer's style. The context keeps the last one of each layer. */
TS_BEGIN_C
trispawn_status ts_find_texture(trispawn_context *context, trispawn_memory backend, uint32_t layer,
                                const trispawn_picture *picture, ts_style *style);
TS_END_C

TS_INLINE ts_ink ts_figure_ink(const ts_shape *shape) {
    ts_shape plain = *shape;
    plain.ink &= ~TS_INK_FILLED;
    return ts_ink_of(&plain);
}

/* Two channels at a time, 16 bits apart, with a weight of 0..256. */
TS_LANES_INLINE ts_word_lanes ts_mix_pairs(ts_word_lanes a, ts_word_lanes b, ts_word_lanes weight) {
    return (a * 256 + (b - a) * weight + 0x800080) >> 8 & 0xFF00FF;
}

/* The premultiplied picture at (u, v) texels from its middle, in levels. Past its edge, the edge
 * goes on. Each texel has one after it and one below it in memory, if not in its own level. */
TS_LANES_INLINE ts_pixel ts_sample(const uint32_t *texels, uint32_t sides, ts_lanes u, ts_lanes v) {
    const int32_t width = (int32_t)(sides & 0xFFFF);
    const float last_x = (float)(width - 1), last_y = (float)((sides >> 16) - 1);
    ts_int_lanes x =
        ts_round(ts_lanes_min(ts_lanes_max(u + last_x / 2, ts_splat(0)), ts_splat(last_x)) * 256);
    ts_int_lanes y =
        ts_round(ts_lanes_min(ts_lanes_max(v + last_y / 2, ts_splat(0)), ts_splat(last_y)) * 256);
    ts_int_lanes at = (y >> 8) * width + (x >> 8);
    ts_word_lanes across = (ts_word_lanes)(x & 255), down = (ts_word_lanes)(y & 255), pairs[2];
    ts_word_lanes a = ts_gather(texels, at), b = ts_gather(texels + 1, at);
    ts_word_lanes c = ts_gather(texels + width, at), d = ts_gather(texels + width + 1, at);
    TS_UNROLL
    for (int i = 0; i < 2; i++)
        pairs[i] =
            ts_mix_pairs(ts_mix_pairs(a >> 8 * i & 0xFF00FF, b >> 8 * i & 0xFF00FF, across),
                         ts_mix_pairs(c >> 8 * i & 0xFF00FF, d >> 8 * i & 0xFF00FF, across), down);
    return ts_unpack((ts_int_lanes)(pairs[0] | pairs[1] << 8));
}

/* What the fill leaves of each channel of the ink, and in `through` of its opacity, for the pixel
 * whose centre is (dx, dy) from the figure's. An id map takes a picture where it is half opaque. */
TS_LANES_INLINE ts_pixel ts_fill_at(trispawn_fill_kind fill, const ts_style *style,
                                    const ts_figure *figure, ts_lanes dx, float dy) {
    ts_lanes u = ts_lanes_fma(dx, ts_splat(figure->map[0][0]), ts_splat(dy * figure->map[0][1]));
    ts_lanes v = ts_lanes_fma(dx, ts_splat(figure->map[1][0]), ts_splat(dy * figure->map[1][1]));
    ts_lanes share = ts_splat(1);
    if (fill == TRISPAWN_FILL_SOFT) {
        share = ts_saturate(ts_lanes_fma(-u, u, ts_lanes_fma(-v, v, share)));
        share *= share;
    } else if (fill == TRISPAWN_FILL_IMAGE) {
        const float unit = 1.0f / 255;
        ts_pixel texel =
            ts_sample(style->texture.texels + figure->first_texel, figure->texture_sides, u, v);
        ts_pixel shares = {texel.red * unit, texel.green * unit, texel.blue * unit,
                           texel.through * unit};
        if (style->rule != TRISPAWN_RULE_IDS)
            return shares;
        share = ts_pick(ts_sign_of(texel.through - 127.5f), ts_splat(0), share);
    }
    ts_pixel shares = {share, share, share, share};
    return shares;
}

/* What a figure takes of a pixel that it covers by `coverage`. `basis` is what showed through when
 * it began: the pixel's own share, or in a mesh that from before the layer. */
TS_LANES_INLINE ts_lanes ts_weight_of(const ts_pixel *pixel, ts_lanes basis, const ts_ink *ink,
                                      ts_lanes coverage) {
    ts_lanes weight = ts_lanes_min(basis * (ink->opacity * coverage), pixel->through);
    return ts_pick(ts_sign_of(pixel->through - TS_OPEN), ts_splat(0), weight);
}

TS_LANES_INLINE void ts_blend_fill(ts_pixel *pixel, const ts_ink *ink, const ts_pixel *fill,
                                   ts_lanes weight) {
    pixel->red = ts_lanes_fma(weight * fill->red, ts_splat(ink->red), pixel->red);
    pixel->green = ts_lanes_fma(weight * fill->green, ts_splat(ink->green), pixel->green);
    pixel->blue = ts_lanes_fma(weight * fill->blue, ts_splat(ink->blue), pixel->blue);
    pixel->through = ts_lanes_fma(weight * fill->through, ts_splat(ink->hides), pixel->through);
}

TS_INLINE ts_ink ts_outline_ink(const ts_style *style, ts_ink ink) {
    ink.red = (float)(style->outline_color >> 16);
    ink.green = (float)(style->outline_color >> 8 & 255);
    ink.blue = (float)(style->outline_color & 255);
    return ink;
}

#endif
