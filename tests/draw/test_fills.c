/* Soft shapes and sprites. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/figures.h"

enum { SIDE = 72, PIXELS = SIDE * SIDE };

static uint8_t pixels[PIXELS][3];

static trispawn_status draw_particles(trispawn_context *context, const trispawn_draw_desc *desc,
                                      const trispawn_particles *particles) {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = pixels[0];
    frame.width = frame.height = SIDE;
    return trispawn_draw_particles(context, desc, particles, &frame);
}

static void draw(trispawn_context *context, const trispawn_draw_desc *desc, placing one) {
    trispawn_particles particles = particle_of(&one);
    assert_ok(context, draw_particles(context, desc, &particles));
}

static placing random_box(uint64_t *random, double least, double most) {
    return (placing){(float)random_between(random, 25, 45),
                     (float)random_between(random, 25, 45),
                     (float)random_between(random, least, most),
                     (float)random_between(random, 0, 360),
                     (float)random_between(random, 0.7, 1.5),
                     TRISPAWN_BOX,
                     0,
                     1};
}

static void centre_in_radii(placing one, int pixel, double *u, double *v) {
    int x = pixel % SIDE, y = pixel / SIDE;
    to_radii(one, x + 0.5, y + 0.5, u, v);
}

static trispawn_draw_desc with_sprite(const trispawn_picture *picture) {
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.fill = TRISPAWN_FILL_IMAGE;
    desc.fill_picture = picture;
    desc.scaling = TRISPAWN_SCALING_STRETCH;
    return desc;
}

static void drop_sprite(const trispawn_draw_desc *desc) {
    trispawn_picture_destroy((trispawn_picture *)desc->fill_picture);
}

static void soft_follows_its_formula(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    uint64_t random = 1;
    desc.fill = TRISPAWN_FILL_SOFT;
    for (int round = 0; round < rounds_of(80); round++) {
        placing one = random_box(&random, 4.5, 40);
        one.sides = (float[]){TRISPAWN_DISC, TRISPAWN_BOX, 3, 5}[round % 4];
        one.opacity = (float)random_between(&random, 0.3, 1);
        polygon shape = polygon_of(one);
        draw(context, &desc, one);
        for (int p = 0; p < PIXELS; p++) {
            double u, v, share = round % 4 ? polygon_share(&shape, p % SIDE, p / SIDE) : 1;
            centre_in_radii(one, p, &u, &v);
            double wanted = 255 * one.opacity * share * pow(fmax(1 - u * u - v * v, 0), 2);
            assert_true(fabs(pixels[p][0] - wanted) <= 1);
        }
    }
    trispawn_context_destroy(context);
}

/* Filtering keeps a ramp, so red tells u and green v at any size. */
static void a_sprite_turns_and_stretches_with_its_shape(void **state) {
    enum { WIDTH = 101, HEIGHT = 77 };
    static uint8_t ramp[HEIGHT][WIDTH][4];
    trispawn_context *context = context_for(state);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(ramp[y][x],
                   (uint8_t[]){(uint8_t)lrint(255 * (x + 0.5) / WIDTH),
                               (uint8_t)lrint(255 * (y + 0.5) / HEIGHT), 200, 255},
                   4);
    trispawn_draw_desc desc = with_sprite(picture_of(context, ramp, WIDTH, HEIGHT));
    uint64_t random = 2;
    for (int round = 0; round < rounds_of(60); round++) {
        placing one = random_box(&random, 8, round % 2 ? 20 : 150);
        trispawn_particles particles = particle_of(&one);
        particles.color = (uint8_t[]){255, 255, 51};
        one.opacity = 0.8f;
        assert_ok(context, draw_particles(context, &desc, &particles));
        for (int p = 0; p < PIXELS; p++) {
            double u, v;
            centre_in_radii(one, p, &u, &v);
            if (fabs(u) > 0.8 || fabs(v) > 0.8)
                continue;
            assert_true(fabs(pixels[p][0] - 102 * (u + 1)) < 3);
            assert_true(fabs(pixels[p][1] - 102 * (v + 1)) < 3);
            assert_int_equal(pixels[p][2], 32);
        }
    }
    drop_sprite(&desc);
    trispawn_context_destroy(context);
}

static void a_sprite_of_its_own_size_is_a_copy(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 3;
    trispawn_draw_desc desc = with_sprite(noise_picture(context, &random, SIDE, SIDE));
    const uint8_t *texel = trispawn_picture_pixels(desc.fill_picture, NULL, NULL);
    const placing whole = {SIDE / 2.0f, SIDE / 2.0f, SIDE / 2.0f, 0, 1, TRISPAWN_BOX, 0, 1};
    draw(context, &desc, whole);
    for (size_t p = 0; p < PIXELS; p++)
        for (size_t c = 0; c < 3; c++)
            assert_int_equal(pixels[p][c], lrint(texel[4 * p + c] * texel[4 * p + 3] / 255.0));
    desc.rule = TRISPAWN_RULE_IDS;
    draw(context, &desc, whole);
    for (size_t p = 0; p < PIXELS; p++)
        assert_int_equal(pixels[p][0], texel[4 * p + 3] >= 128);
    drop_sprite(&desc);
    trispawn_context_destroy(context);
}

