/* The low-poly mesh: that it tiles the frame, and follows the picture. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

enum { MAX_PIXELS = 96 * 96, MAX_COUNT = 1200 };

typedef struct picture {
    uint32_t width, height;
    uint8_t pixels[MAX_PIXELS][4];
} picture;

/* A fit, and its picture over nothing. */
typedef struct mesh {
    uint32_t count, background;
    trispawn_vertex vertices[MAX_COUNT][3];
    picture drawn;
} mesh;

typedef uint32_t painter(int x, int y); /* 0xAARRGGBB, with 4 x 4 samples to a pixel */

static uint32_t flat(int x, int y) {
    (void)x, (void)y;
    return 0xFF3060C0;
}

static uint32_t nothing(int x, int y) {
    return flat(x, y) & 0xFFFFFF;
}

static uint32_t slanted(int x, int y) {
    return 3 * x + y < 600 ? 0xFFE02010 : 2 * y - x > 90 ? 0xFF1040D0 : 0xFFF0F0F0;
}

static uint32_t rings(int x, int y) {
    uint32_t left = (uint32_t)((x - 90) * (x - 90) + (y - 120) * (y - 120)) / 900 % 2;
    uint32_t right = (uint32_t)((x - 300) * (x - 300) + (y - 140) * (y - 140)) / 900 % 2;
    uint32_t near = abs(x % 192 - 96) < 80 && abs(y - 128) < 80 ? (x < 192 ? left : right) : 0;
    return 0xFF000000 | (near ? 230u : 30u) << 16 | (uint32_t)(y % 1024 / 4) << 8 | 90;
}

/* An opaque black disc, and a translucent white square. */
static uint32_t cut_out(int x, int y) {
    if ((x - 100) * (x - 100) + (y - 128) * (y - 128) < 80 * 80)
        return 0xFF000000;
    return x >= 240 && x < 360 && y >= 64 && y < 192 ? 0x60FFFFFF : 0;
}

static const picture *paint(picture *to, uint32_t width, uint32_t height, painter *color_at) {
    to->width = width;
    to->height = height;
    for (uint32_t i = 0; i < width * height; i++) {
        uint32_t sums[4] = {0};
        for (int sample = 0; sample < 16; sample++) {
            uint32_t color =
                color_at((int)(i % width) * 4 + sample % 4, (int)(i / width) * 4 + sample / 4);
            for (int c = 0; c < 3; c++)
                sums[c] += (color >> (16 - 8 * c) & 255) * (color >> 24);
            sums[3] += color >> 24;
        }
        for (int c = 0; c < 3; c++)
            to->pixels[i][c] = (uint8_t)(sums[3] ? sums[c] / sums[3] : 0);
        to->pixels[i][3] = (uint8_t)(sums[3] / 16);
    }
    return to;
}

static trispawn_frame frame_of(const picture *of) {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.pixels = (uint8_t *)of->pixels;
    frame.width = of->width;
    frame.height = of->height;
    frame.channels = 4;
    return frame;
}

static trispawn_fit_desc mesh_of(uint32_t count, uint32_t effort) {
    trispawn_fit_desc desc = TRISPAWN_FIT_DESC_INIT;
    desc.low_poly = 1;
    desc.count = count;
    desc.effort = effort;
    return desc;
}

static void fit(const picture *source, trispawn_fit_desc desc, mesh *made) {
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_particles rows = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *buffer;
    trispawn_frame frame = frame_of(source);
    rows.count = desc.count;
    assert_ok(context, trispawn_alloc_for_fit(context, &desc, &rows, &buffer));
    assert_ok(context, trispawn_fit(context, &desc, &frame, &rows, &made->background));
    for (made->count = 0; made->count < desc.count && rows.radius[made->count] > 0;)
        made->count++;

    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
    look.blend = TRISPAWN_BLEND_MESH;
    look.background = TRISPAWN_BACKGROUND_TRANSPARENT;
    made->drawn.width = desc.width ? desc.width : source->width;
    made->drawn.height = desc.width ? desc.height : source->height;
    frame = frame_of(&made->drawn);
    assert_ok(context, trispawn_vertices(context, &look, &rows, made->vertices[0]));
    assert_ok(context, trispawn_draw_particles(context, &look, &rows, &frame));
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}

/* The root mean square over RGB, in columns `from` to `to` - 1. */
static double error_in(const picture *a, const picture *b, uint32_t from, uint32_t to) {
    double sum = 0;
    for (uint32_t i = 0; i < a->width * a->height; i++)
        for (int c = 0; c < 3 && i % a->width >= from && i % a->width < to; c++)
            sum += pow(a->pixels[i][c] - b->pixels[i][c], 2);
    return sqrt(sum / (3.0 * (to - from) * a->height));
}

static double error_of(const picture *source, const mesh *made) {
    return error_in(source, &made->drawn, 0, source->width);
}

static double twice_area(const trispawn_vertex t[3]) {
    return ((double)t[1].x - t[0].x) * ((double)t[2].y - t[0].y) -
           ((double)t[1].y - t[0].y) * ((double)t[2].x - t[0].x);
}

