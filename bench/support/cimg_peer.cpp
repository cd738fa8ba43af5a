#include "cimg_peer.h"

#define cimg_display 0
#include <CImg.h>

const trispawn_rule CIMG_RULE = cimg_version >= 360 ? TRISPAWN_RULE_CIMG : TRISPAWN_RULE_CIMG_3_5;

using Image = cimg_library::CImg<unsigned char>;

static std::vector<uint8_t> interleaved(const Image &image) {
    std::vector<uint8_t> pixels(image.size());
    for (size_t i = 0; i < pixels.size(); i++)
        pixels[i] = image[i % 3 * (pixels.size() / 3) + i / 3];
    return pixels;
}

double cimg_ms(const Drawing &on_host, const std::vector<float> &corners,
               std::vector<uint8_t> &pixels) {
    const trispawn_particles &particles = on_host.particles;
    Image image(on_host.frame.width, on_host.frame.height, 1, 3);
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
    pixels = interleaved(image);
    return ms;
}

double cimg_demo_ms(const Drawing &on_host, const std::vector<float> &corners,
                    const trispawn_picture *waves, std::vector<uint8_t> &pixels) {
    static const unsigned char white[] = {255, 255, 255};
    const trispawn_particles &particles = on_host.particles;
    const int width = (int)on_host.frame.width, height = (int)on_host.frame.height;
    Image background(trispawn_picture_pixels(waves, nullptr, nullptr), 4, width, height), image;
    background.permute_axes("yzcx").channels(0, 2);
    double ms = host_ms([&] {
        image = background;
        for (size_t i = 0; i < particles.count; i++) {
            int c[6];
            std::copy_n(&corners[6 * i], 6, c);
            const float opacity = particles.opacity[i];
            if (i % 10)
                image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], particles.color + 3 * i,
                                    opacity);
            else
                image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], background, 0, 0, width - 1,
                                    0, 0, height - 1, opacity);
            image.draw_triangle(c[0], c[1], c[2], c[3], c[4], c[5], white, opacity, ~0U);
        }
    });
    pixels = interleaved(image);
    return ms;
}
