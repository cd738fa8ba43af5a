/* Seeded random scenes, against the reference and across the ways of computing them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"
#include "support/reference.h"

typedef struct trial {
    uint64_t seed;
    trispawn_frame frame;
    uint8_t *before; /* the frame's bytes, padding and all */
    trispawn_draw_desc desc;
    random_triangles shapes;
} trial;

static void start_trial(trial *t, uint64_t seed, trispawn_rule rule) {
    uint64_t random = t->seed = seed;
    uint32_t width = 1 + random_below(&random, 150), height = 1 + random_below(&random, 100);
    uint32_t channels = 3 + random_below(&random, 2), padding = random_below(&random, 2) * 7;
    width = seed % 3 ? width : (width + 15) / 16 * 16;
    t->frame =
        new_frame(width, height, channels, (trispawn_layout)random_below(&random, 2), padding);
    t->before = malloc(t->frame.frame_pitch);
    for (size_t i = 0; i < t->frame.frame_pitch; i++)
        t->before[i] = (uint8_t)next_random(&random);

    t->desc = (trispawn_draw_desc)TRISPAWN_DRAW_DESC_INIT;
    t->desc.rule = rule;
    t->desc.background = (trispawn_background)random_below(&random, 3);
    if (channels == 3 && t->desc.background == TRISPAWN_BACKGROUND_TRANSPARENT)
        t->desc.background = TRISPAWN_BACKGROUND_COLOR;
    t->desc.background_color = next_random(&random) >> 8;
    t->desc.outline_color = next_random(&random) >> 8;
    if (rule != TRISPAWN_RULE_CIMG && rule != TRISPAWN_RULE_CIMG_3_5) {
        t->desc.outline_width = seed % 4 ? 0 : (float)random_between(&random, 0.1, 4);
        t->desc.wrap = seed % 5 == 0 && width > 8 && height > 8;
    }
    size_t count = random_below(&random, seed % 7 ? 100 : MOST_RANDOM_TRIANGLES);
    make_random_triangles(&t->shapes, &random, count, &t->frame, t->desc.wrap ? 60 : 4.1e6);
}

static void end_trial(trial *t) {
    free(t->frame.pixels);
    free(t->before);
}

static void draw_trial(trispawn_context *context, trial *t) {
    memcpy(t->frame.pixels, t->before, t->frame.frame_pitch);
    assert_ok(context, trispawn_draw_triangles(context, &t->desc, &t->shapes.triangles, &t->frame));
}

static double background_level(const trial *t, size_t x, size_t y, size_t c) {
    if (t->desc.background == TRISPAWN_BACKGROUND_TRANSPARENT)
        return 0;
    if (t->desc.background == TRISPAWN_BACKGROUND_FRAME && c < t->frame.channels)
        return t->before[channel_at(&t->frame, x, y, c) - t->frame.pixels];
    return c == 3 ? 255 : t->desc.background_color >> (16 - 8 * c) & 255;
}

static void assert_near_reference(trial *t, reference_coverage coverage) {
    size_t width = t->frame.width, levels = width * t->frame.height * 4;
    double *expected = malloc(levels * sizeof *expected);
    for (size_t i = 0; i < levels; i++)
        expected[i] = background_level(t, i / 4 % width, i / 4 / width, i % 4);
    reference_draw(&t->shapes.triangles, &t->desc, coverage, (int)width, (int)t->frame.height,
                   expected);
    for (size_t i = 0; i < levels; i++) {
        size_t x = i / 4 % width, y = i / 4 / width, c = i % 4;
        if (c >= t->frame.channels)
            continue;
        uint8_t *level = channel_at(&t->frame, x, y, c);
        bool clear = t->frame.channels == 4 && *channel_at(&t->frame, x, y, 3) == 0;
        /* Coverage is good to 2^-13, which straight colour magnifies where alpha is low. */
        double weight = coverage == REFERENCE_AREA && c < 3 ? expected[i | 3] / 255 : 1;
        if (fabs(*level - (clear && c < 3 ? 0 : expected[i])) * weight >= 1)
            fail_msg("seed %d, pixel (%zu, %zu), channel %zu: %d, not %g", (int)t->seed, x, y, c,
                     *level, expected[i]);
        *level = t->before[level - t->frame.pixels];
    }
    assert_memory_equal(t->frame.pixels, t->before, t->frame.frame_pitch); /* the padding */
    free(expected);
}

static uint64_t trials(uint64_t usual) {
    return getenv("TRISPAWN_SMALL") ? 11 : usual;
}

static void compare_with_reference(void **state, trispawn_rule rule, reference_coverage coverage,
                                   uint64_t count) {
    trispawn_context *context = context_for(state);
    for (uint64_t seed = 0; seed < trials(count); seed++) {
        trial t;
        start_trial(&t, seed, rule);
        draw_trial(context, &t);
        assert_near_reference(&t, coverage);
        end_trial(&t);
    }
    trispawn_context_destroy(context);
}

static void sharp_is_within_a_level(void **state) {
    compare_with_reference(state, TRISPAWN_RULE_SHARP, REFERENCE_CENTRE, 300);
}