static double least_angle(const trispawn_vertex t[3]) {
    double least = 180;
    for (int i = 0; i < 3; i++) {
        trispawn_vertex a = t[i], b = t[(i + 1) % 3], c = t[(i + 2) % 3];
        double dot = ((double)b.x - a.x) * (c.x - a.x) + ((double)b.y - a.y) * (c.y - a.y);
        least = fmin(least, atan2(twice_area(t), dot) * 180 / M_PI);
    }
    return least;
}

static uint32_t edges_from(const mesh *in, trispawn_vertex from, trispawn_vertex to) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < 3 * in->count; i++) {
        trispawn_vertex a = in->vertices[i / 3][i % 3], b = in->vertices[i / 3][(i + 1) % 3];
        found += a.x == from.x && a.y == from.y && b.x == to.x && b.y == to.y;
    }
    return found;
}

/* Triangles of one winding tile the frame if their areas add up to it, and each edge is on its
 * border or is shared with just one other. */
static void assert_tiles(const mesh *made) {
    float width = (float)made->drawn.width, height = (float)made->drawn.height;
    double total = 0;
    for (uint32_t t = 0; t < made->count; t++) {
        assert_true(twice_area(made->vertices[t]) > 0);
        total += twice_area(made->vertices[t]);
        for (int i = 0; i < 3; i++) {
            trispawn_vertex a = made->vertices[t][i], b = made->vertices[t][(i + 1) % 3];
            bool on_border = (a.x == b.x && (a.x == 0 || a.x == width)) ||
                             (a.y == b.y && (a.y == 0 || a.y == height));
            assert_int_equal(edges_from(made, b, a), !on_border);
        }
    }
    assert_true(total == 2.0 * width * height);
    for (uint32_t i = 0; i < made->drawn.width * made->drawn.height; i++)
        assert_in_range(made->drawn.pixels[i][3], 254, 255);
}

static picture source, weights;
static mesh one, other;

static void it_tiles_the_frame_with_no_slivers(void **state) {
    (void)state;
    static const uint32_t cases[][3] = {{96, 64, 2},   {96, 64, 3},  {96, 64, 8},   {96, 64, 51},
                                        {96, 64, 700}, {33, 95, 90}, {700, 9, 301}, {7, 500, 200}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t count = cases[i][2];
        fit(paint(&source, cases[i][0], cases[i][1], rings), mesh_of(count, 2), &one);
        assert_in_range(one.count, count - 1 - count / 100, count);
        assert_tiles(&one);
        for (uint32_t t = 0; t < one.count; t++)
            assert_true(least_angle(one.vertices[t]) > 3.5);
    }
}

static void it_tiles_a_frame_of_another_size(void **state) {
    (void)state;
    trispawn_fit_desc desc = mesh_of(400, 1);
    paint(&source, 96, 64, rings);
    for (desc.width = 5; desc.width < 200; desc.width += 37) {
        desc.height = 47;
        fit(&source, desc, &one);
        assert_tiles(&one);
    }
}

static void its_edges_follow_the_pictures(void **state) {
    (void)state;
    fit(paint(&source, 96, 64, slanted), mesh_of(16, 5), &one);
    assert_true(error_of(&source, &one) < 2.5);
    /* The pixels along an edge do not tint the flat parts. */
    static const uint32_t places[] = {5 * 96 + 5, 60 * 96 + 60, 5 * 96 + 90};
    for (size_t i = 0; i < 3; i++)
        for (int c = 0; c < 3; c++)
            assert_true(abs(one.drawn.pixels[places[i]][c] - source.pixels[places[i]][c]) <= 1);
}

/* Spare triangles would otherwise trace the mixed pixels along its edges, as a fringe. */
static void a_drawing_gets_clean_edges(void **state) {
    (void)state;
    fit(paint(&source, 96, 64, slanted), mesh_of(300, 3), &one);
    double mixed = 0;
    for (uint32_t t = 0; t < one.count; t++) {
        trispawn_vertex corner = one.vertices[t][0];
        if ((corner.red > 0x40 && corner.red < 0xB0) || (corner.blue > 0x40 && corner.blue < 0xA0))
            mixed += twice_area(one.vertices[t]) / 2;
    }
    assert_true(mixed < 15);
}

static void more_triangles_and_more_effort_give_less_error(void **state) {
    (void)state;
    fit(paint(&source, 96, 64, rings), mesh_of(200, 1), &one);
    fit(&source, mesh_of(200, 5), &other);
    assert_true(error_of(&source, &other) < 0.95 * error_of(&source, &one));
    fit(&source, mesh_of(800, 1), &other);
    assert_true(error_of(&source, &other) < 0.7 * error_of(&source, &one));
}

static uint32_t left_half(int x, int y) {
    (void)y;
    return x < 192 ? 0xFFFFFFFF : 0xFF000000;
}

