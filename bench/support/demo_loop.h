/* The whole loop of CImg's "Filled Triangles", beside CImg. `ms` times a piece of work. */
#ifndef BENCH_DEMO_LOOP_H
#define BENCH_DEMO_LOOP_H

#include "cimg_peer.h"
#include "shapes.h"

template <class Timer>
void bench_demo_loop(const std::string &who, trispawn_context *context, trispawn_memory where,
                     Timer ms, double target) {
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU, 1);
    trispawn_picture *texture = waves(cpu, DEMO.width, DEMO.height);
    {
        Drawing ours(context, DEMO, where), twin(cpu, DEMO, TRISPAWN_MEMORY_HOST);
        std::vector<uint8_t> theirs;
        double peer = cimg_demo_ms(twin, corners_of(cpu, twin), texture, theirs);
        trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
        look.rule = CIMG_RULE;
        look.background = TRISPAWN_BACKGROUND_CLASSIC;
        look.outline_width = 1;
        look.fill = TRISPAWN_FILL_IMAGE;
        look.fill_every = 10;
        look.fill_picture = texture;
        auto draw = [&] {
            check(context, trispawn_draw_particles(context, &look, &ours.particles, &ours.frame));
        };
        draw();
        require(ours.bytes(context) == theirs, "the demo's loop differs from CImg's");
        report((who + DEMO.name).c_str(), ms(draw), "CImg", peer, target);
    }
    trispawn_picture_destroy(texture);
    trispawn_context_destroy(cpu);
}

#endif
