/* Layers, added light and the shutter: against a float64 compositor, and between back ends. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"
#include "support/moving.h"
#include "support/reference.h"

enum { WIDTH = 70, HEIGHT = 45, PIXELS = WIDTH * HEIGHT, MOST_LAYERS = 4 };

/* Premultiplied, in levels, and never clipped. */
typedef double composite[PIXELS][4];

static void lay_triangle(composite sum, trispawn_triangles one, size_t index,
                         const trispawn_draw_desc *look) {
    static composite alone;
    memset(alone, 0, sizeof alone);
    one.count = 1;
    one.corners += 6 * index;
    one.opacity += index;
    one.color += one.color_pitch * index;
    reference_draw(&one, look,
                   look->rule == TRISPAWN_RULE_SHARP ? REFERENCE_CENTRE : REFERENCE_AREA, WIDTH,
                   HEIGHT, alone[0]);
    for (size_t p = 0; p < PIXELS; p++) {
        double alpha = alone[p][3] / 255, hides = look->blend == TRISPAWN_BLEND_ADD ? 0 : alpha;
        for (int c = 0; c < 3 && alpha > 0; c++)
            sum[p][c] = alone[p][c] * alpha + (1 - hides) * sum[p][c];
        sum[p][3] = 255 * hides + (1 - hides) * sum[p][3];
    }
}

/* The greatest difference of a premultiplied channel, or of alpha. */
static double distance(composite sum, const trispawn_frame *frame) {
    double worst = 0;
    for (size_t p = 0; p < PIXELS; p++) {
        double alpha = frame->channels == 4 ? frame->pixels[p * frame->channels + 3] : 255;
        double wanted_alpha = sum[p][3];
        for (size_t c = 0; c < 3; c++) {
            double light = fmin(sum[p][c], 255);
            wanted_alpha = fmax(wanted_alpha, light);
            worst = fmax(worst, fabs(frame->pixels[p * frame->channels + c] * alpha / 255 - light));
        }
        worst = fmax(worst, fabs(alpha - wanted_alpha));
    }
    return worst;
}

static void fill_with_noise(uint64_t *random, const trispawn_frame *frame) {
    for (size_t i = 0; i < frame->frame_pitch; i++)
        frame->pixels[i] = (uint8_t)next_random(random);
}

static void lay_background(composite sum, const trispawn_draw_desc *desc,
                           const trispawn_frame *frame) {
    bool held = desc->background == TRISPAWN_BACKGROUND_FRAME;
    for (size_t p = 0; p < PIXELS; p++) {
        sum[p][3] = desc->background == TRISPAWN_BACKGROUND_TRANSPARENT ? 0 : 255;
        if (held && frame->channels == 4)
            sum[p][3] = frame->pixels[p * frame->channels + 3];
        for (size_t c = 0; c < 3; c++)
            sum[p][c] = sum[p][3] / 255 *
                        (held ? frame->pixels[p * frame->channels + c]
                              : desc->background_color >> (16 - 8 * c) & 255);
    }
}

static void layers_and_light_match_a_float64_compositor(void **state) {
    static random_triangles made[MOST_LAYERS];
    static composite sum;
    trispawn_context *context = context_for(state);
    uint64_t random = 13;
    for (int round = 0; round < rounds_of(48); round++) {
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT, looks[MOST_LAYERS];
        trispawn_layer layers[MOST_LAYERS];
        desc.rule = (trispawn_rule)(round % 2);
        desc.background = (trispawn_background)(round % 3);
        desc.background_color = next_random(&random) & 0x7F7F7F;
        bool alpha = desc.background == TRISPAWN_BACKGROUND_TRANSPARENT || round % 4 < 2;
        trispawn_frame frame = new_frame(WIDTH, HEIGHT, 3 + alpha, TRISPAWN_LAYOUT_INTERLEAVED, 0);
        fill_with_noise(&random, &frame);
        lay_background(sum, &desc, &frame);
        uint32_t count = 1 + random_below(&random, MOST_LAYERS);
        for (uint32_t i = 0; i < count; i++) {
            make_random_triangles(&made[i], &random, random_below(&random, 40), &frame, 300);
            looks[i] = desc;
            looks[i].blend = (trispawn_blend)random_below(&random, 2);
            looks[i].outline_width = (float)random_below(&random, 2) * 1.3f;
            looks[i].outline_color = next_random(&random) & 0xFFFFFF;
            layers[i] = (trispawn_layer){sizeof *layers, NULL, NULL, &made[i].triangles, &looks[i]};
            for (size_t k = 0; k < made[i].triangles.count; k++)
                lay_triangle(sum, made[i].triangles, k, &looks[i]);
        }
        assert_ok(context, trispawn_draw_layers(context, &desc, layers, count, &frame));
        /* Straight alpha is rounded twice. */
        if (distance(sum, &frame) > (alpha ? 1.5 : 1))
            fail_msg("round %d is %.2f levels off", round, distance(sum, &frame));
        free(frame.pixels);
    }
    trispawn_context_destroy(context);
}

