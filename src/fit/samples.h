/* What each sample of a window adds to the error, as a function of the visited shape's colour and
 * opacity, and the best of those in closed form.
 *
 * A pixel has four channels: premultiplied red, green and blue, and transmittance. Let D be the
 * picture less the drawing without the shape, E the shape's present colour less what lies below it,
 * and w the transmittance of what lies above. With opacity a, a colour that is changed by d and
 * coverage k, the error is |D - k w a (E + d)|^2. Its sum over any samples follows from nine sums,
 * which are of integers so that their order does not matter. */
#ifndef TS_FIT_SAMPLES_H
#define TS_FIT_SAMPLES_H

#include "fit/cover.h"

/* w D and w^2 E for each colour, w^2, w D.E and w^2 |E|^2; all times the sample's weight. */
enum { TS_SUM_D = 0, TS_SUM_E = 3, TS_SUM_W = 6, TS_SUM_DE, TS_SUM_EE, TS_SUMS };

/* With the opacity fixed, five are enough: what is left of each colour's error, w^2, and the change
 * in the error at the present colour. */
enum { TS_TERM_LEFT = 0, TS_TERM_W = 3, TS_TERM_CHANGE, TS_TERMS };

/* A sample's terms are within 5 of zero, so those of a window's 2^10 fit a word. */
#define TS_FIT_ONE 0x1p18f
#define TS_ALPHA_WEIGHT 2.0f
#define TS_LEAST_OPACITY 0.1f

TS_LANES_INLINE void ts_fit_paint(ts_lanes pixel[4], const float color[3], ts_lanes share) {
    TS_UNROLL
    for (int c = 0; c < 3; c++)
        pixel[c] += share * (color[c] - pixel[c]);
    pixel[3] -= share * pixel[3];
}

TS_LANES_INLINE void ts_fit_ground_pixel(uint32_t ground, float pixel[4]) {
    TS_UNROLL
    for (int c = 0; c < 3; c++)
        pixel[c] = (float)(ground >> (16 - 8 * c) & 255) * (1.0f / 255);
    pixel[3] = ground == TRISPAWN_FIT_TRANSPARENT ? 1 : 0;
}

/* Where samples lie among the texels: the top left of the four round each, and how far past it. */
typedef struct ts_fit_taps {
    ts_int_lanes place;
    ts_word_lanes across, down; /* in 128ths and 256ths; 0 where the next is not the picture's */
    ts_lanes weight;            /* 0 outside the picture */
} ts_fit_taps;

TS_LANES_INLINE ts_fit_taps ts_fit_taps_at(const ts_fit_plan *plan, const ts_fit_visit *visit,
                                           ts_lanes x, ts_lanes y) {
    const ts_fit_window *window = &visit->window;
    const ts_fit_level *level = &visit->level;
    const ts_lanes across = window->column[0] * x + (window->row[0] * y + window->origin[0]);
    const ts_lanes down = window->column[1] * x + (window->row[1] * y + window->origin[1]);
    const ts_lanes inside = ts_lanes_min(ts_lanes_min(across, plan->width - across),
                                         ts_lanes_min(down, plan->height - down));
    const ts_int_lanes column = ts_to_int(ts_lanes_clamp(across * (128 * visit->to_texels[0]) - 64,
                                                         0, 128 * (float)(level->width - 1)));
    const ts_int_lanes row = ts_to_int(ts_lanes_clamp(down * (256 * visit->to_texels[1]) - 128, 0,
                                                      256 * (float)(level->height - 1)));
    const ts_fit_taps taps = {(row >> 8) * (int32_t)level->width + (column >> 7),
                              (ts_word_lanes)column & 127, (ts_word_lanes)row & 255,
                              ts_if_at_least(inside + 0.0f, 0, ts_splat(TS_FIT_ONE))};
    return taps;
}

/* The picture over its ground, from the four texels round each sample. */
TS_LANES_INLINE void ts_fit_wanted(const ts_fit_taps *taps, const ts_word_lanes texels[4],
                                   const float ground[4], ts_lanes wanted[4]) {
    ts_int_lanes sums[4];
    ts_weigh_texels(texels, taps->across, taps->down, sums);
    const ts_lanes clear = ts_to_float((255 << 15) - sums[3]) * (0x1p-15f / 255);
    TS_UNROLL
    for (int c = 0; c < 3; c++)
        wanted[c] = ts_to_float(sums[c]) * (0x1p-15f / 255) + clear * ground[c];
    wanted[3] = clear * ground[3];
}

