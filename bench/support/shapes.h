/* The scenes of the benchmarks of shapes, which both back ends draw. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include "drawing.h"

struct Kind {
    const char *name;
    trispawn_shape shape;
};

constexpr Kind TRIANGLES{"triangles", {3, 0}};
constexpr Kind KINDS[] = {{"discs", {TRISPAWN_DISC, 0}}, {"squares", {4, 0}}, {"stars", {5, 0.5f}}};
constexpr Scene DEMO{"demo loop, 100,000", 100000, 1920, 1080, {10, 60}, {0.3f, 1.8f}};

/* A scene of one kind of shape, which is spawned as it is drawn. */
struct Shapes : Picture {
    trispawn_spawn_desc scene;
    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;

    Shapes(trispawn_context *context, const Scene &of, const Kind &kind, trispawn_memory where)
        : Picture(context, of.width, of.height, where), scene(of.desc()) {
        scene.shape_count = 1;
        scene.shapes[0] = kind.shape;
    }

    void draw(trispawn_context *context) const {
        check(context, trispawn_render(context, &scene, &look, &frame));
    }
};

/* The classic background, as a picture to fill with. Destroy it. */
inline trispawn_picture *waves(trispawn_context *cpu, uint32_t width, uint32_t height) {
    Shapes empty(cpu, {"", 0, width, height, {1, 1}, {1, 1}}, TRIANGLES, TRISPAWN_MEMORY_HOST);
    trispawn_picture *picture;
    empty.look.background = TRISPAWN_BACKGROUND_CLASSIC;
    empty.draw(cpu);
    check(cpu, trispawn_picture_create(cpu, &empty.frame, &picture));
    return picture;
}

#endif
