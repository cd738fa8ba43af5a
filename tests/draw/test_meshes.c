/* Meshes leave no seams. */
#include <math.h>
#include <stdlib.h>

#include "support/figures.h"

static trispawn_spawn_desc white_mesh(uint32_t width, uint32_t height, trispawn_mesh mesh,
                                      float opacity) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.width = width;
    scene.height = height;
    scene.mesh = mesh;
    scene.count = (uint64_t)2 * mesh.columns * mesh.rows;
    scene.angle = scene.velocity = trispawn_uniform(0, 0);
    scene.opacity = trispawn_uniform(opacity, opacity);
    scene.red.lo = scene.green.lo = scene.blue.lo = 255;
    return scene;
}

static trispawn_spawn_desc random_mesh(uint64_t *random, float opacity) {
    uint32_t width = 2 + 2 * random_below(random, 100), height = 2 + 2 * random_below(random, 60);
    uint32_t most = random_below(random, 3) ? 8 : 60;
    trispawn_mesh mesh = {1 + random_below(random, most), 1 + random_below(random, most),
                          fminf((float)random_between(random, 0, 1.5), 1)};
    trispawn_spawn_desc scene = white_mesh(width, height, mesh, opacity);
    scene.seed = next_random(random);
    return scene;
}

/* Frees the frame. */
static void assert_flat(trispawn_frame frame, double level, int round) {
    for (size_t i = 0; i < frame.frame_pitch; i++)
        if (fabs(frame.pixels[i] - level) > 1)
            fail_msg("round %d: (%zu, %zu) is %d, not %.2f", round, i % frame.row_pitch / 3,
                     i / frame.row_pitch, frame.pixels[i], level);
    free(frame.pixels);
}

