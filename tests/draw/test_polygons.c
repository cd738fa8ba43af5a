/* Polygons and their outlines, against float64. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/figures.h"

enum { WIDTH = 83, HEIGHT = 45, PIXELS = WIDTH * HEIGHT };

typedef struct easel {
    trispawn_context *context;
    trispawn_draw_desc desc;
    trispawn_frame frame;
} easel;

static easel open_easel(void **state) {
    trispawn_context *context = context_for(state);
    return (easel){context, TRISPAWN_DRAW_DESC_INIT,
                   new_frame(WIDTH, HEIGHT, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0)};
}

static void close_easel(easel *e) {
    free(e->frame.pixels);
    trispawn_context_destroy(e->context);
}

static trispawn_status draw_polygon(easel *e, const polygon *shape) {
    float corners[2 * TRISPAWN_MAX_CORNERS];
    trispawn_triangles one = TRISPAWN_TRIANGLES_INIT;
    for (int i = 0; i < 2 * shape->count; i++)
        corners[i] = (float)shape->at[i / 2][i % 2];
    one.count = 1;
    one.sides = (size_t)shape->count;
    one.corners = corners;
    return trispawn_draw_triangles(e->context, &e->desc, &one, &e->frame);
}

static trispawn_status draw_placed(easel *e, placing one) {
    trispawn_particles particles = particle_of(&one);
    return trispawn_draw_particles(e->context, &e->desc, &particles, &e->frame);
}

/* Returns the ink that was wanted, in pixels. */
static double assert_covers(const easel *e, int channel, const polygon *shape, double levels,
                            int round) {
    double ink = 0;
    for (int p = 0; p < PIXELS; p++) {
        int x = p % WIDTH, y = p / WIDTH, found = e->frame.pixels[3 * p + channel];
        double share = e->desc.rule == TRISPAWN_RULE_SMOOTH ? polygon_share(shape, x, y)
                                                            : polygon_holds(shape, x, y);
        if (fabs(found - 255 * share) > levels)
            fail_msg("round %d: (%d, %d) is %d, not %.2f", round, x, y, found, 255 * share);
        ink += share;
    }
    return ink;
}

/* It never crosses itself, since its corners go once round a point. A huge one has an edge through
 * the frame. Some have level and upright edges, and corners on pixel centres. */
static polygon random_polygon(uint64_t *random) {
    static const double reaches[] = {0.3, 1.5, 8, 8, 30, 30, 100, 3000, 1e6};
    double reach = reaches[random_below(random, sizeof reaches / sizeof *reaches)];
    double centre[] = {random_between(random, -9, WIDTH + 9),
                       random_between(random, -9, HEIGHT + 9)};
    double start = random_between(random, 0, 7), way = random_below(random, 2) ? 1 : -1;
    bool on_grid = reach > 2 && random_below(random, 3) == 0;
    polygon made = {4 + (int)random_below(random, on_grid || random_below(random, 4) ? 6 : 61),
                    {{0}}};
    for (int k = 0; k < made.count; k++) {
        double angle = start + way * 2 * M_PI * (k + random_between(random, 0, 0.6)) / made.count;
        double far = reach * random_between(random, 0.3, 1);
        made.at[k][0] = far * cos(angle);
        made.at[k][1] = far * sin(angle);
    }
    for (int axis = 0; axis < 2; axis++) {
        double by = centre[axis] - (reach > 50) * (made.at[0][axis] + made.at[1][axis]) / 2;
        for (int k = 0; k < made.count; k++) {
            double place = made.at[k][axis] + by;
            made.at[k][axis] = (float)(on_grid ? floor(2 * place) / 2 : place);
        }
    }
    return made;
}

static void callers_polygons_match_float64(void **state) {
    easel e = open_easel(state);
    uint64_t random = 1;
    double ink = 0;
    for (int round = 0; round < rounds_of(600); round++) {
        polygon shape = random_polygon(&random), exact = snapped(shape);
        e.desc.rule = round % 2 ? TRISPAWN_RULE_SHARP : TRISPAWN_RULE_SMOOTH;
        assert_ok(e.context, draw_polygon(&e, &shape));
        ink += assert_covers(&e, 0, &exact, round % 2 ? 0 : 0.75, round);
    }
    assert_true(ink > 100 * rounds_of(600));
    close_easel(&e);
}

