/* The scenes of soft discs, which both back ends draw. */
#ifndef BENCH_SOFT_H
#define BENCH_SOFT_H

#include "drawing.h"

struct SoftScene {
    const char *name;
    uint64_t count;
    float radius[2], stretch[2], opacity[2];
    float spread[2]; /* deviations about the middle, or 0 for all of the frame */
};

constexpr SoftScene SOFT_SCENES[] = {
    {"glow", 1000000, {3, 6}, {1, 1}, {0.02f, 0.05f}, {0, 0}},
    {"galaxy", 1000000, {3, 6}, {1, 1}, {0.02f, 0.05f}, {120, 60}},
    {"streaks", 1000000, {3, 5}, {2, 10}, {0.01f, 0.03f}, {300, 200}},
    {"flames", 7000, {20, 50}, {1, 2}, {0.05f, 0.12f}, {80, 120}}};

/* We spawn as we draw; a peer gets the particles ready-made. */
struct SoftDrawing : Picture {
    static constexpr int WIDTH = 1920, HEIGHT = 1080;
    trispawn_spawn_desc scene;
    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    Buffer arrays;

    SoftDrawing(trispawn_context *context, const SoftScene &of, trispawn_blend blend,
                trispawn_memory where)
        : Picture(context, WIDTH, HEIGHT, where), scene(Scene{of.name,
                                                              of.count,
                                                              WIDTH,
                                                              HEIGHT,
                                                              {of.radius[0], of.radius[1]},
                                                              {of.opacity[0], of.opacity[1]}}
                                                            .desc()) {
        scene.shape_count = 1;
        scene.shapes[0] = {TRISPAWN_DISC, 0};
        scene.stretch = trispawn_uniform(of.stretch[0], of.stretch[1]);
        if (of.spread[0] > 0) {
            scene.x = {TRISPAWN_DISTRIBUTION_NORMAL, {WIDTH / 2.0f, of.spread[0]}};
            scene.y = {TRISPAWN_DISTRIBUTION_NORMAL, {HEIGHT / 2.0f, of.spread[1]}};
        }
        look.fill = TRISPAWN_FILL_SOFT;
        look.blend = blend;
        particles.count = scene.count;
        particles.memory = where;
        check(context, trispawn_alloc_for_scene(context, &scene, &particles, &arrays));
        check(context, trispawn_spawn(context, &scene, &particles));
    }

    void draw(trispawn_context *context) const {
        check(context, trispawn_render(context, &scene, &look, &frame));
    }
};

/* A disc as the peers take it: its weight is (1 - (xx dx^2 + 2 xy dx dy + yy dy^2))^2. */
struct Conic {
    float x, y, xx, xy, yy;
    float across, down; /* half its box */
    float opacity;

#ifdef __CUDACC__
    __host__ __device__
#endif
        static Conic
        of(const trispawn_particles &p, size_t i) {
        float b = p.radius[i], a = b * (p.stretch ? p.stretch[i] : 1), s, c;
        sincosf(p.angle[i] * 0.01745329f, &s, &c);
        float wide = a * a * c * c + b * b * s * s, tall = a * a * s * s + b * b * c * c,
              each = 1 / (a * a * b * b);
        return {p.x[i],      p.y[i],      tall * each, (b * b - a * a) * s * c * each,
                wide * each, sqrtf(wide), sqrtf(tall), p.opacity[i]};
    }
};

/* The first pixel whose centre lies past `edge`, where that is not negative. */
#ifdef __CUDACC__
__host__ __device__
#endif
    inline int
    pixel_after(float edge) {
    return int(edge + 0.5f); // NOLINT(bugprone-incorrect-roundings)
}

inline void require_alike(const std::vector<uint8_t> &ours, const std::vector<uint8_t> &theirs) {
    for (size_t i = 0; i < ours.size(); i++)
        require(std::abs(ours[i] - theirs[i]) <= 2, "the picture is unlike the peer's");
}

#endif