TS_LANES_INLINE ts_lanes ts_fit_weight(const ts_fit_picture *picture, const ts_fit_visit *visit,
                                       const ts_fit_taps *taps) {
    if (!picture->weights)
        return taps->weight;
    const ts_int_lanes nearest =
        taps->place + (ts_int_lanes)((taps->across >> 6) + (taps->down >> 7) * visit->level.width);
    return taps->weight *
           ts_fit_channel(ts_gather(picture->weights + visit->level.first, nearest), 0);
}

TS_LANES_INLINE void ts_fit_sample_sums(const ts_lanes wanted[4], ts_lanes weight,
                                        const ts_lanes below[4], const ts_lanes above[4],
                                        const float color[3], ts_lanes sums[TS_SUMS]) {
    /* Where the picture is transparent only alpha counts, or shapes that spill would turn black. */
    const ts_lanes shows = 1 - wanted[3], once = weight * above[3], twice = once * above[3];
    const ts_lanes shows_once = shows * once, shows_twice = shows * twice;
    const ts_lanes alpha = TS_ALPHA_WEIGHT * below[3];
    ts_lanes de = ts_splat(0), ee = ts_splat(0);
    TS_UNROLL
    for (int c = 0; c < 3; c++) {
        ts_lanes d = wanted[c] - (above[c] + above[3] * below[c]), e = color[c] - below[c];
        sums[TS_SUM_D + c] = shows_once * d;
        sums[TS_SUM_E + c] = shows_twice * e;
        de = c ? de + d * e : d * e;
        ee = c ? ee + e * e : e * e;
    }
    sums[TS_SUM_W] = shows_twice;
    sums[TS_SUM_DE] = shows_once * de + once * alpha * (above[3] * below[3] - wanted[3]);
    sums[TS_SUM_EE] = shows_twice * ee + twice * alpha * below[3];
}

TS_LANES_INLINE void ts_fit_sample_terms(const ts_lanes sums[TS_SUMS], float opacity,
                                         ts_int_lanes terms[TS_TERMS]) {
    TS_UNROLL
    for (int c = 0; c < 3; c++)
        terms[TS_TERM_LEFT + c] =
            ts_lanes_nearest(sums[TS_SUM_D + c] - opacity * sums[TS_SUM_E + c]);
    terms[TS_TERM_W] = ts_lanes_nearest(sums[TS_SUM_W]);
    terms[TS_TERM_CHANGE] =
        ts_lanes_nearest(opacity * opacity * sums[TS_SUM_EE] - 2 * opacity * sums[TS_SUM_DE]);
}

/* The change in the error from a shape with these terms, at its best colour. */
TS_LANES_INLINE ts_lanes ts_fit_score(const ts_int_lanes terms[TS_TERMS], const float color[3],
                                      float opacity) {
    const ts_lanes w = ts_to_float(terms[TS_TERM_W]) + 64, inverse = 1 / w;
    ts_lanes score = ts_to_float(terms[TS_TERM_CHANGE]);
    TS_UNROLL
    for (int c = 0; c < 3; c++) {
        ts_lanes left = ts_to_float(terms[TS_TERM_LEFT + c]);
        ts_lanes d = ts_lanes_clamp(left * inverse, -opacity * color[c], opacity * (1 - color[c]));
        score += d * (d * w - 2 * left);
    }
    return score * (1 / TS_FIT_ONE);
}

TS_LANES_INLINE void ts_fit_add_covered(const ts_lanes sums[TS_SUMS], ts_lanes coverage,
                                        ts_int_lanes totals[TS_SUMS]) {
    const ts_lanes squared = coverage * coverage;
    TS_UNROLL
    for (int k = 0; k < TS_SUM_W; k++)
        totals[k] += ts_lanes_nearest(sums[k] * (k < TS_SUM_E ? coverage : squared));
    totals[TS_SUM_W] += ts_lanes_nearest(sums[TS_SUM_W] * squared);
    totals[TS_SUM_DE] += ts_lanes_nearest(sums[TS_SUM_DE] * coverage);
    totals[TS_SUM_EE] += ts_lanes_nearest(sums[TS_SUM_EE] * squared);
}

