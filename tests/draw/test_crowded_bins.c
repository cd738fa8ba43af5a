/* Shapes that crowd into a few bins, which the GPU and many threads each paint another way, give
 * the pixels of one thread. */
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

static const char CLUMP[] = "size = 333x201\ncount = 60000\nx = normal:128,9\ny = normal:190,12\n"
                            "radius = 0.5..5\nopacity = 0.002..0.05\n";

static uint64_t hash_of_render(trispawn_context *context, const char *more) {
    trispawn_recipe *recipe;
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    trispawn_buffer *pixels;
    assert_ok(context, trispawn_recipe_create(context, &recipe));
    assert_ok(context, trispawn_recipe_read(context, recipe, CLUMP, strlen(CLUMP)));
    assert_ok(context, trispawn_recipe_read(context, recipe, more, strlen(more)));
    assert_ok(context, trispawn_recipe_resolve(context, recipe, NULL, NULL, &frame));
    assert_ok(context, trispawn_alloc_frame(context, &frame, &pixels));
    assert_ok(context, trispawn_render_recipe(context, recipe, 0, &frame));
    uint64_t hash = hash_bytes(frame.pixels, (size_t)frame.width * frame.height * frame.channels);
    trispawn_buffer_destroy(pixels);
    trispawn_recipe_destroy(recipe);
    return hash;
}

static void compare(const char *const *recipes, size_t count) {
    trispawn_context *gpu = gpu_context(), *cpu = cpu_context(0, TRISPAWN_SIMD_AUTO);
    for (size_t i = 0; i < count; i++)
        if (hash_of_render(gpu, recipes[i]) != hash_of_render(cpu, recipes[i]))
            fail_msg("the pixels differ with:\n%s", recipes[i]);
    trispawn_context_destroy(cpu);
    trispawn_context_destroy(gpu);
}

/* Sixteen threads make a stripe crowded, and one does not. */
static void compare_threads(trispawn_simd simd) {
    static const char *const RECIPES[] = {
        "rule = smooth",
        "rule = sharp\nbackground = classic",
        "rule = cimg\nopacity = 0.1..0.5",
        "x = normal:325,20\nopacity = 0.1..1",
        "rule = sharp\nx = normal:128,30\nopacity = 0.1..1",
        "radius = power:0.5,90,3\nblend = add\nbackground = transparent",
        "shape = disc\ncount = 10000",
    };
    trispawn_context *many = cpu_context(16, simd), *one = cpu_context(1, TRISPAWN_SIMD_AUTO);
    for (size_t i = 0; i < sizeof RECIPES / sizeof *RECIPES; i++)
        if (hash_of_render(many, RECIPES[i]) != hash_of_render(one, RECIPES[i]))
            fail_msg("the pixels differ with:\n%s", RECIPES[i]);
    trispawn_context_destroy(one);
    trispawn_context_destroy(many);
}

static void narrow_bins_in_portable_code(void **state) {
    (void)state;
    compare_threads(TRISPAWN_SIMD_PORTABLE);
}

static void narrow_bins_with_avx2(void **state) {
    (void)state;
    compare_threads(TRISPAWN_SIMD_AVX2);
}

static void narrow_bins_with_avx512(void **state) {
    (void)state;
    compare_threads(TRISPAWN_SIMD_AVX512);
}

static void every_painter_gpu(void **state) {
    (void)state;
    static const char *const RECIPES[] = {
        "rule = smooth",
        "rule = sharp\nbackground = classic",
        "shape = disc\nfill = soft\nblend = add\nbackground = transparent",
        "layer = a\nlayer = b\nshape = star:5,0.4+box\nlayer = c\nradius = 1..2",
        "rule = ids\nradius = 0.1..0.4",
        "outline = white\nwrap = yes\nx = normal:0,5",
        "rule = sharp\nshape = disc+square\nopacity = 0.01..0.3",
        "shape = disc+polygon:6\noutline = red\nradius = power:0.5,90,3",
    };
    compare(RECIPES, getenv("TRISPAWN_SMALL") ? 4 : sizeof RECIPES / sizeof *RECIPES);
}

/* A bin that skims thin shapes meets more than a warp can keep, and then more than a list holds. */
static void thin_then_thick_gpu(void **state) {
    (void)state;
#define THIN_THEN_THICK                                                                            \
    "size = 2048x2048\nx = 0..2048\ny = 0..2048\ncount = 100000\nopacity = 0.01..0.3\n"            \
    "layer = low\nlayer = spot\ncount = 3000\nx = 1500..1530\ny = 300..330\n"                      \
    "layer = patch\ncount = 60000\nx = 200..600\ny = 200..600\nlayer = high\nlayer = all\n"
    static const char *const RECIPES[] = {THIN_THEN_THICK "rule = sharp", THIN_THEN_THICK,
                                          THIN_THEN_THICK "shape = disc",
                                          THIN_THEN_THICK "rule = cimg"};
    compare(RECIPES, getenv("TRISPAWN_SMALL") ? 1 : sizeof RECIPES / sizeof *RECIPES);
}

static void several_passes_gpu(void **state) {
    (void)state;
    static const char *const RECIPES[] = {"count = 7e6\nopacity = 1e-5..1e-3\nrule = sharp",
                                          "count = 7e6\nopacity = 1e-5..0.01"};
    skip_if_small();
    compare(RECIPES, 2);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_bins_in_portable_code), cmocka_unit_test(narrow_bins_with_avx2),
        cmocka_unit_test(narrow_bins_with_avx512),      cmocka_unit_test(every_painter_gpu),
        cmocka_unit_test(thin_then_thick_gpu),          cmocka_unit_test(several_passes_gpu)};
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
