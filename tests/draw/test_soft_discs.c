/* A layer of nothing but soft discs has a painter of its own. */
#include <math.h>
#include <stdlib.h>

#include "support/canvas.h"

static trispawn_spawn_desc discs(uint64_t count, uint32_t width, uint32_t height) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = count;
    scene.width = width;
    scene.height = height;
    scene.shape_count = 1;
    scene.shapes[0] = (trispawn_shape){TRISPAWN_DISC, 0};
    return scene;
}

static trispawn_draw_desc soft(trispawn_blend blend) {
    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
    look.fill = TRISPAWN_FILL_SOFT;
    look.blend = blend;
    return look;
}

static trispawn_spawn_desc random_discs(uint64_t *random, uint32_t width, uint32_t height) {
    static const float radii[] = {0.5f, 4, 4, 25, 3000};
    float radius = radii[random_below(random, 5)];
    trispawn_spawn_desc scene =
        discs(1 + random_below(random, radius < 5 ? 9000 : 300), width, height);
    scene.seed = next_random(random);
    scene.radius = trispawn_uniform(-radius / 9, radius);
    scene.stretch = trispawn_uniform(0, random_below(random, 2) ? 1.5f : 12);
    scene.opacity = trispawn_uniform(0, random_below(random, 2) ? 0.03f : 1.2f);
    if (random_below(random, 3) == 0) {
        scene.speed = trispawn_uniform(0, 3);
        scene.streak = 2;
    }
    if (random_below(random, 2)) {
        float spread = (float)random_between(random, 0.1, 30);
        scene.x = (trispawn_distribution){TRISPAWN_DISTRIBUTION_NORMAL,
                                          {(float)random_below(random, width), spread}};
        scene.y = (trispawn_distribution){TRISPAWN_DISTRIBUTION_NORMAL,
                                          {(float)random_below(random, height), spread}};
    }
    return scene;
}

/* An unseen square among the discs makes them figures, which the portable code then draws. */
static void draw_as_figures(const trispawn_draw_desc *desc, const trispawn_layer *given,
                            uint32_t count, const trispawn_frame *frame) {
    trispawn_context *cpu = cpu_context(1, TRISPAWN_SIMD_PORTABLE);
    trispawn_layer layers[3];
    trispawn_particles arrays[3];
    trispawn_buffer *buffers[3];
    for (uint32_t i = 0; i < count; i++) {
        trispawn_spawn_desc scene = *given[i].scene;
        scene.count++;
        arrays[i] = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
        arrays[i].count = scene.count;
        assert_ok(cpu, trispawn_alloc_for_scene(cpu, &scene, &arrays[i], &buffers[i]));
        assert_ok(cpu, trispawn_spawn(cpu, &scene, &arrays[i]));
        arrays[i].radius[scene.count - 1] = 0;
        if (arrays[i].sides)
            arrays[i].sides[scene.count - 1] = 4;
        layers[i] = (trispawn_layer){sizeof *layers, scene.streak > 0 ? given[i].scene : NULL,
                                     &arrays[i], NULL, given[i].look};
    }
    assert_ok(cpu, trispawn_draw_layers(cpu, desc, layers, count, frame));
    for (uint32_t i = 0; i < count; i++)
        trispawn_buffer_destroy(buffers[i]);
    trispawn_context_destroy(cpu);
}

static void soft_discs_have_the_bits_that_they_have_among_figures(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 1;
    for (int round = 0; round < rounds_of(120); round++) {
        uint32_t width = 20 + random_below(&random, 200), height = 20 + random_below(&random, 150),
                 count = 1 + random_below(&random, 3);
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT, looks[3];
        trispawn_spawn_desc scenes[3];
        trispawn_layer layers[3];
        desc.background = round % 2 ? TRISPAWN_BACKGROUND_TRANSPARENT : TRISPAWN_BACKGROUND_CLASSIC;
        desc.wrap = round % 5 == 0;
        desc.time = round % 3;
        for (uint32_t i = 0; i < count; i++) {
            scenes[i] = random_discs(&random, width, height);
            looks[i] = soft(random_below(&random, 2) ? TRISPAWN_BLEND_ADD : TRISPAWN_BLEND_OVER);
            if (count > 1 && random_below(&random, 4) == 0) {
                scenes[i].shape_count = 0;
                looks[i].fill = TRISPAWN_FILL_FLAT;
            }
            desc.wrap &= scenes[i].radius.args[1] < 5;
            layers[i] = (trispawn_layer){sizeof *layers, &scenes[i], NULL, NULL, &looks[i]};
        }
        trispawn_frame found =
            new_frame(width, height, 3 + round % 2, TRISPAWN_LAYOUT_INTERLEAVED, 0);
        trispawn_frame wanted =
            new_frame(width, height, 3 + round % 2, TRISPAWN_LAYOUT_INTERLEAVED, 0);
        assert_ok(context, trispawn_draw_layers(context, &desc, layers, count, &found));
        draw_as_figures(&desc, layers, count, &wanted);
        assert_memory_equal(found.pixels, wanted.pixels, found.frame_pitch);
        free(found.pixels);
        free(wanted.pixels);
    }
    trispawn_context_destroy(context);
}

static trispawn_frame million_white(trispawn_context *context, trispawn_spawn_desc scene,
                                    float opacity) {
    trispawn_draw_desc look = soft(TRISPAWN_BLEND_ADD);
    trispawn_frame frame = new_frame(scene.width, scene.height, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    scene.count = 1000000;
    scene.opacity = trispawn_uniform(opacity, opacity);
    scene.red = scene.green = scene.blue = (trispawn_channel_range){255, 255};
    assert_ok(context, trispawn_render(context, &scene, &look, &frame));
    return frame;
}

/* A soft disc holds a third of its area. */
static void a_million_faint_discs_keep_their_ink(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    for (int radius = 1; radius < 8; radius += 3) {
        trispawn_spawn_desc scene = discs(0, 40 * (uint32_t)radius, 40 * (uint32_t)radius);
        scene.radius = trispawn_uniform((float)radius, (float)radius);
        scene.x = scene.y = trispawn_uniform(2.0f * (float)radius, 38.0f * (float)radius);
        trispawn_frame frame = million_white(context, scene, 1e-4f);
        double ink = 0;
        for (size_t i = 0; i < frame.frame_pitch; i += 3)
            ink += frame.pixels[i] / 255.0;
        assert_true(fabs(ink / (100 * M_PI * radius * radius / 3) - 1) < 0.01);
        free(frame.pixels);
    }
    trispawn_context_destroy(context);
}

static void a_million_bright_discs_on_one_pixel_saturate(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    trispawn_spawn_desc scene = discs(0, 16, 16);
    scene.radius = trispawn_uniform(4, 4);
    scene.x = scene.y = trispawn_uniform(8.5f, 8.5f);
    trispawn_frame frame = million_white(context, scene, 1);
    for (size_t x = 0; x < 16; x++)
        assert_int_equal(*channel_at(&frame, x, 8, 1), x > 4 && x < 12 ? 255 : 0);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(soft_discs_have_the_bits_that_they_have_among_figures),
        test_on_both(a_million_faint_discs_keep_their_ink),
        test_on_both(a_million_bright_discs_on_one_pixel_saturate),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
