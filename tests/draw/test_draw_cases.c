/* Small drawings whose right answer is known, and requests that must be refused. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

static const trispawn_rule BLENDING_RULES[] = {TRISPAWN_RULE_SHARP, TRISPAWN_RULE_SMOOTH};
static const float COVERING[6] = {-100, -100, 300, -100, -100, 300};

static trispawn_draw_desc desc_for(trispawn_rule rule) {
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.rule = rule;
    return desc;
}

/* Draws `count` triangles of one colour and opacity. With `repeat` they are all the first. */
static trispawn_status draw_alike(trispawn_context *context, const trispawn_draw_desc *desc,
                                  const float *corners, size_t count, bool repeat, const char *rgb,
                                  float opacity, const trispawn_frame *frame) {
    float *floats = malloc(count * 7 * sizeof *floats);
    uint8_t *colors = malloc(count * 3);
    for (size_t i = 0; i < count; i++) {
        memcpy(floats + 6 * i, corners + (repeat ? 0 : 6 * i), 6 * sizeof *floats);
        memcpy(colors + 3 * i, rgb, 3);
        floats[6 * count + i] = opacity;
    }
    trispawn_triangles triangles = TRISPAWN_TRIANGLES_INIT;
    triangles.count = count;
    triangles.corners = floats;
    triangles.opacity = floats + 6 * count;
    triangles.color = colors;
    trispawn_status status = trispawn_draw_triangles(context, desc, &triangles, frame);
    free(floats);
    free(colors);
    return status;
}

static size_t count_pixels(const trispawn_frame *frame, const char *pixel) {
    size_t count = 0;
    for (size_t at = 0; at < frame->frame_pitch; at += frame->channels)
        count += memcmp(frame->pixels + at, pixel, frame->channels) == 0;
    return count;
}