static void a_small_checkerboard_is_grey(void **state) {
    static uint32_t board[255 * 255];
    trispawn_context *context = context_for(state);
    uint64_t random = 4;
    for (int round = 0; round < rounds_of(30); round++) {
        uint32_t side = (uint32_t[]){128, 255, 90}[round % 3];
        for (uint32_t i = 0; i < side * side; i++)
            board[i] = (i % side + i / side) % 2 ? 0xFFFFFFFF : 0xFF000000;
        trispawn_draw_desc desc = with_sprite(picture_of(context, board, side, side));
        placing one = random_box(&random, 2, 20);
        polygon shape = polygon_of(one);
        draw(context, &desc, one);
        for (int p = 0; p < PIXELS; p++)
            assert_true(fabs(pixels[p][0] - 127.5 * polygon_share(&shape, p % SIDE, p / SIDE)) < 4);
        drop_sprite(&desc);
    }
    trispawn_context_destroy(context);
}

/* A yellow disc among clear black texels, over white: only blue may fall. */
static void a_cut_out_has_no_dark_fringe(void **state) {
    uint32_t disc[31 * 31];
    trispawn_context *context = context_for(state);
    for (int y = -15; y <= 15; y++)
        for (int x = -15; x <= 15; x++)
            disc[31 * (y + 15) + x + 15] = x * x + y * y < 120 ? 0xFF00FFFF : 0;
    trispawn_draw_desc desc = with_sprite(picture_of(context, disc, 31, 31));
    uint64_t random = 5;
    desc.background_color = 0xFFFFFF;
    for (int round = 0; round < rounds_of(40); round++) {
        int partial = 0;
        draw(context, &desc, random_box(&random, 2, 35));
        for (int p = 0; p < PIXELS; p++) {
            assert_true(pixels[p][0] == 255 && pixels[p][1] == 255);
            partial += pixels[p][2] > 20 && pixels[p][2] < 235;
        }
        assert_true(partial > 2);
    }
    drop_sprite(&desc);
    trispawn_context_destroy(context);
}

static void only_every_nth_shape_is_filled(void **state) {
    float x[] = {6, 18, 30, 42, 54}, five[] = {5, 5, 5, 5, 5};
    trispawn_context *context = context_for(state);
    trispawn_draw_desc desc = with_sprite(picture_of(context, (uint8_t[]){9, 9, 9, 255}, 1, 1));
    trispawn_particles row = TRISPAWN_PARTICLES_INIT;
    row.count = 5;
    row.x = x;
    row.y = row.radius = five;
    desc.fill_every = 3;
    assert_ok(context, draw_particles(context, &desc, &row));
    for (int i = 0; i < 5; i++)
        assert_int_equal(pixels[5 * SIDE + (int)x[i]][0], i % 3 ? 255 : 9);
    drop_sprite(&desc);
    trispawn_context_destroy(context);
}

static void fills_have_limits(void **state) {
    const trispawn_status invalid = TRISPAWN_ERROR_INVALID;
    trispawn_context *context = context_for(state);
    placing one = {30, 30, 20, 0, 1, TRISPAWN_BOX, 0, 1};
    trispawn_particles particles = particle_of(&one);
    trispawn_draw_desc desc = with_sprite(NULL);
    uint64_t random = 6;
    assert_refused(context, draw_particles(context, &desc, &particles), invalid, "fill_picture");
    desc = with_sprite(noise_picture(context, &random, TRISPAWN_MAX_FILL_SIDE + 1, 1));
    assert_refused(context, draw_particles(context, &desc, &particles), invalid, "16384");
    drop_sprite(&desc);
    desc = with_sprite(noise_picture(context, &random, 1, TRISPAWN_MAX_FILL_SIDE));
    draw(context, &desc, one);
    assert_in_range(pixels[30 * SIDE + 30][0], 50, 78);
    desc.fill_every = 0;
    assert_refused(context, draw_particles(context, &desc, &particles), invalid, "fill_every");
    desc.fill_every = 1;
    desc.fill = TRISPAWN_FILL_SOFT;
    desc.rule = TRISPAWN_RULE_CIMG;
    assert_refused(context, draw_particles(context, &desc, &particles), invalid, "softly");
    drop_sprite(&desc);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(soft_follows_its_formula),
        test_on_both(a_sprite_turns_and_stretches_with_its_shape),
        test_on_both(a_sprite_of_its_own_size_is_a_copy),
        test_on_both(a_small_checkerboard_is_grey),
        test_on_both(a_cut_out_has_no_dark_fringe),
        test_on_both(only_every_nth_shape_is_filled),
        test_on_both(fills_have_limits),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
