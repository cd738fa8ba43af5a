/* Draws triangles the way a CImg program does. */
#ifndef BENCH_CIMG_PEER_H
#define BENCH_CIMG_PEER_H

#include "drawing.h"

/* The rule whose pixels equal those of the CImg in use. */
extern const trispawn_rule CIMG_RULE;

/* Times a loop over draw_triangle on a black image, and gives its pixels interleaved. */
double cimg_ms(const Drawing &on_host, const std::vector<float> &corners,
               std::vector<uint8_t> &pixels);

/* The same for the loop of "Filled Triangles". `waves` is both background and texture. */
double cimg_demo_ms(const Drawing &on_host, const std::vector<float> &corners,
                    const trispawn_picture *waves, std::vector<uint8_t> &pixels);

inline std::vector<float> corners_of(trispawn_context *context, const Drawing &on_host) {
    std::vector<float> corners(6 * on_host.particles.count);
    check(context, trispawn_corners(context, nullptr, &on_host.particles, corners.data()));
    return corners;
}

#endif
