/* Added light on one CPU thread, beside a plain loop that adds vectors of floats, row by row. */
#include "support/soft.h"

constexpr int WIDTH = SoftDrawing::WIDTH, HEIGHT = SoftDrawing::HEIGHT, LANES = 8,
              ROW = WIDTH + LANES;
using Floats = float __attribute__((vector_size(4 * LANES), aligned(4)));

static void add_disc(const Conic &disc, const uint8_t *color, float *planes) {
    const float ink[] = {color[0] * disc.opacity, color[1] * disc.opacity, color[2] * disc.opacity};
    const float slant = disc.xy / disc.xx, narrowing = 1 / (disc.down * disc.down),
                per_xx = 1 / disc.xx;
    int end = std::min(pixel_after(disc.y + disc.down), HEIGHT);
    for (int y = std::max(pixel_after(disc.y - disc.down), 0); y < end; y++) {
        float dy = (float)y + 0.5f - disc.y, room = 1 - dy * dy * narrowing,
              centre = disc.x - slant * dy;
        float half = std::sqrt(std::max(room * per_xx, 0.0f));
        int last = std::min(pixel_after(centre + half), WIDTH);
        for (int x = std::max(pixel_after(centre - half), 0); x < last; x += LANES) {
            Floats dx =
                Floats{0.5f, 1.5f, 2.5f, 3.5f, 4.5f, 5.5f, 6.5f, 7.5f} + ((float)x - centre);
            Floats root = room - disc.xx * dx * dx, weight = root > 0 ? root * root : 0;
            for (ptrdiff_t c = 0; c < 3; c++)
                *reinterpret_cast<Floats *>(planes + (c * HEIGHT + y) * ROW + x) += weight * ink[c];
        }
    }
}

/* Discs are first dealt out by squares of 64 px, so that their pixels are in the cache. */
static void plain_loop(const trispawn_particles &p, std::vector<float> &planes,
                       std::vector<uint8_t> &pixels) {
    std::vector<std::vector<uint32_t>> squares(1024);
    for (uint32_t i = 0; i < p.count; i++)
        squares[((int)p.y[i] >> 6 & 31) * 32 + ((int)p.x[i] >> 6 & 31)].push_back(i);
    std::fill(planes.begin(), planes.end(), 0);
    for (const auto &square : squares)
        for (size_t i : square)
            add_disc(Conic::of(p, i), p.color + 3 * i, planes.data());
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            for (size_t c = 0; c < 3; c++)
                pixels[(y * WIDTH + x) * 3 + c] =
                    (uint8_t)std::min(planes[(c * HEIGHT + y) * ROW + x] + 0.5f, 255.0f);
}

int main(int argc, char **argv) {
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU, 1);
    std::vector<float> planes(size_t{3} * HEIGHT * ROW);
    std::vector<uint8_t> theirs(size_t{3} * HEIGHT * WIDTH);
    for (SoftScene scene : SOFT_SCENES) {
        if (!chosen(argc, argv, scene.name))
            continue;
        scene.count = std::min<uint64_t>(scene.count, 200000);
        SoftDrawing drawing(cpu, scene, TRISPAWN_BLEND_ADD, TRISPAWN_MEMORY_HOST);
        double peer = host_ms([&] { plain_loop(drawing.particles, planes, theirs); });
        double ours = host_ms([&] { drawing.draw(cpu); });
        require_alike(drawing.bytes(cpu), theirs);
        report((std::string("1 thread: add, ") + scene.name).c_str(), ours, "a plain loop", peer,
               1);
    }
    trispawn_context_destroy(cpu);
}
