#include "cimg_peer.h"

#define cimg_display 0
#include <CImg.h>

const trispawn_rule CIMG_RULE = cimg_version >= 360 ? TRISPAWN_RULE_CIMG : TRISPAWN_RULE_CIMG_3_5;

double cimg_ms(const Drawing &on_host, const std::vector<float> &corners,
               std::vector<uint8_t> &pixels) {
    const trispawn_particles &particles = on_host.particles;
    cimg_library::CImg<unsigned char> image(on_host.frame.width, on_host.frame.height, 1, 3);
    double ms = host_ms(
        [&] {
            image.fill(0);
            for (size_t i = 0; i < particles.count; i++) {
                const float *c = &corners[6 * i];
                image.draw_triangle((int)c[0], (int)c[1], (int)c[2], (int)c[3], (int)c[4],
                                    (int)c[5], particles.color + 3 * i,
                                    std::min(particles.opacity[i], 1.0f));
            }
        },
        101);
    pixels.resize(image.size());
    for (size_t i = 0; i < pixels.size(); i++)
        pixels[i] = image[i % 3 * (pixels.size() / 3) + i / 3];
    return ms;
}
