/* What a fit looks like when it is drawn, and what is refused. */
#include <math.h>
#include <stdlib.h>

#include "support/fitting.h"

enum { TRIANGLE = TRISPAWN_FIT_TRIANGLE, DISC = TRISPAWN_FIT_DISC, BOX = TRISPAWN_FIT_BOX };

static trispawn_context *context;

static fitted fit(const trispawn_fit_desc *desc, const trispawn_frame *picture) {
    return fit_in(context, TRISPAWN_MEMORY_HOST, desc, picture);
}

/* Of the fit of `picture` from `expected`, in some of its columns. */
static double error_in(const trispawn_fit_desc *desc, const trispawn_frame *picture,
                       const trispawn_frame *expected, uint32_t from, uint32_t to) {
    fitted made = fit(desc, picture);
    trispawn_frame drawn =
        draw_fit(context, &made, expected->width, expected->height, expected->channels);
    double error = error_between(expected, &drawn, from, to);
    trispawn_buffer_destroy(made.buffer);
    free(drawn.pixels);
    return error;
}

static double error_of(const trispawn_fit_desc *desc, const trispawn_frame *picture) {
    return error_in(desc, picture, picture, 0, picture->width);
}

static uint32_t rows_used(const fitted *made) {
    uint32_t used = 0;
    while (used < made->desc.count && made->particles.radius[used] > 0)
        used++;
    for (uint32_t i = used; i < made->desc.count; i++)
        assert_true(made->particles.radius[i] == 0);
    return used;
}

static void more_shapes_and_effort_leave_less_error(void **state) {
    (void)state;
    trispawn_frame picture = blotted_pictures(96, 64, 3, 1, 1);
    for (uint32_t shapes = 1; shapes <= (TRIANGLE | DISC | BOX);
         shapes += shapes < BOX ? shapes : 3) {
        trispawn_fit_desc one = quick_fit(1, shapes), few = quick_fit(12, shapes),
                          many = quick_fit(60, shapes);
        const double rough = error_of(&few, &picture);
        assert_true(rough < 0.65 * error_of(&one, &picture));
        assert_true(error_of(&many, &picture) < 0.7 * rough);
        few.effort = 5;
        assert_true(error_of(&few, &picture) < rough);
    }
    free(picture.pixels);
}