/* Each layer adds a quarter of a level, which rounding between them would lose. */
static void faint_layers_add_up(void **state) {
    const float corners[] = {-9, -9, 99, -9, -9, 99}, opacity = 0.25f / 255;
    trispawn_context *context = context_for(state);
    trispawn_triangles veil = TRISPAWN_TRIANGLES_INIT;
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    trispawn_layer layers[TRISPAWN_MAX_LAYERS + 1];
    trispawn_frame frame = new_frame(4, 4, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    veil.count = 1;
    veil.corners = corners;
    veil.opacity = &opacity;
    desc.blend = TRISPAWN_BLEND_ADD;
    for (int i = 0; i <= TRISPAWN_MAX_LAYERS; i++)
        layers[i] = (trispawn_layer){sizeof *layers, NULL, NULL, &veil, NULL};
    assert_ok(context, trispawn_draw_layers(context, &desc, layers, 16, &frame));
    assert_int_equal(frame.pixels[0], 4);
    assert_refused(context, trispawn_draw_layers(context, &desc, layers, 17, &frame),
                   TRISPAWN_ERROR_INVALID, "1 to 16");
    layers[1].triangles = NULL;
    assert_refused(context, trispawn_draw_layers(context, &desc, layers, 2, &frame),
                   TRISPAWN_ERROR_INVALID, "needs a scene");
    free(frame.pixels);
    trispawn_context_destroy(context);
}

typedef struct picture {
    trispawn_draw_desc desc, looks[MOST_LAYERS];
    trispawn_spawn_desc scenes[MOST_LAYERS];
    uint32_t count;
    trispawn_frame frame;
} picture;

static picture random_picture(uint64_t *random, uint32_t loop) {
    static const trispawn_rule rules[] = {TRISPAWN_RULE_SMOOTH, TRISPAWN_RULE_SMOOTH,
                                          TRISPAWN_RULE_SHARP,  TRISPAWN_RULE_IDS,
                                          TRISPAWN_RULE_CIMG,   TRISPAWN_RULE_CIMG_3_5};
    picture p = {.desc = TRISPAWN_DRAW_DESC_INIT, .frame = TRISPAWN_FRAME_INIT};
    p.desc.rule = rules[random_below(random, sizeof rules / sizeof *rules)];
    bool plain = p.desc.rule == TRISPAWN_RULE_CIMG || p.desc.rule == TRISPAWN_RULE_CIMG_3_5;
    p.desc.background = (trispawn_background)random_below(random, 4);
    p.desc.wrap = !plain && random_below(random, 3) == 0;
    p.desc.time = (float)random_below(random, 64) / 4;
    p.desc.shutter = random_below(random, 6) ? 0 : 0.5f;
    p.frame.width = 40 + random_below(random, 120);
    p.frame.height = 40 + random_below(random, 60);
    p.frame.channels =
        p.desc.background == TRISPAWN_BACKGROUND_TRANSPARENT ? 4 : 3 + random_below(random, 2);
    p.frame.layout = (trispawn_layout)random_below(random, 2);
    p.count = 1 + random_below(random, MOST_LAYERS);
    for (uint32_t i = 0; i < p.count; i++) {
        p.scenes[i] = random_scene(random, p.frame.width, p.frame.height, loop);
        choose_flow(random, &p.scenes[i]);
        p.scenes[i].count *= random_below(random, 9) > 0;
        p.scenes[i].wrap = p.desc.wrap;
        if (plain)
            keep_to_triangles(&p.scenes[i]);
        p.scenes[i].mesh = (trispawn_mesh){0, 0, 0}; /* as arrays, or cut up, it blends otherwise */
        p.looks[i] = p.desc;
        p.looks[i].blend = plain ? TRISPAWN_BLEND_OVER : (trispawn_blend)random_below(random, 2);
        p.looks[i].outline_width = plain || random_below(random, 3) ? 0 : 0.8f;
    }
    return p;
}

/* The layers in `spawned`, a set of bits, are spawned and moved to `time` first. */
static block draw_some_spawned(trispawn_context *context, trispawn_memory memory, const picture *p,
                               uint32_t spawned, double time) {
    trispawn_frame frame = p->frame;
    trispawn_layer layers[MOST_LAYERS];
    trispawn_particles particles[MOST_LAYERS];
    trispawn_buffer *buffers[MOST_LAYERS] = {NULL};
    block pixels = new_block(context, memory,
                             (size_t)frame.width * frame.height * frame.channels * frame.count);
    frame.pixels = pixels.data;
    frame.memory = memory;
    for (uint32_t i = 0; i < p->count; i++) {
        const trispawn_spawn_desc *scene = &p->scenes[i];
        layers[i] = (trispawn_layer){sizeof *layers, scene, NULL, NULL, &p->looks[i]};
        if (!(spawned >> i & 1))
            continue;
        buffers[i] = new_arrays(context, memory, scene, 0, 3, &particles[i]).buffer;
        assert_ok(context, trispawn_spawn(context, scene, &particles[i]));
        assert_ok(context, trispawn_move(context, scene, time, &particles[i], &particles[i]));
        particles[i].velocity = NULL;
        layers[i].scene = NULL;
        layers[i].particles = &particles[i];
    }
    assert_ok(context, trispawn_draw_layers(context, &p->desc, layers, p->count, &frame));
    for (uint32_t i = 0; i < p->count; i++)
        trispawn_buffer_destroy(buffers[i]);
    return pixels;
}

static block draw(trispawn_context *context, trispawn_memory memory, const picture *p) {
    return draw_some_spawned(context, memory, p, 0, 0);
}

static void every_back_end_gives_the_same_pixels(void **state) {
    trispawn_context *context = context_for(state), *plain = cpu_context(1, TRISPAWN_SIMD_PORTABLE);
    uint64_t random = 1;
    for (int round = 0; round < rounds_of(200); round++) {
        picture p = random_picture(&random, round % 2 * 24);
        p.frame.count = round % 5 ? 1 : 3;
        trispawn_memory memory = round % 7 ? memory_for(state) : TRISPAWN_MEMORY_HOST;
        assert_blocks_equal(draw(plain, TRISPAWN_MEMORY_HOST, &p), draw(context, memory, &p),
                            round);
    }
    trispawn_context_destroy(context);
    trispawn_context_destroy(plain);
}

static void a_batch_is_its_scenes(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 2;
    for (int round = 0; round < rounds_of(60); round++) {
        picture p = random_picture(&random, 0);
        p.frame.count = 3;
        block last = draw(context, memory_for(state), &p);
        last.bytes /= 3;
        last.data += 2 * last.bytes;
        p.frame.count = 1;
        for (uint32_t i = 0; i < p.count; i++)
            p.scenes[i].scene += 2;
        assert_blocks_equal(draw(context, memory_for(state), &p), last, round);
    }
    trispawn_context_destroy(context);
}

static void ten_million_loops_later_is_the_same_picture(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 3;
    for (int round = 0; round < rounds_of(60); round++) {
        uint32_t loop = 2 + random_below(&random, 200);
        picture p = random_picture(&random, loop);
        block now = draw(context, memory_for(state), &p);
        p.desc.time += (round % 2 ? 1e7 : -1e7) * loop;
        assert_blocks_equal(now, draw(context, memory_for(state), &p), round);
    }
    trispawn_context_destroy(context);
}

static void moved_arrays_may_stand_in_for_any_layer(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 4;
    for (int round = 0; round < rounds_of(120); round++) {
        picture p = random_picture(&random, round % 2 * 24);
        p.desc.shutter = 0;
        uint32_t spawned = next_random(&random) | 1;
        assert_blocks_equal(draw(context, memory_for(state), &p),
                            draw_some_spawned(context, memory_for(state), &p, spawned, p.desc.time),
                            round);
    }
    trispawn_context_destroy(context);
}

/* So ids run on from one layer to the next, and nothing is rounded between them. */
static void assert_layers_equal_one(void **state, trispawn_context *context, picture p, int round) {
    trispawn_context *cpu = cpu_context(0, TRISPAWN_SIMD_AUTO);
    p.count = 1;
    block whole = draw(cpu, TRISPAWN_MEMORY_HOST, &p);
    for (; p.count < MOST_LAYERS; p.count++) {
        trispawn_spawn_desc *lower = &p.scenes[p.count - 1], *upper = lower + 1;
        *upper = *lower;
        lower->count /= 3;
        upper->first += lower->count;
        upper->count -= lower->count;
        p.looks[p.count] = p.looks[0];
    }
    assert_blocks_equal(whole, draw(context, memory_for(state), &p), round);
    trispawn_context_destroy(cpu);
}

static void a_scene_cut_into_layers_keeps_its_pixels(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 5;
    for (int round = 0; round < rounds_of(60); round++)
        assert_layers_equal_one(state, context, random_picture(&random, 0), round);
    trispawn_context_destroy(context);
}

static void layers_of_several_passes_keep_their_pixels(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    uint64_t random = 6;
    for (int round = 0; round < 4; round++) {
        picture p = random_picture(&random, 0);
        trispawn_spawn_desc *scene = &p.scenes[0];
        p.desc = p.looks[0] = (trispawn_draw_desc)TRISPAWN_DRAW_DESC_INIT;
        p.desc.rule = round < 2 ? TRISPAWN_RULE_SMOOTH : (trispawn_rule)(2 * round - 2);
        p.desc.time = 5;
        p.looks[0].blend = round == 1 ? TRISPAWN_BLEND_ADD : TRISPAWN_BLEND_OVER;
        p.frame.width = p.frame.height = 600;
        *scene = (trispawn_spawn_desc)TRISPAWN_SPAWN_DESC_INIT;
        scene->count = 3000000;
        scene->radius = trispawn_uniform(0.1f, 0.6f);
        scene->opacity = trispawn_uniform(0, 0.3f);
        scene->speed = trispawn_uniform(0, 2);
        assert_layers_equal_one(state, context, p, round);
    }
    trispawn_context_destroy(context);
}

static void the_shutter_is_the_mean_of_its_moments(void **state) {
    static composite sum;
    trispawn_context *context = context_for(state);
    for (uint32_t channels = 3; channels <= 4; channels++) {
        trispawn_frame frame = new_frame(WIDTH, HEIGHT, channels, TRISPAWN_LAYOUT_INTERLEAVED, 0);
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        scene.width = WIDTH;
        scene.height = HEIGHT;
        scene.radius = scene.speed = trispawn_uniform(2, 6);
        desc.background = (trispawn_background)(channels == 4);
        memset(sum, 0, sizeof sum);
        for (int k = 0; k < 16; k++) {
            desc.time = 2 + ((float)k + 0.5f) / 8;
            assert_ok(context, trispawn_render(context, &scene, &desc, &frame));
            for (size_t p = 0; p < PIXELS; p++)
                for (size_t c = 0; c < 4; c++) {
                    const uint8_t *pixel = frame.pixels + p * channels;
                    sum[p][c] +=
                        (c < 3 ? pixel[c] : 255) * (channels == 4 ? pixel[3] / 255.0 : 1) / 16;
                }
        }
        assert_true(distance(sum, &frame) > 50);
        desc.time = 3;
        desc.shutter = 2;
        assert_ok(context, trispawn_render(context, &scene, &desc, &frame));
        assert_true(distance(sum, &frame) <= (channels == 4 ? 1.1 : 0.5));
        free(frame.pixels);
    }
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(layers_and_light_match_a_float64_compositor),
        test_on_both(faint_layers_add_up),
        test_on_both(every_back_end_gives_the_same_pixels),
        test_on_both(a_batch_is_its_scenes),
        test_on_both(ten_million_loops_later_is_the_same_picture),
        test_on_both(moved_arrays_may_stand_in_for_any_layer),
        test_on_both(a_scene_cut_into_layers_keeps_its_pixels),
        test_on_both(layers_of_several_passes_keep_their_pixels),
        test_on_both(the_shutter_is_the_mean_of_its_moments),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
