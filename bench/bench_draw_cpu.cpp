/* Drawing on the CPU, beside CImg, AGG and Cairo. The peers are given ready-made corners. */
#include <agg2/agg_pixfmt_rgb.h>
#include <agg2/agg_rasterizer_scanline_aa.h>
#include <agg2/agg_renderer_scanline.h>
#include <agg2/agg_scanline_u.h>
#include <cairo/cairo.h>
#include <fstream>
#include <malloc.h>
#include <unistd.h>

#include "support/cimg_peer.h"

static double agg_ms(const Drawing &drawing, const std::vector<float> &corners,
                     std::vector<uint8_t> &pixels) {
    unsigned width = drawing.frame.width, height = drawing.frame.height;
    agg::rendering_buffer rows(pixels.data(), width, height, 3 * (int)width);
    agg::pixfmt_rgb24 format(rows);
    agg::renderer_base<agg::pixfmt_rgb24> renderer(format);
    agg::rasterizer_scanline_aa<> rasterizer;
    agg::scanline_u8 scanline;
    return host_ms([&] {
        std::fill(pixels.begin(), pixels.end(), 0);
        for (size_t i = 0; i < drawing.particles.count; i++) {
            const float *c = &corners[6 * i];
            const uint8_t *rgb = drawing.particles.color + 3 * i;
            unsigned alpha =
                (unsigned)std::lrint(255 * std::min(drawing.particles.opacity[i], 1.0f));
            rasterizer.reset();
            rasterizer.move_to_d(c[0], c[1]);
            rasterizer.line_to_d(c[2], c[3]);
            rasterizer.line_to_d(c[4], c[5]);
            agg::render_scanlines_aa_solid(rasterizer, scanline, renderer,
                                           agg::rgba8(rgb[0], rgb[1], rgb[2], alpha));
        }
    });
}

static double cairo_ms(const Drawing &drawing, const std::vector<float> &corners,
                       std::vector<uint8_t> &pixels) {
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)drawing.frame.width, (int)drawing.frame.height);
    cairo_t *cairo = cairo_create(surface);
    double ms = host_ms([&] {
        cairo_set_source_rgb(cairo, 0, 0, 0);
        cairo_paint(cairo);
        for (size_t i = 0; i < drawing.particles.count; i++) {
            const uint8_t *rgb = drawing.particles.color + 3 * i;
            cairo_set_source_rgba(cairo, rgb[0] / 255.0, rgb[1] / 255.0, rgb[2] / 255.0,
                                  drawing.particles.opacity[i]);
            for (size_t k = 0; k < 3; k++)
                cairo_line_to(cairo, corners[6 * i + 2 * k], corners[6 * i + 2 * k + 1]);
            cairo_fill(cairo);
        }
        cairo_surface_flush(surface);
    });
    const uint8_t *bgrx = cairo_image_surface_get_data(surface);
    for (size_t i = 0; i < pixels.size(); i++)
        pixels[i] = bgrx[i / 3 * 4 + 2 - i % 3];
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return ms;
}

static double our_ms(trispawn_context *context, const Drawing &drawing, trispawn_rule rule) {
    drawing.draw(context, rule);
    return host_ms([&] { drawing.draw(context, rule); }, 101);
}

static void beside_cimg(trispawn_context *context, const Scene &scene, trispawn_rule rule,
                        double target) {
    Drawing drawing(context, scene, TRISPAWN_MEMORY_HOST);
    std::vector<uint8_t> theirs;
    double peer = cimg_ms(drawing, corners_of(context, drawing), theirs);
    drawing.draw(context, CIMG_RULE);
    require(drawing.bytes(context) == theirs, "the cimg rule differs from CImg");
    double ours = our_ms(context, drawing, rule);
    /* CImg's whole-pixel corners and inclusive edges make small triangles much fatter. */
    require(mean_difference(drawing.bytes(context), theirs) < 32, "the picture is unlike CImg's");
    std::string name =
        std::string(rule == CIMG_RULE ? "cimg " : "sharp ") + scene.name + ", 1 thread";
    report(name.c_str(), ours, "CImg", peer, target);
}