static void weights_draw_triangles_to_them(void **state) {
    (void)state;
    trispawn_fit_desc desc = mesh_of(300, 3);
    fit(paint(&source, 96, 64, rings), desc, &one);
    trispawn_frame frame = frame_of(paint(&weights, 96, 64, left_half));
    desc.weights = &frame;
    fit(&source, desc, &other);
    assert_tiles(&other);
    assert_true(error_in(&source, &other.drawn, 0, 48) <
                0.9 * error_in(&source, &one.drawn, 0, 48));
    assert_true(error_in(&source, &other.drawn, 48, 96) > error_in(&source, &one.drawn, 48, 96));
}

static void a_cut_out_keeps_its_alpha(void **state) {
    (void)state;
    fit(paint(&source, 96, 64, cut_out), mesh_of(80, 4), &one);
    assert_int_equal(one.background, TRISPAWN_FIT_TRANSPARENT);
    assert_in_range(one.count, 70, 80); /* the transparent ones do not count */
    for (uint32_t t = 0; t < one.count; t++) {
        trispawn_vertex corner = one.vertices[t][0];
        if (corner.x < 52)
            assert_true(corner.alpha == 255 && corner.red == 0);
        else
            assert_true(corner.alpha <= 0x60 && corner.red == 255);
    }
    for (uint32_t i = 0; i < 96 * 64; i++)
        assert_true(abs(one.drawn.pixels[i][3] - source.pixels[i][3]) < 200);
    assert_int_equal(one.drawn.pixels[32 * 96 + 52][3], 0);
    assert_int_equal(one.drawn.pixels[32 * 96 + 25][3], 255);
    assert_in_range(one.drawn.pixels[32 * 96 + 75][3], 0x5E, 0x61);
}

static void plain_and_tiny_pictures_work(void **state) {
    (void)state;
    static const uint32_t cases[][3] = {{96, 64, 300}, {96, 64, 1},  {1, 1, 500},
                                        {1, 1, 1},     {900, 1, 10}, {2, 3, MAX_COUNT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fit(paint(&source, cases[i][0], cases[i][1], flat), mesh_of(cases[i][2], 3), &one);
        assert_memory_equal(one.drawn.pixels, source.pixels,
                            (size_t)4 * source.width * source.height);
        if (i == 0)
            assert_in_range(one.count, 299, 300);
    }
    fit(paint(&source, 96, 64, nothing), mesh_of(100, 3), &one);
    assert_int_equal(one.count, 0);
}

static uint64_t hash_of(const mesh *made) {
    return hash_bytes(made->vertices, made->count * sizeof *made->vertices);
}

static void a_seed_gives_the_same_bits_everywhere(void **state) {
    (void)state;
    trispawn_fit_desc desc = mesh_of(150, 3);
    fit(paint(&source, 96, 64, rings), desc, &one);
    desc.seed = 1ull << 40;
    fit(&source, desc, &other);
    assert_true(hash_of(&one) != hash_of(&other));
    assert_int_equal(hash_of(&one), 0x3f2ae62088d40948);
    fit(paint(&source, 96, 64, cut_out), desc, &one);
    assert_int_equal(hash_of(&one), 0x9b83a0c03c3d1671);
}

typedef struct reports {
    uint32_t count, last;
    double done;
} reports;

static int report(void *user, double done) {
    reports *seen = user;
    assert_true(done >= seen->done && done <= 1);
    seen->done = done;
    return ++seen->count == seen->last;
}

static void it_reports_progress_and_stops_when_asked(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_fit_desc desc = mesh_of(1000, 2);
    trispawn_frame frame = frame_of(paint(&source, 96, 64, rings));
    trispawn_particles rows = TRISPAWN_PARTICLES_INIT;
    trispawn_buffer *buffer;
    rows.count = desc.count;
    assert_ok(context, trispawn_alloc_for_fit(context, &desc, &rows, &buffer));
    reports whole = {0};
    trispawn_set_progress(context, report, &whole);
    assert_ok(context, trispawn_fit(context, &desc, &frame, &rows, NULL));
    assert_true(whole.count > 10 && whole.done > 0.7);
    for (uint32_t last = 1; last <= whole.count; last += 3) {
        reports cut = {.last = last};
        trispawn_set_progress(context, report, &cut);
        assert_int_equal(trispawn_fit(context, &desc, &frame, &rows, NULL), TRISPAWN_CANCELLED);
        assert_int_equal(cut.count, last);
    }
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_tiles_the_frame_with_no_slivers),
        cmocka_unit_test(it_tiles_a_frame_of_another_size),
        cmocka_unit_test(its_edges_follow_the_pictures),
        cmocka_unit_test(a_drawing_gets_clean_edges),
        cmocka_unit_test(more_triangles_and_more_effort_give_less_error),
        cmocka_unit_test(weights_draw_triangles_to_them),
        cmocka_unit_test(a_cut_out_keeps_its_alpha),
        cmocka_unit_test(plain_and_tiny_pictures_work),
        cmocka_unit_test(a_seed_gives_the_same_bits_everywhere),
        cmocka_unit_test(it_reports_progress_and_stops_when_asked),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
