/* A fit is the same on every device, vector width and thread count, in any layout and any batch. */
#include <stdlib.h>

#include "support/fitting.h"

typedef struct request {
    uint32_t width, height, channels, pictures, count, shapes, weights;
    uint32_t frame[2];
    float opacity;
} request;

static const request REQUESTS[] = {
    {90, 70, 3, 1, 260, 1},
    {64, 80, 4, 3, 20, 7, 3},
    {50, 30, 3, 5, 9, 2, 1, {0, 0}, 0.5f},
    {900, 700, 4, 1, 12, 4, 1, {301, 211}},
    {1, 1, 4, 1, 5, 6},
    {60, 40, 4, 2, 30, 1, 2, {45, 45}},
};

/* Of them all, from the portable code on one thread. */
static const uint64_t PINNED = 0x93138b7a429140f7;

static uint64_t hash_of_requests(trispawn_context *context, trispawn_memory memory) {
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof REQUESTS / sizeof *REQUESTS; i++) {
        const request *one = &REQUESTS[i];
        trispawn_frame pictures =
            blotted_pictures(one->width, one->height, one->channels, one->pictures, i);
        trispawn_frame weights = blotted_pictures(33, 21, 3, one->weights ? one->weights : 1, 9);
        trispawn_fit_desc desc = quick_fit(one->count, one->shapes);
        desc.weights = one->weights ? &weights : NULL;
        desc.width = one->frame[0];
        desc.height = one->frame[1];
        desc.opacity = one->opacity;
        desc.seed = i << 40 | i;
        fitted fit = fit_in(context, memory, &desc, &pictures);
        for (uint32_t k = 0; k < one->pictures; k++)
            hash = 31 * hash + hash_of_fit(&fit, k);
        trispawn_buffer_destroy(fit.buffer);
        free(pictures.pixels);
        free(weights.pixels);
    }
    trispawn_context_destroy(context);
    return hash;
}

static void portable_code_gives_the_pinned_shapes(void **state) {
    (void)state;
    assert_int_equal(hash_of_requests(cpu_context(1, TRISPAWN_SIMD_PORTABLE), TRISPAWN_MEMORY_HOST),
                     PINNED);
}

static void so_does_avx2_on_three_threads(void **state) {
    (void)state;
    assert_int_equal(hash_of_requests(cpu_context(3, TRISPAWN_SIMD_AVX2), TRISPAWN_MEMORY_HOST),
                     PINNED);
}

static void so_does_avx512_on_eight_threads(void **state) {
    (void)state;
    assert_int_equal(hash_of_requests(cpu_context(8, TRISPAWN_SIMD_AVX512), TRISPAWN_MEMORY_HOST),
                     PINNED);
}

static void so_does_device_memory_gpu(void **state) {
    (void)state;
    assert_int_equal(hash_of_requests(gpu_context(), TRISPAWN_MEMORY_DEVICE), PINNED);
}

static void so_does_host_memory_gpu(void **state) {
    (void)state;
    assert_int_equal(hash_of_requests(gpu_context(), TRISPAWN_MEMORY_HOST), PINNED);
}

static uint64_t hash_of_one(void **state, trispawn_context *context, const trispawn_fit_desc *desc,
                            const trispawn_frame *pictures, uint32_t which) {
    fitted fit = fit_in(context, memory_for(state), desc, pictures);
    uint64_t hash = hash_of_fit(&fit, which);
    trispawn_buffer_destroy(fit.buffer);
    return hash;
}

static void only_the_pixels_and_the_seed_matter(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_fit_desc desc = quick_fit(16, TRISPAWN_FIT_TRIANGLE);
    for (uint32_t run = 0; run < 3; run++) {
        const uint32_t channels = run ? 4 : 3;
        desc.low_poly = run == 2;
        trispawn_frame batch = blotted_pictures(83, 40, channels, 3, 1);
        trispawn_frame planar = new_frame(83, 40, channels, TRISPAWN_LAYOUT_PLANAR, 5);
        for (size_t i = 0; i < 83 * 40 * channels; i++)
            *channel_at(&planar, i / channels % 83, i / channels / 83, i % channels) =
                batch.pixels[2 * batch.frame_pitch + i];
        for (desc.width = 0; desc.width <= 50; desc.width += 50) {
            desc.height = desc.width;
            const uint64_t hash = hash_of_one(state, context, &desc, &batch, 2);
            assert_int_equal(hash_of_one(state, context, &desc, &planar, 0), hash);
            desc.seed += 1ull << 32;
            assert_int_not_equal(hash_of_one(state, context, &desc, &planar, 0), hash);
        }
        free(batch.pixels);
        free(planar.pixels);
    }
    trispawn_context_destroy(context);
}

typedef struct watcher {
    double done, stop_at;
    const float *radii;
    uint32_t reports, shown;
} watcher;

static int watch(void *user, double done) {
    watcher *own = user;
    assert_true(done >= own->done && done <= 1);
    own->done = done;
    own->reports++;
    for (own->shown = 0; own->shown < 100 && own->radii[own->shown] > 0;)
        own->shown++;
    return done > own->stop_at;
}

static void it_reports_and_can_be_cancelled(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame picture = blotted_pictures(64, 64, 3, 1, 1);
    trispawn_fit_desc desc = quick_fit(100, TRISPAWN_FIT_TRIANGLE);
    fitted fit = fit_in(context, TRISPAWN_MEMORY_HOST, &desc, &picture);
    const uint64_t hash = hash_of_fit(&fit, 0);
    watcher own = {0, 0.02, fit.particles.radius};
    trispawn_set_progress(context, watch, &own);
    desc.effort = TRISPAWN_MAX_EFFORT;
    assert_int_equal(trispawn_fit(context, &desc, &picture, &fit.particles, NULL),
                     TRISPAWN_CANCELLED);
    assert_true(own.reports > 1 && own.done < 0.1);
    assert_true(*state || (own.shown > 0 && hash_of_fit(&fit, 0) != hash));
    own = (watcher){0, 2, fit.particles.radius};
    assert_ok(context, trispawn_fit(context, &fit.desc, &picture, &fit.particles, fit.backgrounds));
    assert_int_equal(hash_of_fit(&fit, 0), hash);
    trispawn_buffer_destroy(fit.buffer);
    free(picture.pixels);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portable_code_gives_the_pinned_shapes),
        cmocka_unit_test(so_does_avx2_on_three_threads),
        cmocka_unit_test(so_does_avx512_on_eight_threads),
        cmocka_unit_test(so_does_device_memory_gpu),
        cmocka_unit_test(so_does_host_memory_gpu),
        test_on_both(only_the_pixels_and_the_seed_matter),
        test_on_both(it_reports_and_can_be_cancelled),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