static void beside_agg_and_cairo(trispawn_context *context, const Scene &scene, double target) {
    Drawing drawing(context, scene, TRISPAWN_MEMORY_HOST);
    double ours = our_ms(context, drawing, TRISPAWN_RULE_SMOOTH);
    std::vector<uint8_t> pixels = drawing.bytes(context), theirs(pixels.size());
    std::vector<float> corners = corners_of(context, drawing);
    std::string name = std::string("smooth ") + scene.name + ", 1 thread";
    double peer = agg_ms(drawing, corners, theirs);
    require(mean_difference(pixels, theirs) < 1, "the picture is unlike AGG's");
    report(name.c_str(), ours, "AGG", peer, target);
    peer = cairo_ms(drawing, corners, theirs);
    /* Cairo rounds a faint colour to 8 bits once it is premultiplied. */
    double tolerance = scene.name == HAZE.name ? 5 : 1;
    require(mean_difference(pixels, theirs) < tolerance, "the picture is unlike Cairo's");
    report(name.c_str(), ours, "Cairo", peer);
}

static void beside_one_thread(trispawn_context *one, trispawn_context *all, const Scene &scene,
                              trispawn_rule rule) {
    Drawing drawing(one, scene, TRISPAWN_MEMORY_HOST);
    drawing.draw(one, rule);
    std::vector<uint8_t> expected = drawing.bytes(one);
    memset(drawing.frame.pixels, 0, expected.size());
    drawing.draw(all, rule);
    require(drawing.bytes(all) == expected, "threads changed the picture");
    /* By turns, since a shared machine's speed drifts from one second to the next. */
    std::vector<double> alone, together;
    for (int turn = 0; turn < 9; turn++) {
        alone.push_back(host_ms([&] { drawing.draw(one, rule); }, 1));
        together.push_back(host_ms([&] { drawing.draw(all, rule); }, 3));
    }
    uint32_t threads = trispawn_thread_count(all);
    std::string name = std::string(rule == TRISPAWN_RULE_SHARP ? "sharp " : "smooth ") +
                       scene.name + ", " + std::to_string(threads) + " threads";
    double target = 0;
    if (scene.name == DUST.name)
        target = threads == 2 ? 1.7 : threads == 16 ? 10 : 0;
    else if (scene.name == CLUMP.name && threads == 16)
        target = 8;
    report(name.c_str(), median(together), "1 thread", median(alone), target);
}

/* It includes the frame, which is first touched while it is drawn. */
static double resident_mb() {
    malloc_trim(0);
    double size, resident;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

int main(int argc, char **argv) {
    trispawn_context *one = open_context(TRISPAWN_DEVICE_CPU, 1),
                     *all = open_context(TRISPAWN_DEVICE_CPU);
    const struct {
        Scene scene;
        double sharp, smooth;
    } targets[] = {{CLASSIC, 1, 0},   {HD, 3, 5},   {DUST, 4, 4},
                   {DENSE, 100, 100}, {HAZE, 0, 0}, {CLUMP, 0, 0}};
    for (const auto &target : targets) {
        if (chosen(argc, argv, std::string("sharp ") + target.scene.name))
            beside_cimg(one, target.scene, TRISPAWN_RULE_SHARP, target.sharp);
        if (chosen(argc, argv, std::string("smooth ") + target.scene.name))
            beside_agg_and_cairo(one, target.scene, target.smooth);
    }
    if (chosen(argc, argv, "cimg"))
        beside_cimg(one, DENSE_OPAQUE, CIMG_RULE, 30);
    for (const Scene &scene : {HD, DENSE, DUST, HAZE, CLUMP})
        if (chosen(argc, argv, std::string("threads ") + scene.name))
            for (trispawn_rule rule : {TRISPAWN_RULE_SHARP, TRISPAWN_RULE_SMOOTH})
                beside_one_thread(one, all, scene, rule);
    if (chosen(argc, argv, "awkward"))
        bench_awkward(all, TRISPAWN_DEVICE_CPU, resident_mb);
    trispawn_context_destroy(one);
    trispawn_context_destroy(all);
}