static void a_drawn_shape_is_found_again(void **state) {
    (void)state;
    float x = 60, y = 45, radius = 16, angle = 25, stretch = 2.2f, opacity = 1,
          sides[] = {3, TRISPAWN_DISC, TRISPAWN_BOX};
    uint8_t color[] = {250, 180, 20};
    for (uint32_t kind = 0; kind < 3; kind++) {
        trispawn_frame picture = new_frame(128, 96, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
        trispawn_particles one = {
            sizeof one, 1, TRISPAWN_MEMORY_HOST, &x, &y, &radius, &angle, NULL, &opacity, color, 3};
        one.stretch = &stretch;
        one.sides = &sides[kind];
        assert_ok(context, trispawn_draw_particles(context, NULL, &one, &picture));
        trispawn_fit_desc desc = quick_fit(1, 1u << kind);
        desc.effort = 5;
        desc.background = 0;
        assert_true(error_of(&desc, &picture) < 4);
        free(picture.pixels);
    }
}

static void a_mix_has_only_its_kinds(void **state) {
    (void)state;
    trispawn_frame picture = blotted_pictures(80, 80, 3, 1, 2);
    trispawn_fit_desc desc = quick_fit(60, TRIANGLE | DISC);
    fitted made = fit(&desc, &picture);
    uint32_t seen[4] = {0};
    for (uint32_t i = 0; i < rows_used(&made); i++)
        seen[(int)made.particles.sides[i]]++;
    assert_true(seen[3] > 5 && seen[TRISPAWN_DISC] > 5 && seen[TRISPAWN_BOX] == 0);
    trispawn_buffer_destroy(made.buffer);
    free(picture.pixels);
}

static void triangles_are_stout_on_a_grid_and_coarse_first(void **state) {
    (void)state;
    trispawn_frame picture = blotted_pictures(128, 128, 3, 1, 3);
    trispawn_fit_desc desc = quick_fit(200, TRIANGLE);
    desc.opacity = 0.625f;
    fitted made = fit(&desc, &picture);
    static float corners[200][6];
    double areas[2] = {0};
    made.particles.sides = NULL;
    const uint32_t used = rows_used(&made);
    assert_true(used > 190);
    assert_ok(context, trispawn_corners(context, NULL, &made.particles, corners[0]));
    for (uint32_t i = 0; i < used; i++) {
        const float *p = corners[i];
        const double twice = fabsf((p[2] - p[0]) * (p[5] - p[1]) - (p[3] - p[1]) * (p[4] - p[0]));
        for (int k = 0; k < 6; k++)
            assert_true(p[k] * 4 == rintf(p[k] * 4));
        for (int k = 0; k < 6; k += 2)
            assert_true(twice / hypotf(p[k] - p[(k + 2) % 6], p[k + 1] - p[(k + 3) % 6]) > 0.8);
        assert_true(made.particles.opacity[i] == 0.625f);
        areas[i >= 40] += twice;
    }
    assert_true(areas[0] / 40 > 3 * areas[1] / 160);
    trispawn_buffer_destroy(made.buffer);
    free(picture.pixels);
}

static void weights_move_the_detail(void **state) {
    (void)state;
    trispawn_frame picture = blotted_pictures(128, 96, 3, 1, 4), weights = flat_picture(2, 1, 0xFF);
    trispawn_fit_desc even = quick_fit(24, TRIANGLE), weighted = even;
    weighted.weights = &weights;
    for (uint32_t side = 0; side < 2; side++) {
        fill_rectangle(&weights, 0, 0, 2, 1, 0xFF);
        fill_rectangle(&weights, side, 0, 1, 1, 0xFFFFFFFF);
        assert_true(error_in(&weighted, &picture, &picture, 64 * side, 64 * side + 64) <
                    0.9 * error_in(&even, &picture, &picture, 64 * side, 64 * side + 64));
    }
    free(picture.pixels);
    free(weights.pixels);
}

static void white_weights_change_nothing(void **state) {
    (void)state;
    trispawn_frame picture = blotted_pictures(600, 40, 3, 1, 4),
                   white = flat_picture(1, 1, 0xFFFFFFFF);
    trispawn_fit_desc even = quick_fit(10, TRIANGLE), weighted = even;
    weighted.weights = &white;
    assert_true(error_of(&weighted, &picture) == error_of(&even, &picture));
    free(picture.pixels);
    free(white.pixels);
}

static void a_cut_out_stays_one_unless_it_has_a_background(void **state) {
    (void)state;
    trispawn_frame picture = flat_picture(96, 64, 0x12345600),
                   laid = flat_picture(96, 64, 0x00FF00FF);
    fill_rectangle(&picture, 40, 10, 40, 40, 0x000000FF);
    fill_rectangle(&laid, 40, 10, 40, 40, 0x000000FF);
    for (uint32_t low_poly = 0; low_poly < 2; low_poly++) {
        trispawn_fit_desc desc = quick_fit(30, TRIANGLE);
        desc.effort = 3;
        desc.low_poly = low_poly;
        assert_true(error_in(&desc, &picture, &picture, 0, 32) == 0);
        assert_true(error_of(&desc, &picture) < 8);
        desc.background = 0x00FF00;
        assert_true(error_in(&desc, &picture, &laid, 0, 96) < 8);
    }
    free(picture.pixels);
    free(laid.pixels);
}

static void plain_pictures_need_no_shapes(void **state) {
    (void)state;
    static const uint32_t cases[][4] = {{1, 1, 0x336699FF, 0x336699},
                                        {70, 50, 0xFF0080FF, 0xFF0080},
                                        {3000, 1, 0x010203FF, 0x010203},
                                        {40, 40, 0xABCDEF00, TRISPAWN_FIT_TRANSPARENT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trispawn_frame picture = flat_picture(cases[i][0], cases[i][1], cases[i][2]);
        trispawn_fit_desc desc = quick_fit(20, TRIANGLE | DISC | BOX);
        fitted made = fit(&desc, &picture);
        assert_int_equal(made.backgrounds[0], cases[i][3]);
        assert_int_equal(rows_used(&made), 0);
        desc.background = 0x808080;
        assert_true(i >= 2 || error_of(&desc, &picture) < 3);
        trispawn_buffer_destroy(made.buffer);
        free(picture.pixels);
    }
}

/* It is reduced, and its sides are cut off. */
static void a_picture_covers_a_frame_of_another_shape(void **state) {
    (void)state;
    trispawn_frame picture = flat_picture(1600, 800, 0xFF0000FF),
                   expected = flat_picture(80, 80, 0x0000FFFF);
    fill_rectangle(&picture, 400, 0, 800, 800, 0x0000FFFF);
    fill_rectangle(&picture, 500, 200, 300, 400, 0xFFFFFFFF);
    fill_rectangle(&expected, 10, 20, 30, 40, 0xFFFFFFFF);
    trispawn_fit_desc desc = quick_fit(10, BOX);
    desc.width = desc.height = 80;
    desc.background = 0x0000FF;
    desc.effort = 4;
    assert_true(error_in(&desc, &picture, &expected, 0, 80) < 5);
    free(picture.pixels);
    free(expected.pixels);
}

#define assert_invalid(change, words)                                                              \
    do {                                                                                           \
        trispawn_fit_desc desc = made.desc;                                                        \
        trispawn_particles rows = made.particles;                                                  \
        change;                                                                                    \
        assert_refused(context, trispawn_fit(context, &desc, &picture, &rows, NULL),               \
                       TRISPAWN_ERROR_INVALID, words);                                             \
    } while (0)

static void bad_requests_are_refused(void **state) {
    (void)state;
    trispawn_frame picture = blotted_pictures(8, 8, 3, 1, 5), two = blotted_pictures(8, 8, 3, 2, 5),
                   none = TRISPAWN_FRAME_INIT;
    const trispawn_fit_desc good = quick_fit(4, TRIANGLE);
    fitted made = fit(&good, &picture);
    assert_invalid(desc.count = 0, "count is 0");
    assert_invalid(desc.count = TRISPAWN_MAX_FIT_COUNT + 1, "1 to 100000");
    assert_invalid(desc.count = 5, "particles.count is 4");
    assert_invalid(desc.shapes = 8, "shapes is 8");
    assert_invalid(desc.shapes = DISC, "particles.stretch is NULL");
    assert_invalid(desc.effort = 10, "effort is 10");
    assert_invalid(desc.opacity = NAN, "opacity is");
    assert_invalid(desc.opacity = 1.5f, "opacity is 1.5");
    assert_invalid(desc.background = 0x3000000, "background");
    assert_invalid(desc.width = 9, "9x0");
    assert_invalid((desc.low_poly = 1, desc.shapes = BOX), "triangles");
    assert_invalid((desc.low_poly = 1, desc.opacity = 0.5f), "opaque");
    assert_invalid(desc.weights = &two, "2 weights for 1");
    assert_invalid(desc.weights = &none, "weights: frame.pixels is NULL");
    assert_invalid(rows.v1 = NULL, "particles.v1 is NULL");
    assert_invalid(rows.color = NULL, "particles.color is NULL");
    trispawn_buffer_destroy(made.buffer);
    free(picture.pixels);
    free(two.pixels);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_shapes_and_effort_leave_less_error),
        cmocka_unit_test(a_drawn_shape_is_found_again),
        cmocka_unit_test(a_mix_has_only_its_kinds),
        cmocka_unit_test(triangles_are_stout_on_a_grid_and_coarse_first),
        cmocka_unit_test(weights_move_the_detail),
        cmocka_unit_test(white_weights_change_nothing),
        cmocka_unit_test(a_cut_out_stays_one_unless_it_has_a_background),
        cmocka_unit_test(plain_pictures_need_no_shapes),
        cmocka_unit_test(a_picture_covers_a_frame_of_another_shape),
        cmocka_unit_test(bad_requests_are_refused),
    };
    filter_tests(argc, argv);
    context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    trispawn_context_destroy(context);
    return failed;
}