static placing random_placing(uint64_t *random, double least, double most) {
    placing one = {(float)random_between(random, -5, WIDTH + 5),
                   (float)random_between(random, -5, HEIGHT + 5),
                   (float)exp(random_between(random, log(least), log(most))),
                   (float)random_between(random, -400, 400),
                   random_below(random, 2) ? 1 : (float)random_between(random, 0.2, 3),
                   (float)(3 + random_below(random, random_below(random, 5) ? 5 : 30)),
                   random_below(random, 2) ? 0 : (float)random_between(random, 0.2, 0.8),
                   1};
    if (random_below(random, 6) == 0)
        one.sides = one.inner > 0 ? TRISPAWN_BOX : TRISPAWN_MAX_CORNERS, one.inner = 0;
    return one;
}

/* The reference is not snapped here, so a pixel is one of the levels next to the nearest. */
static void named_shapes_match_float64(void **state) {
    easel e = open_easel(state);
    uint64_t random = 2;
    for (int round = 0; round < rounds_of(400); round++) {
        placing one = random_placing(&random, 0.3, 90);
        polygon shape = polygon_of(one), exact = snapped(shape);
        bool crowded = one.inner > 0 && one.sides > 7; /* many edges share a pixel */
        assert_ok(e.context, draw_placed(&e, one));
        assert_covers(&e, 0, crowded ? &exact : &shape, crowded ? 1 : 1.5, round);
    }
    close_easel(&e);
}

static void ids_name_the_top_polygon(void **state) {
    enum { COUNT = 300, SIDES = 9 };
    static float corners[COUNT][SIDES][2];
    static polygon shapes[COUNT];
    easel e = open_easel(state);
    uint64_t random = 3;
    for (int i = 0; i < COUNT; i++) {
        do
            shapes[i] = snapped(random_polygon(&random));
        while (shapes[i].count > SIDES || fabs(signed_area(&shapes[i])) > 200);
        for (int k = 0; k < 2 * SIDES; k++) /* one with fewer repeats its last corner */
            corners[i][k / 2][k % 2] =
                (float)shapes[i].at[k / 2 < shapes[i].count ? k / 2 : shapes[i].count - 1][k % 2];
    }
    trispawn_triangles all = TRISPAWN_TRIANGLES_INIT;
    all.count = COUNT;
    all.sides = SIDES;
    all.corners = corners[0][0];
    e.desc.rule = TRISPAWN_RULE_IDS;
    assert_ok(e.context, trispawn_draw_triangles(e.context, &e.desc, &all, &e.frame));
    for (int p = 0; p < PIXELS; p++) {
        const uint8_t *pixel = e.frame.pixels + 3 * (size_t)p;
        int id = COUNT;
        while (id > 0 && !polygon_holds(&shapes[id - 1], p % WIDTH, p / WIDTH))
            id--;
        assert_int_equal(pixel[0] | pixel[1] << 8 | pixel[2] << 16, id);
    }
    close_easel(&e);
}

/* Of a convex polygon, what is far enough from the line of every edge. The edges of a regular star
 * are all as far from its centre, so it only shrinks. */
static polygon inside_of(placing one, double width) {
    polygon whole = polygon_of(one), inside = whole;
    for (int k = 0; k < whole.count; k++) {
        const double *p = whole.at[k], *q = whole.at[(k + 1) % whole.count];
        double length = hypot(q[0] - p[0], q[1] - p[1]);
        double a = (p[1] - q[1]) / length, b = (q[0] - p[0]) / length;
        if (one.inner > 0) {
            one.radius *= (float)fmax(1 - width / (a * (one.x - p[0]) + b * (one.y - p[1])), 0);
            return polygon_of(one);
        }
        inside = cut_polygon(&inside, a, b, a * p[0] + b * p[1] + width);
    }
    return inside;
}

