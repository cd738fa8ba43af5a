/* Discs and ellipses, against float64 and beside Cairo. */
#include <cairo/cairo.h>
#include <math.h>
#include <stdlib.h>

#include "support/figures.h"

enum { WIDTH = 84, HEIGHT = 48, PIXELS = WIDTH * HEIGHT };

static placing random_ellipse(uint64_t *random, double least, double most, bool stretched) {
    placing one = {0,
                   0,
                   (float)random_between(random, least, most),
                   (float)random_between(random, 0, 360),
                   stretched ? (float)exp(random_between(random, -1.5, 1.5)) : 1,
                   TRISPAWN_DISC,
                   0,
                   1};
    /* A large one is moved so that its edge crosses the frame. */
    double round = random_between(random, 0, 7), angle = one.angle * M_PI / 180;
    double u = (least > 20) * one.radius * one.stretch * cos(round),
           v = (least > 20) * one.radius * sin(round);
    one.x = (float)(random_between(random, 0, WIDTH) + u * cos(angle) - v * sin(angle));
    one.y = (float)(random_between(random, 0, HEIGHT) + u * sin(angle) + v * cos(angle));
    return one;
}

static void draw(trispawn_context *context, const trispawn_draw_desc *desc, placing one,
                 const trispawn_frame *frame) {
    trispawn_particles particles = particle_of(&one);
    assert_ok(context, trispawn_draw_particles(context, desc, &particles, frame));
}

static cairo_surface_t *draw_with_cairo(placing one) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, WIDTH, HEIGHT);
    cairo_t *cairo = cairo_create(surface);
    cairo_translate(cairo, one.x, one.y);
    cairo_rotate(cairo, one.angle * M_PI / 180);
    cairo_scale(cairo, one.stretch, 1);
    cairo_arc(cairo, 0, 0, one.radius, 0, 2 * M_PI);
    cairo_fill(cairo);
    cairo_destroy(cairo);
    cairo_surface_flush(surface);
    assert_int_equal(cairo_image_surface_get_stride(surface), WIDTH);
    return surface;
}

static void ellipses_are_nearer_the_truth_than_cairos(void **state) {
    static const double radii[][2] = {{0.2, 1}, {1, 3}, {3, 20}, {21, 200}, {200, 3000}};
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(WIDTH, HEIGHT, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    uint64_t random = 1;
    for (size_t kind = 0; kind < 2 * sizeof radii / sizeof *radii; kind++) {
        double ours = 0, theirs = 0, worst = 0, edge = 0;
        for (int round = 0; round < rounds_of(60); round++) {
            placing one = random_ellipse(&random, radii[kind / 2][0], radii[kind / 2][1], kind % 2);
            cairo_surface_t *surface = draw_with_cairo(one);
            draw(context, NULL, one, &frame);
            for (int p = 0; p < PIXELS; p++) {
                double wanted = 255 * ellipse_share(one, p % WIDTH, p / WIDTH);
                double error = fabs(frame.pixels[3 * (size_t)p] - wanted);
                ours += error;
                worst = fmax(worst, error);
                theirs += fabs(cairo_image_surface_get_data(surface)[p] - wanted);
                edge += wanted > 0 && wanted < 255;
            }
            cairo_surface_destroy(surface);
        }
        print_message("%s of radius %g..%g: %.2f levels an edge pixel, at most %.1f; Cairo %.2f\n",
                      kind % 2 ? "ellipses" : "discs", radii[kind / 2][0], radii[kind / 2][1],
                      ours / edge, worst, theirs / edge);
        assert_true(ours <= theirs && worst < 8);
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

/* A centre within 1/100 px of the edge may go either way. */
static void sharp_ellipses_take_pixel_centres(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(WIDTH, HEIGHT, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    uint64_t random = 2;
    for (int round = 0; round < rounds_of(200); round++) {
        placing one =
            random_ellipse(&random, round % 5 ? 0.3 : 21, round % 5 ? 20 : 900, round % 3);
        desc.rule = round % 2 ? TRISPAWN_RULE_IDS : TRISPAWN_RULE_SHARP;
        draw(context, &desc, one, &frame);
        for (size_t y = 0; y < HEIGHT; y++)
            for (size_t x = 0; x < WIDTH; x++) {
                double u, v;
                to_radii(one, (double)x + 0.5, (double)y + 0.5, &u, &v);
                if (fabs(hypot(u, v) - 1) * one.radius * fmin(one.stretch, 1) > 0.01)
                    assert_int_equal(*channel_at(&frame, x, y, 0),
                                     (hypot(u, v) < 1) * (round % 2 ? 1 : 255));
            }
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void a_discs_outline_is_a_ring(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(WIDTH, HEIGHT, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    uint64_t random = 3;
    desc.outline_color = 0xFF0000;
    for (int round = 0; round < rounds_of(60); round++) {
        placing whole = random_ellipse(&random, 2, 20, false), inside = whole;
        desc.outline_width = (float)random_between(&random, 0.2, 5);
        inside.radius -= desc.outline_width;
        draw(context, &desc, whole, &frame);
        for (int p = 0; p < PIXELS; p++) {
            const uint8_t *pixel = frame.pixels + 3 * (size_t)p;
            double white = inside.radius > 0 ? ellipse_share(inside, p % WIDTH, p / WIDTH) : 0;
            assert_true(fabs(pixel[0] - 255 * ellipse_share(whole, p % WIDTH, p / WIDTH)) < 8);
            assert_true(fabs(pixel[1] - 255 * white) < 8);
        }
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

/* A soft disc has a third of a flat one's. */
static void ten_thousand_specks_keep_their_ink(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(600, 600, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    scene.width = scene.height = 600;
    scene.count = 10000;
    scene.emitter = (trispawn_emitter){TRISPAWN_EMITTER_GRID, {100, 100, 0.4f}, NULL};
    scene.opacity = trispawn_uniform(1, 1);
    scene.red.lo = 255;
    scene.shape_count = 1;
    scene.shapes[0].sides = TRISPAWN_DISC;
    for (int round = 0; round < 6; round++) {
        float radius = (float[]){0.4f, 0.25f, 1.3f}[round / 2];
        double ink = 0, wanted = 10000 * M_PI * radius * radius / (round % 2 ? 3 : 1);
        scene.radius = trispawn_uniform(radius, radius);
        desc.fill = round % 2 ? TRISPAWN_FILL_SOFT : TRISPAWN_FILL_FLAT;
        assert_ok(context, trispawn_render(context, &scene, &desc, &frame));
        for (size_t i = 0; i < frame.frame_pitch; i += 3)
            ink += frame.pixels[i] / 255.0;
        if (fabs(ink / wanted - 1) > 0.01)
            fail_msg("round %d has %.4f of its ink", round, ink / wanted);
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(ellipses_are_nearer_the_truth_than_cairos),
        test_on_both(sharp_ellipses_take_pixel_centres),
        test_on_both(a_discs_outline_is_a_ring),
        test_on_both(ten_thousand_specks_keep_their_ink),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
