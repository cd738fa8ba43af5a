/* Sets of pictures, through the C interface. */
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

enum { PICTURES = 24, WIDTH = 150, HEIGHT = 70, SCENES = 6 };

/* Noise of many sizes, some smaller than the frame. Every third has alpha. */
static trispawn_picture_set *make_set(trispawn_context *context, const char *cache_mb) {
    trispawn_frame frames[PICTURES];
    uint64_t random = 1;
    for (uint32_t i = 0; i < PICTURES; i++) {
        frames[i] = new_frame(1 + i * 11, 1 + random_below(&random, 200), i % 3 ? 3 : 4,
                              TRISPAWN_LAYOUT_INTERLEAVED, 0);
        for (size_t at = 0; at < frames[i].row_pitch * frames[i].height; at++)
            frames[i].pixels[at] = (uint8_t)next_random(&random);
    }
    trispawn_picture_set *set;
    assert_int_equal(setenv("TRISPAWN_PICTURE_CACHE_MB", cache_mb, 1), 0);
    assert_ok(context, trispawn_picture_set_create(context, frames, NULL, PICTURES, &set));
    for (uint32_t i = 0; i < PICTURES; i++)
        free(frames[i].pixels);
    return set;
}

static uint64_t hash_scenes(trispawn_context *context, const trispawn_picture_set *set,
                            uint64_t count, uint32_t channels) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.width = WIDTH;
    scene.height = HEIGHT;
    scene.count = count;
    scene.radius = trispawn_uniform(2, 25);
    scene.shape_count = 2;
    scene.shapes[0].sides = TRISPAWN_BOX;
    scene.shapes[1].sides = TRISPAWN_DISC;
    trispawn_draw_desc look = TRISPAWN_DRAW_DESC_INIT;
    look.fill = TRISPAWN_FILL_IMAGE;
    look.background = TRISPAWN_BACKGROUND_CROP;
    look.fill_set = look.background_set = set;
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    const size_t bytes = (size_t)WIDTH * HEIGHT * channels * SCENES;
    frame.width = WIDTH;
    frame.height = HEIGHT;
    frame.channels = channels;
    frame.count = SCENES;
    frame.pixels = malloc(bytes);
    assert_ok(context, trispawn_render(context, &scene, &look, &frame));
    uint64_t hash = hash_bytes(frame.pixels, bytes);
    free(frame.pixels);
    return hash;
}

/* 1 MiB holds half of the set, so it evicts, and a pass takes one or two pictures. */
static void compare_with_portable(trispawn_context *context) {
    trispawn_context *plain = cpu_context(1, TRISPAWN_SIMD_PORTABLE);
    trispawn_picture_set *whole = make_set(plain, "64"), *partly = make_set(plain, "1");
    for (uint64_t count = 0; count < 100; count = 5 * count + 1) {
        const uint32_t channels = 3 + count % 2;
        const uint64_t expected = hash_scenes(plain, whole, count, channels);
        assert_int_equal(hash_scenes(context, whole, count, channels), expected);
        assert_int_equal(hash_scenes(context, partly, count, channels), expected);
    }
    trispawn_context_destroy(context); /* a set outlives the contexts that it has served */
    trispawn_context_destroy(plain);
    trispawn_picture_set_destroy(whole);
    trispawn_picture_set_destroy(partly);
}

static void test_the_same_bits_whatever_the_cache(void **state) {
    compare_with_portable(context_for(state));
}

static void test_the_same_bits_with_avx2(void **state) {
    (void)state;
    compare_with_portable(cpu_context(3, TRISPAWN_SIMD_AVX2));
}

static void test_bad_requests(void **state) {
    (void)state;
    const trispawn_status invalid = TRISPAWN_ERROR_INVALID;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_frame frames[2] = {new_frame(2, 2, 3, TRISPAWN_LAYOUT_PLANAR, 1), TRISPAWN_FRAME_INIT};
    trispawn_picture_set *set;
    assert_refused(context, trispawn_picture_set_create(context, frames, NULL, 0, &set), invalid,
                   "from 1 to");
    assert_refused(context, trispawn_picture_set_create(context, frames, NULL, 2, &set), invalid,
                   "picture 1 of the set");
    assert_refused(context, trispawn_picture_set_load(context, "no such folder", &set),
                   TRISPAWN_ERROR_FILE, "no such folder");
    assert_null(set);
    trispawn_recipe *recipe;
    assert_ok(context, trispawn_recipe_create(context, &recipe));
    assert_ok(context, trispawn_recipe_add_pictures(context, recipe, "few", frames, NULL, 1));
    assert_ok(context, trispawn_recipe_set(context, recipe, "fill", "image:few"));
    assert_refused(context, trispawn_recipe_set(context, recipe, "color", "image:few"),
                   TRISPAWN_ERROR_FILE, "few is a set");
    trispawn_recipe_destroy(recipe);
    free(frames[0].pixels);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {test_on_both(test_the_same_bits_whatever_the_cache),
                                       cmocka_unit_test(test_the_same_bits_with_avx2),
                                       cmocka_unit_test(test_bad_requests)};
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