static trispawn_frame frame_for(const trispawn_spawn_desc *scene, float scale) {
    return new_frame((uint32_t)((float)scene->width * scale),
                     (uint32_t)((float)scene->height * scale), 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
}

static void a_mesh_is_flat(void **state) {
    static const float scales[] = {1, 1, 0.5f, 1.5f, 3};
    trispawn_context *context = context_for(state);
    uint64_t random = 1;
    for (int round = 0; round < rounds_of(300); round++) {
        float opacity = round % 2 ? 0.5f : 1;
        trispawn_spawn_desc scene = random_mesh(&random, opacity);
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        desc.scale = scales[round % 5];
        desc.wrap = round % 3 == 0 && scene.width > 20 && scene.height > 20 &&
                    scene.mesh.columns > 2 && scene.mesh.rows > 2;
        desc.rule = round % 7 ? TRISPAWN_RULE_SMOOTH : TRISPAWN_RULE_SHARP;
        desc.outline_width = round % 11 ? 0 : 1.5f;
        trispawn_frame frame = frame_for(&scene, desc.scale);
        assert_ok(context, trispawn_render(context, &scene, &desc, &frame));
        assert_flat(frame, 255 * opacity, round);
    }
    trispawn_context_destroy(context);
}

/* Two white meshes at opacity 0.5, between black veils at 0.25, over grey. */
static void assert_flat_among_layers(trispawn_context *context, trispawn_spawn_desc lower,
                                     int round) {
    const float corners[] = {-9, -9, 9000, -9, -9, 9000}, opacity = 0.25f;
    const uint8_t black[3] = {0};
    trispawn_spawn_desc upper = lower;
    trispawn_triangles veil = TRISPAWN_TRIANGLES_INIT;
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    const trispawn_layer layers[] = {{sizeof *layers, NULL, NULL, &veil, NULL},
                                     {sizeof *layers, &lower, NULL, NULL, NULL},
                                     {sizeof *layers, &upper, NULL, NULL, NULL},
                                     {sizeof *layers, NULL, NULL, &veil, NULL}};
    upper.seed++;
    veil.count = 1;
    veil.corners = corners;
    veil.opacity = &opacity;
    veil.color = black;
    desc.background_color = 0x505050;
    trispawn_frame frame = frame_for(&lower, 1);
    assert_ok(context, trispawn_draw_layers(context, &desc, layers, 4, &frame));
    assert_flat(frame, 0.75 * (0.75 * 255 + 0.25 * 0.75 * 80), round);
}

static void a_mesh_is_flat_among_layers(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 2;
    for (int round = 0; round < rounds_of(40); round++)
        assert_flat_among_layers(context, random_mesh(&random, 0.5f), round);
    trispawn_context_destroy(context);
}

static void a_mesh_of_several_passes_is_flat(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    assert_flat_among_layers(context, white_mesh(900, 700, (trispawn_mesh){800, 600, 1}, 0.5f), 0);
    trispawn_context_destroy(context);
}

/* A fan round a point, out to the frame's corners and in either winding. */
static void a_callers_triangles_join(void **state) {
    const float corners[][6] = {{31.3f, 17.9f, 0, 0, 70, 0},
                                {31.3f, 17.9f, 70, 40, 70, 0},
                                {70, 40, 0, 40, 31.3f, 17.9f},
                                {0, 0, 31.3f, 17.9f, 0, 40}};
    const float half[] = {0.5f, 0.5f, 0.5f, 0.5f};
    trispawn_context *context = context_for(state);
    trispawn_triangles fan = TRISPAWN_TRIANGLES_INIT;
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    fan.count = 4;
    fan.corners = corners[0];
    for (int round = 0; round < 2; round++) {
        trispawn_frame frame = new_frame(70, 40, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
        fan.opacity = round ? half : NULL;
        desc.blend = TRISPAWN_BLEND_OVER;
        assert_ok(context, trispawn_draw_triangles(context, &desc, &fan, &frame));
        assert_true(*channel_at(&frame, 31, 17, 0) < (round ? 120 : 220));
        desc.blend = TRISPAWN_BLEND_MESH;
        assert_ok(context, trispawn_draw_triangles(context, &desc, &fan, &frame));
        assert_flat(frame, round ? 127.5 : 255, round);
    }
    trispawn_context_destroy(context);
}

static void a_pixel_is_the_mean_of_the_colours_on_it(void **state) {
    enum { WIDTH = 75, HEIGHT = 41, COUNT = 2 * 6 * 4 };
    trispawn_context *context = context_for(state);
    trispawn_spawn_desc scene = white_mesh(WIDTH, HEIGHT, (trispawn_mesh){6, 4, 1}, 1);
    trispawn_frame frame = frame_for(&scene, 1);
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *buffer;
    float corners[COUNT][3][2];
    scene.red.lo = 0;
    particles.count = COUNT;
    assert_ok(context, trispawn_alloc_for_scene(context, &scene, &particles, &buffer));
    assert_ok(context, trispawn_spawn(context, &scene, &particles));
    assert_ok(context, trispawn_corners(context, NULL, &particles, corners[0][0]));
    assert_ok(context, trispawn_render(context, &scene, NULL, &frame));
    double wanted[WIDTH * HEIGHT] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        polygon one = {3, {{0}}};
        for (int k = 0; k < 6; k++)
            one.at[k / 2][k % 2] = corners[i][k / 2][k % 2];
        assert_true(fabs((one.at[0][0] + one.at[1][0] + one.at[2][0]) / 3 - particles.x[i]) < 0.01);
        for (int p = 0; p < WIDTH * HEIGHT; p++)
            wanted[p] += particles.color[3 * i] * polygon_share(&one, p % WIDTH, p / WIDTH);
    }
    for (size_t p = 0; p < (size_t)WIDTH * HEIGHT; p++)
        assert_true(fabs(frame.pixels[3 * p] - wanted[p]) <= 1);
    free(frame.pixels);
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(a_mesh_is_flat),
        test_on_both(a_mesh_is_flat_among_layers),
        test_on_both(a_mesh_of_several_passes_is_flat),
        test_on_both(a_callers_triangles_join),
        test_on_both(a_pixel_is_the_mean_of_the_colours_on_it),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