TS_INLINE void ts_fit_color_of(uint32_t look, float color[3]) {
    TS_UNROLL
    for (int c = 0; c < 3; c++)
        color[c] = (float)(look >> 8 * c & 255) * (1.0f / 255);
}

/* The opacity that minimises a * (a * square - 2 * linear). Over a flat colour any would do, so it
 * is pulled a little towards the one that the shape has. */
TS_INLINE float ts_fit_best_opacity(float linear, float square, float weight, float opacity) {
    const float pull = 1e-4f * weight;
    return trispawn_clamp((linear + pull * opacity) / (TS_MAX(square, 0.0f) + pull),
                          TS_LEAST_OPACITY, 1);
}

/* Gives the shape its best colour for its opacity. At opacity a, that changes the error by
 * a * (a * *square - 2 * *linear). */
TS_INLINE void ts_fit_best_color(const float sums[TS_SUMS], const float color[3],
                                 ts_fit_shape *shape, float *linear, float *square) {
    const float per_opacity = 1 / shape->opacity, per_w = 1 / sums[TS_SUM_W];
    *linear = sums[TS_SUM_DE];
    *square = sums[TS_SUM_EE];
    shape->look &= 0xFF000000;
    TS_UNROLL
    for (int c = 0; c < 3; c++) {
        float best = color[c] + (sums[TS_SUM_D + c] * per_opacity - sums[TS_SUM_E + c]) * per_w;
        /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
        int32_t level = (int32_t)(trispawn_clamp(best, 0, 1) * 255 + 0.5f);
        float d = (float)level * (1.0f / 255) - color[c];
        shape->look |= (uint32_t)level << 8 * c;
        *linear += d * sums[TS_SUM_D + c];
        *square += d * (d * sums[TS_SUM_W] + 2 * sums[TS_SUM_E + c]);
    }
}

/* Ends a visit whose shape covers `totals`. A shape that is of no use is removed. */
TS_INLINE ts_fit_result ts_fit_end_visit(const ts_fit_plan *plan, const ts_fit_visit *visit,
                                         ts_fit_shape shape, const int32_t totals[TS_SUMS]) {
    float sums[TS_SUMS], color[3], linear, square;
    TS_UNROLL
    for (int k = 0; k < TS_SUMS; k++)
        sums[k] = (float)totals[k];
    sums[TS_SUM_W] += 1;
    ts_fit_color_of(shape.look, color);
    if (plan->opacity == 0) {
        const float before = shape.opacity, per_w = 1 / sums[TS_SUM_W];
        linear = sums[TS_SUM_DE], square = sums[TS_SUM_EE];
        TS_UNROLL
        for (int c = 0; c < 3; c++) {
            linear -= sums[TS_SUM_D + c] * sums[TS_SUM_E + c] * per_w;
            square -= sums[TS_SUM_E + c] * sums[TS_SUM_E + c] * per_w;
        }
        shape.opacity = ts_fit_best_opacity(linear, square, sums[TS_SUM_W], before);
        ts_fit_best_color(sums, color, &shape, &linear, &square); /* which may be clipped */
        const float best = ts_fit_best_opacity(linear, square, sums[TS_SUM_W], shape.opacity);
        shape.opacity = before + visit->rate * (best - before);
        if (visit->grain > 1)
            shape.opacity = ts_fit_short_opacity(shape.opacity);
    }
    ts_fit_best_color(sums, color, &shape, &linear, &square);
    const float gain = shape.opacity * (2 * linear - shape.opacity * square) * (1 / TS_FIT_ONE);
    ts_fit_result result = {shape, gain * visit->window.cell, visit->slot};
    /* It must mend a level or so, and more than rounding could account for. */
    if (gain < 0x1p-16f * (sums[TS_SUM_W] * (1 / TS_FIT_ONE)) +
                   0x1p-18f * TS_FIT_COLUMNS * (float)visit->window.rows) {
        result.shape.look = 0;
        result.gain = 0;
    }
    return result;
}

#endif
