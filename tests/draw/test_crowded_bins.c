/* Shapes that crowd into a few bins, which the GPU paints another way, give the CPU's pixels. */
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

static void several_passes_gpu(void **state) {
    (void)state;
    static const char *const RECIPES[] = {"count = 7e6\nopacity = 1e-5..1e-3\nrule = sharp",
                                          "count = 7e6\nopacity = 1e-5..0.01"};
    skip_if_small();
    compare(RECIPES, 2);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_painter_gpu),
                                       cmocka_unit_test(several_passes_gpu)};
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
