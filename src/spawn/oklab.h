/* Oklab (Ottosson, "A perceptual color space for image processing", 2020), for blending. Oklab is a
 * linear map of the cube roots of three cone responses, so blending those roots is the same. */
#ifndef TS_SPAWN_OKLAB_H
#define TS_SPAWN_OKLAB_H

#include <stdint.h>

#include "core/precise.h"

typedef struct ts_cones {
    double root[3];
} ts_cones;

/* The light of an sRGB level, 0..255. */
static inline double ts_light_of(double level) {
    return ts_srgb_light(level / 255);
}

static inline ts_cones ts_cones_of(const uint8_t rgb[3]) {
    static const double cones[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                       {0.2119034982, 0.6806995451, 0.1073969566},
                                       {0.0883024619, 0.2817188376, 0.6299787005}};
    double r = ts_light_of(rgb[0]), g = ts_light_of(rgb[1]), b = ts_light_of(rgb[2]);
    ts_cones result;
    for (int i = 0; i < 3; i++)
        result.root[i] = ts_pow(cones[i][0] * r + cones[i][1] * g + cones[i][2] * b, 1.0 / 3);
    return result;
}

/* The light of red, green and blue at `share` of the way from a to b. It can leave 0..1. */
static inline void ts_blend_cones(const ts_cones *a, const ts_cones *b, double share,
                                  double light[3]) {
    static const double channels[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                          {-1.2684380046, 2.6097574011, -0.3413193965},
                                          {-0.0041960863, -0.7034186147, 1.7076147010}};
    double cone[3];
    for (int i = 0; i < 3; i++) {
        double root = a->root[i] + share * (b->root[i] - a->root[i]);
        cone[i] = root * root * root;
    }
    for (int c = 0; c < 3; c++)
        light[c] = channels[c][0] * cone[0] + channels[c][1] * cone[1] + channels[c][2] * cone[2];
}

#endif