static void smooth_is_within_a_level_of_the_exact_area(void **state) {
    compare_with_reference(state, TRISPAWN_RULE_SMOOTH, REFERENCE_AREA, 80);
}

static void assert_same_pixels(trispawn_context *other, uint64_t count) {
    trispawn_context *usual = cpu_context(1, TRISPAWN_SIMD_AUTO);
    for (uint64_t seed = 0; seed < trials(count); seed++)
        for (int rule = 0; rule <= TRISPAWN_RULE_IDS; rule++) {
            trial t;
            start_trial(&t, seed, (trispawn_rule)rule);
            draw_trial(usual, &t);
            uint64_t expected = hash_bytes(t.frame.pixels, t.frame.frame_pitch);
            draw_trial(other, &t);
            if (hash_bytes(t.frame.pixels, t.frame.frame_pitch) != expected)
                fail_msg("seed %d differs under rule %d", (int)seed, rule);
            end_trial(&t);
        }
    trispawn_context_destroy(usual);
    trispawn_context_destroy(other);
}

static void threads_and_vectors_change_no_bit(void **state) {
    (void)state;
    assert_same_pixels(cpu_context(5, TRISPAWN_SIMD_PORTABLE), 150);
}

/* The usual context has AVX-512 where the processor does. */
static void avx2_changes_no_bit(void **state) {
    (void)state;
    assert_same_pixels(cpu_context(2, TRISPAWN_SIMD_AVX2), 150);
}

static void the_device_changes_no_bit_gpu(void **state) {
    (void)state;
    assert_same_pixels(gpu_context(), 1000);
}

static void ids_name_the_top_triangle(void **state) {
    trispawn_context *context = context_for(state);
    trial t;
    start_trial(&t, 7, TRISPAWN_RULE_IDS);
    draw_trial(context, &t);
    assert_true(t.shapes.triangles.count > 256);
    for (size_t i = 0; i < t.shapes.triangles.count; i++) {
        t.shapes.opacity[i] = t.shapes.opacity[i] > 0 ? 1 : 0;
        for (int c = 0; c < 3; c++)
            t.shapes.color[i][c] = (uint8_t)((i + 1) >> 8 * c);
    }
    size_t width = t.frame.width, levels = width * t.frame.height * 4;
    double *expected = calloc(levels, sizeof *expected);
    reference_draw(&t.shapes.triangles, &t.desc, REFERENCE_CENTRE, (int)width, (int)t.frame.height,
                   expected);
    for (size_t i = 0; i < levels; i++)
        if (i % 4 < t.frame.channels)
            assert_int_equal(*channel_at(&t.frame, i / 4 % width, i / 4 / width, i % 4),
                             i % 4 < 3 ? expected[i] : 0);
    free(expected);
    end_trial(&t);
    trispawn_context_destroy(context);
}

static void corners_are_within_a_subpixel(void **state) {
    enum { COUNT = 20000 };
    trispawn_context *context = context_for(state);
    trispawn_memory memory = memory_for(state);
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = COUNT;
    scene.width = 3840;
    scene.height = 2160;
    scene.radius = trispawn_uniform(0.1f, 2000);
    trispawn_particles p = TRISPAWN_PARTICLES_INIT;
    p.count = COUNT;
    trispawn_particles there = p;
    there.memory = memory;
    trispawn_buffer *buffers[3];
    static float corners[COUNT][3][2];
    assert_ok(context, trispawn_alloc_particles(context, &p, &buffers[0]));
    assert_ok(context, trispawn_alloc_particles(context, &there, &buffers[1]));
    assert_ok(context, trispawn_alloc(context, memory, sizeof corners, &buffers[2]));
    assert_ok(context, trispawn_spawn(context, &scene, &there));
    assert_ok(context, trispawn_copy_particles(context, &p, &there));
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.time = 100000.5f;
    assert_ok(context, trispawn_corners(context, &desc, &there, trispawn_buffer_data(buffers[2])));
    assert_ok(context, trispawn_copy(context, corners, TRISPAWN_MEMORY_HOST,
                                     trispawn_buffer_data(buffers[2]), memory, sizeof corners));
    for (size_t i = 0; i < COUNT; i++)
        for (int k = 0; k < 3; k++) {
            double a = (p.angle[i] + (double)p.velocity[i] * desc.time + 120 * k) * M_PI / 180;
            assert_true(fabs(corners[i][k][0] - (p.x[i] + p.radius[i] * cos(a))) < 1.0 / 256);
            assert_true(fabs(corners[i][k][1] - (p.y[i] + p.radius[i] * sin(a))) < 1.0 / 256);
        }
    for (int i = 0; i < 3; i++)
        trispawn_buffer_destroy(buffers[i]);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(sharp_is_within_a_level),
        test_on_both(smooth_is_within_a_level_of_the_exact_area),
        cmocka_unit_test(threads_and_vectors_change_no_bit),
        cmocka_unit_test(avx2_changes_no_bit),
        cmocka_unit_test(the_device_changes_no_bit_gpu),
        test_on_both(ids_name_the_top_triangle),
        test_on_both(corners_are_within_a_subpixel),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
