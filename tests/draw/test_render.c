/* Whole scenes: chunks, bands, batches and the early stop must never show in the pixels. */
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

static trispawn_spawn_desc scene_of(uint64_t count, uint32_t width, uint32_t height, float smallest,
                                    float largest, float faintest, float strongest) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = count;
    scene.width = width;
    scene.height = height;
    scene.radius = trispawn_uniform(smallest, largest);
    scene.opacity = trispawn_uniform(faintest, strongest);
    return scene;
}

static uint64_t render_hash(trispawn_context *context, const trispawn_spawn_desc *scene,
                            trispawn_rule rule) {
    trispawn_frame frame =
        new_frame(scene->width, scene->height, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
    desc.rule = rule;
    assert_ok(context, trispawn_render(context, scene, &desc, &frame));
    uint64_t hash = hash_bytes(frame.pixels, frame.frame_pitch);
    free(frame.pixels);
    return hash;
}

static void the_standard_scenes_equal_the_cpu_gpu(void **state) {
    (void)state;
    skip_if_small();
    trispawn_context *gpu = gpu_context(), *cpu = cpu_context(0, TRISPAWN_SIMD_AUTO);
    const trispawn_spawn_desc scenes[] = {
        scene_of(100, 640, 480, 10, 60, 0.3f, 1.8f),
        scene_of(10000, 1920, 1080, 10, 60, 0.3f, 1),
        scene_of(1000000, 3840, 2160, 10, 60, 0.3f, 1),
        scene_of(1000000, 3840, 2160, 1, 4, 0.3f, 1),
        scene_of(100000, 3840, 2160, 10, 60, 0.02f, 0.1f),
        scene_of(1000000, 3840, 2160, 10, 60, 0.3f, 1.8f),
    };
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++)
        for (int rule = 0; rule <= TRISPAWN_RULE_IDS; rule++)
            assert_int_equal(render_hash(gpu, &scenes[i], rule),
                             render_hash(cpu, &scenes[i], rule));
    trispawn_context_destroy(gpu);
    trispawn_context_destroy(cpu);
}