/* White in a red outline: red is the whole shape, and green its inside. */
static void outlines_follow_the_edge(void **state) {
    easel e = open_easel(state);
    uint64_t random = 4;
    e.desc.outline_color = 0xFF0000;
    for (int round = 0; round < rounds_of(300); round++) {
        placing one = random_placing(&random, 2, 50);
        one.stretch = one.inner > 0 ? 1 : one.stretch;
        one.sides = one.inner > 0 ? fminf(one.sides, 7) : one.sides;
        e.desc.outline_width = (float)random_between(&random, 0.1, round % 3 ? 2 : 12);
        polygon whole = polygon_of(one), inside = inside_of(one, e.desc.outline_width);
        assert_ok(e.context, draw_placed(&e, one));
        assert_covers(&e, 0, &whole, 1.5, round);
        assert_covers(&e, 1, &inside, 1.5, round);
    }
    close_easel(&e);
}

/* Its neck is 4 px wide, so an outline of 3 leaves two insides. */
static void an_outline_fills_a_narrow_neck(void **state) {
    const polygon bone = {12,
                          {{5, 5},
                           {30, 5},
                           {30, 18},
                           {50, 18},
                           {50, 5},
                           {75, 5},
                           {75, 35},
                           {50, 35},
                           {50, 22},
                           {30, 22},
                           {30, 35},
                           {5, 35}}};
    easel e = open_easel(state);
    e.desc.outline_color = 0xFF0000;
    e.desc.outline_width = 3;
    assert_ok(e.context, draw_polygon(&e, &bone));
    assert_covers(&e, 0, &bone, 0.5, 0);
    for (size_t x = 0; x < WIDTH; x++)
        for (size_t y = 0; y < HEIGHT; y++) {
            bool inside = y >= 8 && y < 32 && ((x >= 8 && x < 27) || (x >= 53 && x < 72));
            assert_int_equal(*channel_at(&e.frame, x, y, 1), 255 * inside);
        }
    close_easel(&e);
}

static void wrapped_copies_tile(void **state) {
    easel e = open_easel(state);
    uint64_t random = 5;
    e.desc.wrap = 1;
    for (int round = 0; round < rounds_of(30); round++) {
        placing one = random_placing(&random, 15, 70);
        one.opacity = 0.5f;
        one.sides = fminf(one.sides, 7);
        one.stretch = 1;
        polygon shape = polygon_of(one);
        assert_ok(e.context, draw_placed(&e, one));
        for (int p = 0; p < PIXELS; p++) {
            double through = 1;
            for (int copy = 0; copy < 5 * 7; copy++)
                through *= 1 - polygon_share(&shape, p % WIDTH + (copy % 5 - 2) * WIDTH,
                                             p / WIDTH + (copy / 5 - 3) * HEIGHT) /
                                   2;
            assert_true(fabs(e.frame.pixels[3 * (size_t)p] - 255 * (1 - through)) <= 1);
        }
    }
    close_easel(&e);
}

static void polygons_without_area_cover_nothing(void **state) {
    static const uint8_t black[3 * PIXELS];
    const polygon flat[] = {{4, {{9, 9}, {9, 9}, {9, 9}, {9, 9}}},
                            {4, {{2.5, 3.5}, {12.5, 8.5}, {70.5, 37.5}, {22.5, 13.5}}},
                            {4, {{3, 4.2}, {60, 11.7}, {20, 40}, {60, 11.7}}},
                            {5, {{7.5, 1}, {7.5, 30}, {7.5, 9}, {7.5, 44}, {7.5, 2}}}};
    easel e = open_easel(state);
    for (size_t i = 0; i < 4 * sizeof flat / sizeof *flat; i++) {
        e.desc.rule = (trispawn_rule)(i % 2);
        e.desc.outline_width = (float)(i & 2);
        assert_ok(e.context, draw_polygon(&e, &flat[i / 4]));
        assert_memory_equal(e.frame.pixels, black, sizeof black);
    }
    for (int sides = 0; sides < 6; sides += 5) {
        assert_ok(e.context, draw_placed(&e, (placing){20, 20, 9, 30, 0, (float)sides, 0, 1}));
        assert_memory_equal(e.frame.pixels, black, sizeof black);
    }
    close_easel(&e);
}

