/* Shapes on one CPU thread, beside AGG and CImg. The peers are given ready-made corners. */
#include <agg2/agg_ellipse.h>
#include <agg2/agg_pixfmt_rgb.h>
#include <agg2/agg_rasterizer_scanline_aa.h>
#include <agg2/agg_renderer_scanline.h>
#include <agg2/agg_scanline_u.h>

#include "support/demo_loop.h"

using Path = std::vector<agg::point_d>;

/* A disc is cut into as many edges as AGG itself chooses. */
static std::vector<Path> paths_of(trispawn_context *context, const trispawn_particles &particles) {
    std::vector<trispawn_contour> contours(particles.count);
    std::vector<Path> paths;
    const trispawn_layer layer = {sizeof layer, nullptr, &particles, nullptr, nullptr};
    check(context, trispawn_contours(context, nullptr, &layer, 0, contours.data()));
    for (const trispawn_contour &edge : contours) {
        Path &path = paths.emplace_back();
        for (uint32_t k = 0; k < edge.corners; k++)
            path.emplace_back(edge.points[k][0], edge.points[k][1]);
        double radius = std::hypot(edge.along[0], edge.along[1]), x, y;
        agg::ellipse disc(edge.x, edge.y, radius, radius);
        while (!edge.corners && agg::is_vertex(disc.vertex(&x, &y)))
            path.emplace_back(x, y);
    }
    return paths;
}

static double agg_ms(trispawn_context *context, const Shapes &shapes,
                     std::vector<uint8_t> &pixels) {
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    Buffer arrays;
    particles.count = shapes.scene.count;
    check(context, trispawn_alloc_for_scene(context, &shapes.scene, &particles, &arrays));
    check(context, trispawn_spawn(context, &shapes.scene, &particles));
    const std::vector<Path> paths = paths_of(context, particles);
    unsigned width = shapes.frame.width, height = shapes.frame.height;
    agg::rendering_buffer rows(pixels.data(), width, height, 3 * (int)width);
    agg::pixfmt_rgb24 format(rows);
    agg::renderer_base<agg::pixfmt_rgb24> renderer(format);
    agg::rasterizer_scanline_aa<> rasterizer;
    agg::scanline_u8 scanline;
    return host_ms([&] {
        std::fill(pixels.begin(), pixels.end(), 0);
        for (size_t i = 0; i < paths.size(); i++) {
            const uint8_t *rgb = particles.color + 3 * i;
            unsigned alpha = (unsigned)std::lrint(255 * particles.opacity[i]);
            rasterizer.reset();
            rasterizer.move_to_d(paths[i][0].x, paths[i][0].y);
            for (size_t k = 1; k < paths[i].size(); k++)
                rasterizer.line_to_d(paths[i][k].x, paths[i][k].y);
            agg::render_scanlines_aa_solid(rasterizer, scanline, renderer,
                                           agg::rgba8(rgb[0], rgb[1], rgb[2], alpha));
        }
    });
}

static void beside_agg(trispawn_context *context, const Kind &kind) {
    Shapes shapes(context, HD, kind, TRISPAWN_MEMORY_HOST);
    shapes.draw(context);
    std::vector<uint8_t> ours = shapes.bytes(context), theirs(ours.size());
    double peer = agg_ms(context, shapes, theirs);
    require(mean_difference(ours, theirs) < 1.5, "the picture is unlike AGG's");
    report((std::string("1 thread: hd ") + kind.name).c_str(),
           host_ms([&] { shapes.draw(context); }, 101), "AGG", peer, 5);
}

int main(int argc, char **argv) {
    trispawn_context *one = open_context(TRISPAWN_DEVICE_CPU, 1);
    for (const Kind &kind : KINDS)
        if (chosen(argc, argv, kind.name))
            beside_agg(one, kind);
    if (chosen(argc, argv, "demo"))
        bench_demo_loop(
            "1 thread: ", one, TRISPAWN_MEMORY_HOST, [](auto work) { return host_ms(work); }, 10);
    trispawn_context_destroy(one);
}