/* The same triangles in one chunk, and scattered among millions that are invisible. */
static void chunks_and_bands_do_not_show(void **state) {
    enum { SHOWN = 2000, SPACING = 1800 };
    trispawn_context *context = context_for(state);
    /* So wide that 192 rows take two bands. */
    uint32_t width = getenv("TRISPAWN_SMALL") ? 1024 : TRISPAWN_MAX_SIDE;
    trispawn_frame frame = new_frame(width, 192, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_spawn_desc scene = scene_of(SHOWN, 900, 192, 5, 90, 0.05f, 1.3f);
    trispawn_particles few = TRISPAWN_PARTICLES_INIT, many = TRISPAWN_PARTICLES_INIT;
    few.count = SHOWN;
    many.count = (uint64_t)SHOWN * SPACING;
    trispawn_buffer *buffer;
    assert_ok(context, trispawn_alloc_particles(context, &few, &buffer));
    assert_ok(context, trispawn_spawn(context, &scene, &few));
    float *arrays = calloc(many.count, 5 * sizeof(float) + 3);
    float **to[] = {&many.x, &many.y, &many.radius, &many.angle, &many.opacity};
    const float *from[] = {few.x, few.y, few.radius, few.angle, few.opacity};
    many.color = (uint8_t *)(arrays + 5 * many.count);
    for (size_t a = 0; a < 5; a++) {
        *to[a] = arrays + a * many.count;
        for (size_t i = 0; i < SHOWN; i++) {
            (*to[a])[i * SPACING] = from[a][i];
            memcpy(many.color + 3 * i * SPACING, few.color + 3 * i, 3);
        }
    }
    for (int rule = 0; rule <= TRISPAWN_RULE_CIMG; rule++) {
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        desc.rule = rule;
        desc.background_color = 0x204060;
        assert_ok(context, trispawn_draw_particles(context, &desc, &few, &frame));
        uint64_t expected = hash_bytes(frame.pixels, frame.frame_pitch);
        memset(frame.pixels, 0, frame.frame_pitch);
        assert_ok(context, trispawn_draw_particles(context, &desc, &many, &frame));
        assert_int_equal(hash_bytes(frame.pixels, frame.frame_pitch), expected);
    }
    free(arrays);
    free(frame.pixels);
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}

/* Drawing them all would take days. */
static void a_trillion_triangles_show_only_their_top(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_spawn_desc all = scene_of(1000000000000, 150, 100, 10, 60, 0.3f, 1.8f), top = all;
    top.count = 2000;
    top.first = all.count - top.count;
    for (int rule = 0; rule <= TRISPAWN_RULE_CIMG; rule++)
        assert_int_equal(render_hash(context, &all, rule), render_hash(context, &top, rule));
    trispawn_context_destroy(context);
}

static void a_batch_holds_the_scenes_in_order(void **state) {
    enum { PICTURES = 5, W = 70, H = 50 };
    trispawn_context *context = context_for(state);
    const uint64_t counts[] = {0, 60, 30000}; /* the last is too many for one chunk on the CPU */
    trispawn_frame batch = TRISPAWN_FRAME_INIT;
    batch.width = W;
    batch.height = H;
    batch.count = PICTURES;
    trispawn_frame copy = batch;
    static uint8_t pixels[PICTURES][H][W][3];
    copy.pixels = pixels[0][0][0];
    batch.memory = memory_for(state);
    trispawn_buffer *buffer;
    assert_ok(context, trispawn_alloc_frame(context, &batch, &buffer));
    for (size_t i = 0; i < 3; i++)
        for (int rule = 0; rule <= TRISPAWN_RULE_IDS; rule++) {
            trispawn_spawn_desc scene = scene_of(counts[i], W, H, 2, 20, 0.3f, 1.8f);
            trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
            desc.rule = rule;
            scene.scene = 9;
            assert_ok(context, trispawn_render(context, &scene, &desc, &batch));
            assert_ok(context, trispawn_copy_frame(context, &copy, &batch));
            for (int k = 0; k < PICTURES; k++, scene.scene++)
                assert_int_equal(hash_bytes(pixels[k], sizeof pixels[k]),
                                 render_hash(context, &scene, rule));
        }
    trispawn_buffer_destroy(buffer);
    trispawn_context_destroy(context);
}

/* Doubling is exact in float32, so it must not matter whether it comes before or after spawning. */
static void scaling_equals_a_larger_scene(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_spawn_desc scenes[] = {scene_of(90, 100, 80, 5, 70, 0.3f, 1),
                                    scene_of(90, 200, 160, 10, 140, 0.3f, 1)};
    trispawn_frame frame = new_frame(200, 160, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
        desc.scale = i ? 1 : 2;
        desc.outline_width = i ? 3 : 1.5f;
        desc.wrap = 1;
        assert_ok(context, trispawn_render(context, &scenes[i], &desc, &frame));
        hashes[i] = hash_bytes(frame.pixels, frame.frame_pitch);
    }
    assert_int_equal(hashes[0], hashes[1]);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static int stop_halfway(void *user, double done) {
    double *latest = user;
    assert_true(done >= *latest && done <= 1);
    *latest = done;
    return done > 0.5;
}

static void progress_rises_and_can_cancel(void **state) {
    skip_if_small();
    trispawn_context *context = context_for(state);
    trispawn_spawn_desc scene = scene_of(10000000, 64, 64, 1, 2, 0, 0);
    trispawn_frame frame = new_frame(64, 64, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    double latest = 0;
    trispawn_set_progress(context, stop_halfway, &latest);
    assert_int_equal(trispawn_render(context, &scene, NULL, &frame), TRISPAWN_CANCELLED);
    assert_true(latest > 0.5 && latest < 1);
    trispawn_set_progress(context, NULL, NULL);
    scene.count = 10;
    assert_ok(context, trispawn_render(context, &scene, NULL, &frame));
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void a_huge_frame_equals_the_cpu_gpu(void **state) {
    (void)state;
    skip_if_small();
    trispawn_context *gpu = gpu_context(), *cpu = cpu_context(0, TRISPAWN_SIMD_AUTO);
    trispawn_spawn_desc scene = scene_of(3000000, 16384, 16384, 10, 60, 0.3f, 1.8f);
    trispawn_frame ours = new_frame(16384, 16384, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    trispawn_frame theirs = new_frame(16384, 16384, 3, TRISPAWN_LAYOUT_INTERLEAVED, 0);
    assert_ok(gpu, trispawn_render(gpu, &scene, NULL, &ours));
    assert_ok(cpu, trispawn_render(cpu, &scene, NULL, &theirs));
    assert_true(memcmp(ours.pixels, theirs.pixels, ours.frame_pitch) == 0);
    free(ours.pixels);
    free(theirs.pixels);
    trispawn_context_destroy(gpu);
    trispawn_context_destroy(cpu);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standard_scenes_equal_the_cpu_gpu),
        test_on_both(chunks_and_bands_do_not_show),
        test_on_both(a_trillion_triangles_show_only_their_top),
        test_on_both(a_batch_holds_the_scenes_in_order),
        test_on_both(scaling_equals_a_larger_scene),
        test_on_both(progress_rises_and_can_cancel),
        cmocka_unit_test(a_huge_frame_equals_the_cpu_gpu),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
