/* The smooth rule and Cairo, each against the reference with 16x16 samples a pixel. The scenes are
 * a sixteenth of hd and a hundredth of dust, at the same density. */
#include <cairo/cairo.h>
#include <math.h>
#include <stdlib.h>

#include "support/canvas.h"
#include "support/reference.h"

static cairo_surface_t *draw_with_cairo(const trispawn_triangles *t, int width, int height) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *cairo = cairo_create(surface);
    for (size_t i = 0; i < t->count; i++) {
        const uint8_t *rgb = t->color + 3 * i;
        cairo_set_source_rgba(cairo, rgb[0] / 255.0, rgb[1] / 255.0, rgb[2] / 255.0, t->opacity[i]);
        for (size_t k = 0; k < 6; k += 2)
            cairo_line_to(cairo, t->corners[6 * i + k], t->corners[6 * i + k + 1]);
        cairo_fill(cairo);
    }
    cairo_destroy(cairo);
    cairo_surface_flush(surface);
    return surface;
}

static void assert_as_good_as_cairo(uint64_t count, int width, int height,
                                    trispawn_distribution radius) {
    trispawn_context *context = cpu_context(0, TRISPAWN_SIMD_AUTO);
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    trispawn_triangles triangles = TRISPAWN_TRIANGLES_INIT;
    triangles.count = particles.count = scene.count = count;
    scene.width = width;
    scene.height = height;
    scene.radius = radius;
    scene.opacity = trispawn_uniform(0.3f, 1);
    trispawn_buffer *buffer;
    trispawn_frame frame = new_frame(width, height, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    float *corners = malloc(count * 6 * sizeof *corners);
    assert_ok(context, trispawn_alloc_particles(context, &particles, &buffer));
    assert_ok(context, trispawn_spawn(context, &scene, &particles));
    assert_ok(context, trispawn_corners(context, NULL, &particles, corners));
    assert_ok(context, trispawn_render(context, &scene, NULL, &frame));
    triangles.corners = corners;
    triangles.opacity = particles.opacity;
    triangles.color = particles.color;

    size_t pixels = (size_t)width * height;
    double *expected = calloc(pixels * 4, sizeof *expected), ours = 0, cairos = 0;
    for (size_t i = 0; i < pixels; i++)
        expected[4 * i + 3] = 255;
    const trispawn_draw_desc plain = TRISPAWN_DRAW_DESC_INIT;
    reference_draw(&triangles, &plain, REFERENCE_SAMPLES, width, height, expected);
    cairo_surface_t *surface = draw_with_cairo(&triangles, width, height);
    const uint32_t *xrgb = (const uint32_t *)cairo_image_surface_get_data(surface);
    for (size_t i = 0; i < pixels; i++)
        for (size_t c = 0; c < 3; c++) {
            ours += fabs(frame.pixels[3 * i + c] - expected[4 * i + c]) / (3.0 * (double)pixels);
            cairos += fabs((xrgb[i] >> (16 - 8 * c) & 255) - expected[4 * i + c]) /
                      (3.0 * (double)pixels);
        }
    print_message("mean error in levels: %.3f, and Cairo's %.3f\n", ours, cairos);
    assert_true(cairos < 2 && ours <= 1.25 * cairos);
    cairo_surface_destroy(surface);
    free(expected);
    free(corners);
    free(frame.pixels);
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}

static void smooth_is_as_good_as_cairo_on_hd(void **state) {
    (void)state;
    assert_as_good_as_cairo(625, 480, 270, trispawn_uniform(10, 60));
}

static void smooth_is_as_good_as_cairo_on_dust(void **state) {
    (void)state;
    assert_as_good_as_cairo(10000, 384, 216, trispawn_uniform(1, 4));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_is_as_good_as_cairo_on_hd),
        cmocka_unit_test(smooth_is_as_good_as_cairo_on_dust),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