static void a_mesh_has_no_seam_or_double_hit(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(16, 16, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_draw_desc desc = desc_for(TRISPAWN_RULE_SHARP);
    for (int half = 0; half < 2; half++) {
        float a = 4 + 0.5f * (float)half, b = a + 8,
              square[] = {a, a, b, a, b, b, a, a, a, b, b, b};
        assert_ok(context,
                  draw_alike(context, &desc, square, 2, false, "\xFF\xFF\xFF", 0.5f, &frame));
        assert_int_equal(count_pixels(&frame, "\x80\x80\x80"), 64);
        assert_int_equal(count_pixels(&frame, "\0\0\0"), 192);
        assert_int_equal(*channel_at(&frame, 4, 4, 0), 128); /* the top and left edges are in */
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void far_and_flat_triangles_draw_nothing(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(32, 32, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    const float nothing[] = {0,  -1e9f, 20, -1e9f, 9, -2e9f, 6, 20,    14,
                             20, 13,    20, 3e38f, 0, 2e38f, 9, 1e38f, 5};
    for (size_t r = 0; r < 2; r++) {
        trispawn_draw_desc desc = desc_for(BLENDING_RULES[r]);
        assert_ok(context, draw_alike(context, &desc, nothing, 3, false, "abc", 1, &frame));
        assert_int_equal(count_pixels(&frame, "\0\0\0"), 32 * 32);
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void a_bad_triangle_is_named(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(32, 32, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_draw_desc desc = desc_for(TRISPAWN_RULE_SMOOTH);
    float corners[18] = {1, 1, 9, 1, 1, 9, 1, 1, 9, 1, 1, NAN, 1, 1, 9, 1, 1, 9};
    const trispawn_status invalid = TRISPAWN_ERROR_INVALID;
    assert_refused(context, draw_alike(context, &desc, corners, 3, false, "abc", 1, &frame),
                   invalid, "triangle 1 has a value that is NaN");
    assert_refused(context, draw_alike(context, &desc, corners, 1, false, "abc", INFINITY, &frame),
                   invalid, "triangle 0 has");
    corners[11] = 5e6f;
    assert_refused(context, draw_alike(context, &desc, corners, 3, false, "abc", 1, &frame),
                   invalid, "triangle 1 reaches past the limit of 4194304");
    corners[11] = 600;
    assert_ok(context, draw_alike(context, &desc, corners, 3, false, "abc", 1, &frame));
    desc.wrap = 1;
    assert_refused(context, draw_alike(context, &desc, corners, 3, false, "abc", 1, &frame),
                   invalid, "triangle 1 is too large to wrap");
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void a_fault_on_a_stream_comes_at_the_next_wait_gpu(void **state) {
    (void)state;
    trispawn_context *context = gpu_context();
    const float corners[6] = {0, 0, 5, 5, NAN, 0};
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    trispawn_triangles triangles = TRISPAWN_TRIANGLES_INIT;
    frame.memory = triangles.memory = TRISPAWN_MEMORY_DEVICE;
    triangles.count = 1;
    triangles.corners = corners;
    trispawn_buffer *pixels, *copy;
    assert_ok(context, trispawn_alloc_frame(context, &frame, &pixels));
    assert_refused(context, trispawn_draw_triangles(context, NULL, &triangles, &frame),
                   TRISPAWN_ERROR_INVALID, "triangles.corners is a host pointer");
    assert_ok(context, trispawn_alloc(context, frame.memory, sizeof corners, &copy));
    triangles.corners = trispawn_buffer_data(copy);
    assert_ok(context, trispawn_copy(context, trispawn_buffer_data(copy), frame.memory, corners,
                                     TRISPAWN_MEMORY_HOST, sizeof corners));
    assert_ok(context, trispawn_draw_triangles(context, NULL, &triangles, &frame));
    assert_refused(context, trispawn_wait(context), TRISPAWN_ERROR_INVALID, "triangle 0 has");
    assert_ok(context, trispawn_wait(context));
    trispawn_buffer_destroy(copy);
    trispawn_buffer_destroy(pixels);
    trispawn_context_destroy(context);
}

static void blending_neither_stalls_nor_drifts(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(20, 20, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    for (size_t r = 0; r < 2; r++) {
        trispawn_draw_desc desc = desc_for(BLENDING_RULES[r]);
        assert_ok(context,
                  draw_alike(context, &desc, COVERING, 1000, true, "\xFF\xFF\xFF", 0.02f, &frame));
        assert_int_equal(count_pixels(&frame, "\xFF\xFF\xFF"), 400);
        desc.background_color = 0x0780FE;
        assert_ok(context,
                  draw_alike(context, &desc, COVERING, 300, true, "\x07\x80\xFE", 0.013f, &frame));
        assert_int_equal(count_pixels(&frame, "\x07\x80\xFE"), 400);
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void alpha_is_kept(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(20, 20, 4, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    for (size_t r = 0; r < 2; r++) {
        trispawn_draw_desc desc = desc_for(BLENDING_RULES[r]);
        desc.background = TRISPAWN_BACKGROUND_TRANSPARENT;
        assert_ok(context, draw_alike(context, &desc, COVERING, 1, true, "\xFF\0\0", 0.5f, &frame));
        assert_int_equal(count_pixels(&frame, "\xFF\0\0\x80"), 400);
        assert_ok(context, draw_alike(context, &desc, COVERING, 2, true, "\xFF\0\0", 0.5f, &frame));
        assert_int_equal(count_pixels(&frame, "\xFF\0\0\xBF"), 400);
        assert_ok(context,
                  draw_alike(context, &desc, COVERING, 1, true, "\xFF\0\0", 0.001f, &frame));
        assert_int_equal(count_pixels(&frame, "\0\0\0\0"), 400);
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void specks_keep_their_ink(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(1000, 1000, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = 10000;
    scene.width = scene.height = 1000;
    scene.radius = trispawn_uniform(0.4f, 0.4f);
    scene.opacity = trispawn_uniform(1, 1);
    scene.red.lo = 255;
    assert_ok(context, trispawn_render(context, &scene, NULL, &frame));
    double ink = 0, area = 10000 * 0.75 * sqrt(3) * 0.4 * 0.4;
    for (size_t at = 0; at < frame.frame_pitch; at += 3)
        ink += frame.pixels[at] / 255.0;
    assert_true(fabs(ink / area - 1) < 0.005);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void the_classic_background_follows_its_formula(void **state) {
    enum { W = 97, H = 61 };
    trispawn_context *context = context_for(state);
    trispawn_frame frame = new_frame(W, H, 3, TRISPAWN_LAYOUT_PLANAR, 3);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.background = TRISPAWN_BACKGROUND_CLASSIC;
    trispawn_triangles none = TRISPAWN_TRIANGLES_INIT;
    assert_ok(context, trispawn_draw_triangles(context, &desc, &none, &frame));
    static double values[H][W][3];
    double least = 0, most = 0;
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) {
            double *v = values[y][x];
            v[0] = x * cos(6.0 * y / H) + y * sin(9.0 * x / W);
            v[1] = x * sin(8.0 * y / H) - y * cos(11.0 * x / W);
            v[2] = x * cos(13.0 * y / H) - y * sin(8.0 * x / W);
            least = fmin(fmin(least, v[0]), fmin(v[1], v[2]));
            most = fmax(fmax(most, v[0]), fmax(v[1], v[2]));
        }
    for (size_t i = 0; i < (size_t)W * H * 3; i++) {
        size_t x = i / 3 % W, y = i / 3 / W;
        assert_true(fabs(*channel_at(&frame, x, y, i % 3) -
                         180 * (values[y][x][i % 3] - least) / (most - least)) < 0.51);
    }
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void assert_stretched(trispawn_context *context, const char *rgba, uint32_t from,
                             const char *expected, uint32_t to) {
    trispawn_frame source = new_frame(from, 1, 4, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_frame frame = new_frame(to, 2, 4, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    memcpy(source.pixels, rgba, source.row_pitch);
    trispawn_picture *picture;
    assert_ok(context, trispawn_picture_create(context, &source, &picture));
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.background = TRISPAWN_BACKGROUND_PICTURE;
    desc.background_picture = picture;
    desc.scaling = TRISPAWN_SCALING_STRETCH;
    trispawn_triangles none = TRISPAWN_TRIANGLES_INIT;
    assert_ok(context, trispawn_draw_triangles(context, &desc, &none, &frame));
    assert_memory_equal(frame.pixels, expected, frame.row_pitch);
    assert_memory_equal(frame.pixels + frame.row_pitch, expected, frame.row_pitch);
    trispawn_picture_destroy(picture);
    free(source.pixels);
    free(frame.pixels);
}

static void a_picture_is_stretched_over_the_frame(void **state) {
    trispawn_context *context = context_for(state);
    assert_stretched(context, "abcdefgh", 2, "abcdefgh", 2);
    assert_stretched(context, "ijklmnop", 2, "ijklmnop", 2); /* not the one that was kept */
    assert_stretched(context, "\0\0\0\xFF\x80\x40\0\xFF", 2,
                     "\0\0\0\xFF\x20\x10\0\xFF\x60\x30\0\xFF\x80\x40\0\xFF", 4);
    assert_stretched(context, "\xFF\0\0\xC8\0\xFF\0\0", 2, "\xFF\0\0\x64", 1); /* no hidden green */
    trispawn_context_destroy(context);
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_frame good = new_frame(8, 8, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
#define assert_bad(change, words)                                                                  \
    do {                                                                                           \
        trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;                                      \
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;                                         \
        trispawn_frame frame = good;                                                               \
        (void)(change);                                                                            \
        assert_refused(context, trispawn_render(context, &scene, &desc, &frame),                   \
                       TRISPAWN_ERROR_INVALID, words);                                             \
    } while (0)
    assert_bad(frame.width = 0, "size is 0x8");
    assert_bad(frame.height = TRISPAWN_MAX_SIDE + 1, "1 to 65536 px");
    assert_bad(frame.row_pitch = 23, "row_pitch is 23");
    assert_bad(frame.row_pitch = SIZE_MAX / 4, "more than memory can hold");
    assert_bad(frame.channels = 1, "channels is 1");
    assert_bad(frame.pixels = NULL, "pixels is NULL");
    assert_bad(frame.memory = TRISPAWN_MEMORY_DEVICE, "the context is for the CPU");
    assert_bad(desc.scale = 0, "scale is 0");
    assert_bad(desc.time = NAN, "time is nan");
    assert_bad(desc.outline_width = -1, "outline_width is -1");
    assert_bad(desc.background = TRISPAWN_BACKGROUND_TRANSPARENT, "4 channels");
    assert_bad(desc.background = TRISPAWN_BACKGROUND_PICTURE, "background_picture is NULL");
    assert_bad((desc.rule = TRISPAWN_RULE_CIMG, desc.wrap = 1), "cannot wrap");
    assert_bad((desc.rule = TRISPAWN_RULE_CIMG_3_5, desc.outline_width = 2),
               "cannot draw an outline");
    assert_bad((desc.rule = TRISPAWN_RULE_IDS, scene.count = 1 << 24), "at most 16777215");
    assert_bad(scene.radius = trispawn_uniform(1, 5e6f), "past the limit of 4194304");
    assert_bad((scene.radius = trispawn_uniform(1, 100), desc.wrap = 1), "too large to wrap");
    free(good.pixels);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(a_mesh_has_no_seam_or_double_hit),
        test_on_both(far_and_flat_triangles_draw_nothing),
        test_on_both(a_bad_triangle_is_named),
        cmocka_unit_test(a_fault_on_a_stream_comes_at_the_next_wait_gpu),
        test_on_both(blending_neither_stalls_nor_drifts),
        test_on_both(alpha_is_kept),
        test_on_both(specks_keep_their_ink),
        test_on_both(the_classic_background_follows_its_formula),
        test_on_both(a_picture_is_stretched_over_the_frame),
        cmocka_unit_test(bad_requests_are_refused),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