static void a_polygon_that_crosses_itself_covers_what_it_winds_round(void **state) {
    const polygon bow = {4, {{5, 5}, {65, 35}, {65, 5}, {5, 35}}};
    const polygon pentagram = {5, {{40, 2}, {52, 40}, {20, 16}, {60, 16}, {28, 40}}};
    easel e = open_easel(state);
    for (int round = 0; round < 4; round++) {
        e.desc.rule = (trispawn_rule)(round % 2);
        assert_ok(e.context, draw_polygon(&e, round < 2 ? &bow : &pentagram));
        assert_covers(&e, 0, round < 2 ? &bow : &pentagram, 0.75, round);
        assert_int_equal(*channel_at(&e.frame, round < 2 ? 10 : 40, 22, 0), 255);
        assert_int_equal(*channel_at(&e.frame, round < 2 ? 60 : 40, 12, 0), 255);
    }
    close_easel(&e);
}

static void irregular_corners_stray_as_far_as_stated(void **state) {
    trispawn_context *context = context_for(state);
    placing one = {0, 0, 100, 0, 1, 6, 0, 1};
    float irregular = 0.6f, wobble;
    trispawn_particles particles = particle_of(&one);
    const trispawn_layer layer = {sizeof layer, NULL, &particles, NULL, NULL};
    double most_round = 0, most_in = 0;
    particles.irregular = &irregular;
    particles.wobble = &wobble;
    for (int i = 0; i < 200; i++) {
        trispawn_contour edge;
        wobble = (float)i;
        assert_ok(context, trispawn_contours(context, NULL, &layer, 0, &edge));
        assert_int_equal(edge.corners, 6);
        for (int k = 0; k < 6; k++) {
            double x = edge.points[k][0], y = edge.points[k][1];
            most_round = fmax(most_round, fabs(remainder(atan2(y, x) * 180 / M_PI - 60 * k, 360)));
            most_in = fmax(most_in, 100 - hypot(x, y));
            assert_true(hypot(x, y) < 100.001);
        }
    }
    assert_true(most_round > 17.5 && most_round < 18.001 && most_in > 29 && most_in < 30.001);
    trispawn_context_destroy(context);
}

static void bad_polygons_are_refused(void **state) {
    const trispawn_status invalid = TRISPAWN_ERROR_INVALID;
    const float no_shapes[][2] = {{2, 0}, {65, 0},  {33, 0.5f}, {4.5f, 0},
                                  {5, 2}, {NAN, 0}, {-3, 0}};
    easel e = open_easel(state);
    for (size_t i = 0; i < sizeof no_shapes / sizeof *no_shapes; i++)
        assert_refused(
            e.context,
            draw_placed(&e, (placing){9, 9, 5, 0, 1, no_shapes[i][0], no_shapes[i][1], 1}), invalid,
            "sides");
    assert_refused(e.context, draw_placed(&e, (placing){9, 9, 5, 0, NAN, 0, 0, 1}), invalid,
                   "finite");
    assert_refused(e.context, draw_placed(&e, (placing){9, 9, 5e6f, 0, 1, 0, 0, 1}), invalid,
                   "4194304");
    assert_refused(e.context, draw_placed(&e, (placing){9, 9, 3e38f, 0, 9, 5, 0, 1}), invalid,
                   " 0");
    polygon square = {4, {{1, 1}, {9, 1}, {9, NAN}, {1, 9}}};
    assert_refused(e.context, draw_polygon(&e, &square), invalid, "finite");
    square.at[2][1] = 5e6;
    assert_refused(e.context, draw_polygon(&e, &square), invalid, "4194304");
    square.at[2][1] = 9;
    e.desc.rule = TRISPAWN_RULE_CIMG;
    assert_refused(e.context, draw_polygon(&e, &square), invalid, "only triangles");
    trispawn_triangles many = TRISPAWN_TRIANGLES_INIT;
    many.sides = TRISPAWN_MAX_CORNERS + 1;
    assert_refused(e.context, trispawn_draw_triangles(e.context, NULL, &many, &e.frame), invalid,
                   "3 to 64");
    close_easel(&e);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(callers_polygons_match_float64),
        test_on_both(named_shapes_match_float64),
        test_on_both(ids_name_the_top_polygon),
        test_on_both(outlines_follow_the_edge),
        test_on_both(an_outline_fills_a_narrow_neck),
        test_on_both(wrapped_copies_tile),
        test_on_both(polygons_without_area_cover_nothing),
        test_on_both(a_polygon_that_crosses_itself_covers_what_it_winds_round),
        cmocka_unit_test(irregular_corners_stray_as_far_as_stated),
        test_on_both(bad_polygons_are_refused),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
