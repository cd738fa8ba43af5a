/* The run coder: libpng must read back the pixels, and every device must give the same bytes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/encoded.h"

static bool small_only(void) {
    return getenv("TRISPAWN_SMALL") != NULL;
}

/* The files must equal those of one portable thread on packed pixels. Returns their total size. */
static size_t check_pixels(trispawn_context *context, trispawn_memory memory, trispawn_frame frame,
                           uint8_t *pixels, uint64_t seed, const char *const *recipes) {
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.encoder = TRISPAWN_ENCODER_RUNS;
    desc.recipes = recipes;
    trispawn_frame packed = shape_of(frame.width, frame.height, frame.channels, frame.count);
    packed.pixels = pixels;
    frame.memory = memory;
    trispawn_buffer *buffer =
        place_pixels(context, &frame, seed % 4 ? seed % 19 : 0, packed.pixels);
    trispawn_context *plain = cpu_context(1, TRISPAWN_SIMD_PORTABLE);
    encoded files = encode_all(context, &desc, &frame), twins = encode_all(plain, &desc, &packed);
    assert_decodes_to(&files, &packed, packed.pixels);
    assert_same_files(&files, &twins);
    size_t bytes = 0;
    for (uint32_t i = 0; i < files.count; i++)
        bytes += files.files[i].bytes;
    free_encoded(&files);
    free_encoded(&twins);
    trispawn_context_destroy(plain);
    trispawn_buffer_destroy(buffer);
    return bytes;
}

static size_t check(trispawn_context *context, trispawn_memory memory, trispawn_frame frame,
                    pattern kind, uint64_t seed, const char *const *recipes) {
    uint8_t *pixels = make_pixels(&frame, kind, seed);
    size_t bytes = check_pixels(context, memory, frame, pixels, seed, recipes);
    free(pixels);
    return bytes;
}

static void random_frames_read_back(void **state) {
    trispawn_context *context = context_for(state);
    uint64_t random = 1;
    for (int round = 0; round < (small_only() ? 14 : 350); round++) {
        trispawn_frame frame = shape_of(1 + random_below(&random, round % 3 ? 300 : 9),
                                        1 + random_below(&random, round % 5 ? 40 : 700),
                                        3 + random_below(&random, 2), 1 + random_below(&random, 3));
        frame.layout = (trispawn_layout)random_below(&random, 2);
        check(context, memory_for(state), frame, (pattern)(round % PATTERN_COUNT),
              next_random(&random), NULL);
    }
    trispawn_context_destroy(context);
}

/* Widths at the ends of a span, of each distance symbol, and of deflate's window. */
static void every_awkward_width_reads_back(void **state) {
    static const uint32_t WIDTHS[] = {1,    2,    3,    4,    5,     63,    64,    65,    66,
                                      127,  128,  129,  256,  341,   1024,  1365,  4096,  8189,
                                      8190, 8191, 8192, 8193, 10920, 10921, 10922, 32768, 65536};
    trispawn_context *context = context_for(state);
    for (size_t i = 0; i < (small_only() ? 8 : sizeof WIDTHS / sizeof *WIDTHS); i++)
        for (uint32_t channels = 3; channels <= 4; channels++) {
            check(context, memory_for(state), shape_of(WIDTHS[i], 1, channels, 1), PATTERN_NOISE, i,
                  NULL);
            check(context, memory_for(state), shape_of(WIDTHS[i], 35, channels, 1), PATTERN_SHAPES,
                  i, NULL);
        }
    trispawn_context_destroy(context);
}

static void each_pattern_is_as_small_as_it_should_be(void **state) {
    static const double MOST_OF_RAW[PATTERN_COUNT] = {
        [PATTERN_ONE_COLOR] = 0.008, [PATTERN_NOISE] = 1.01,     [PATTERN_SHAPES] = 0.2,
        [PATTERN_GRADIENT] = 0.3,    [PATTERN_TWO_COLORS] = 0.2, [PATTERN_SKEWED] = 0.4,
        [PATTERN_MIXED] = 0.5};
    if (small_only())
        skip();
    trispawn_context *context = context_for(state);
    for (int kind = 0; kind < PATTERN_COUNT; kind++)
        for (uint32_t channels = 3; channels <= 4; channels++) {
            size_t bytes = check(context, memory_for(state), shape_of(1001, 500, channels, 1),
                                 (pattern)kind, 4, NULL);
            assert_in_range(bytes, 1, MOST_OF_RAW[kind] * 1001 * 500 * channels);
        }
    trispawn_context_destroy(context);
}

/* Rows of one colour but for `marks` short strokes in all. The caller frees them. */
static uint8_t *make_sparse(const trispawn_frame *shape, uint32_t marks, uint64_t *random) {
    uint32_t count = shape->width * shape->height * shape->count;
    uint8_t *pixels = make_pixels(shape, PATTERN_ONE_COLOR, 0);
    if (random_below(random, 2))
        memset(pixels, 0, (size_t)count * shape->channels);
    for (; marks > 0; marks--) {
        uint32_t at = random_below(random, count), color = next_random(random);
        for (uint32_t n = 1 + random_below(random, marks % 4 ? 3 : 150); n > 0 && at < count; n--)
            memcpy(pixels + (size_t)at++ * shape->channels, &color, shape->channels);
    }
    return pixels;
}

static void nearly_blank_frames_read_back(void **state) {
    static const uint32_t WIDTHS[] = {1,   2,   63,  64,  65,   66,   87,    88,
                                      129, 130, 131, 700, 1920, 3000, 16384, 16385};
    trispawn_context *context = context_for(state);
    uint64_t random = 2;
    for (size_t round = 0; round < (small_only() ? 14 : 128); round++) {
        uint32_t width = WIDTHS[round % (sizeof WIDTHS / sizeof *WIDTHS)];
        trispawn_frame frame = shape_of(width, 1 + random_below(&random, width > 3000 ? 12 : 70),
                                        3 + random_below(&random, 2), 1 + random_below(&random, 3));
        frame.layout = (trispawn_layout)random_below(&random, 2);
        uint32_t marks = random_below(&random, 2 + width * frame.height * frame.count / 300);
        uint8_t *pixels = make_sparse(&frame, round % 5 ? marks : 0, &random);
        check_pixels(context, memory_for(state), frame, pixels, next_random(&random), NULL);
        free(pixels);
    }
    trispawn_context_destroy(context);
}

/* Deflate's matches have 3 to 258 bytes, so some runs leave a rest that is too short for one. */
static void runs_of_every_length_read_back(void **state) {
    trispawn_context *context = context_for(state);
    for (uint32_t channels = 3; channels <= 4; channels++) {
        trispawn_frame frame = shape_of(1100, small_only() ? 70 : 300, channels, 1);
        uint8_t *pixels = make_pixels(&frame, PATTERN_ONE_COLOR, 0);
        for (size_t y = 0; y < frame.height; y++)
            pixels[(y * frame.width + y) * channels] = (uint8_t)y;
        assert_in_range(check_pixels(context, memory_for(state), frame, pixels, 1, NULL), 1,
                        20 * frame.height);
        free(pixels);
    }
    trispawn_context_destroy(context);
}

/* A row may change colour 256 times, its first pixel included, and leave its band sparse. */
static void one_crowded_row_ends_the_long_runs(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = shape_of(16384, 9, 4, 1);
    size_t bytes[2];
    for (size_t more = 0; more < 2; more++) {
        uint8_t *pixels = make_pixels(&frame, PATTERN_ONE_COLOR, 0);
        uint64_t random = 3;
        for (size_t x = 0; x < 255 + more; x++) {
            uint32_t color = next_random(&random);
            memcpy(pixels + (frame.width * 5 + x) * 4, &color, 4);
        }
        bytes[more] = check_pixels(context, memory_for(state), frame, pixels, 1, NULL);
        free(pixels);
    }
    assert_true(bytes[0] + 800 < bytes[1]);
    trispawn_context_destroy(context);
}

static void a_nearly_blank_frame_is_about_as_small_as_stb_makes_it(void **state) {
    if (small_only())
        skip();
    trispawn_context *context = context_for(state), *cpu = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_spawn_desc spawn = TRISPAWN_SPAWN_DESC_INIT;
    spawn.count = 30;
    spawn.width = 1920;
    spawn.height = 1080;
    spawn.radius = trispawn_uniform(3, 10);
    trispawn_frame frame = shape_of(spawn.width, spawn.height, 3, 1), drawn = frame;
    drawn.pixels = make_pixels(&frame, PATTERN_ONE_COLOR, 0);
    assert_ok(cpu, trispawn_render(cpu, &spawn, NULL, &drawn));
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.encoder = TRISPAWN_ENCODER_STB;
    encoded by_stb = encode_all(cpu, &desc, &drawn);
    assert_in_range(check_pixels(context, memory_for(state), frame, drawn.pixels, 4, NULL), 1,
                    by_stb.files[0].bytes * 3 / 2);
    free_encoded(&by_stb);
    free(drawn.pixels);
    trispawn_context_destroy(cpu);
    trispawn_context_destroy(context);
}

static void large_jobs_go_in_rounds(void **state) {
    if (small_only())
        skip();
    enum { COUNT = 20000 };
    trispawn_context *context = context_for(state);
    char long_text[300] = "";
    memset(long_text, '#', sizeof long_text - 1);
    const char **recipes = malloc(COUNT * sizeof *recipes);
    for (size_t i = 0; i < COUNT; i++)
        recipes[i] = i % 7 ? long_text + i % sizeof long_text : NULL;
    check(context, memory_for(state), shape_of(5, 4, 3, COUNT), PATTERN_MIXED, 1, recipes);
    check(context, memory_for(state), shape_of(1, 65536, 4, 2), PATTERN_MIXED, 2, recipes);
    check(context, memory_for(state), shape_of(2500, 1500, 3, 2), PATTERN_MIXED, 3, recipes);
    free(recipes);
    trispawn_context_destroy(context);
}

/* Too large for the GPU's scratch memory, so each picture is coded in parts. */
static void a_huge_frame_is_coded_in_parts_gpu(void **state) {
    (void)state;
    if (small_only())
        skip();
    trispawn_context *context = gpu_context();
    check(context, TRISPAWN_MEMORY_DEVICE, shape_of(32768, 2100, 4, 1), PATTERN_SHAPES, 4, NULL);
    trispawn_context_destroy(context);
}

static void threads_change_nothing(void **state) {
    (void)state;
    for (uint32_t threads = 1; threads <= 27; threads *= 3) {
        trispawn_context *context = cpu_context(threads, TRISPAWN_SIMD_AUTO);
        check(context, TRISPAWN_MEMORY_HOST, shape_of(700, 900, 3, 3), PATTERN_MIXED, 5, NULL);
        trispawn_context_destroy(context);
    }
}

static void check_vectors(trispawn_simd simd) {
    trispawn_context *context = cpu_context(2, simd);
    uint64_t random = 5;
    for (int round = 0; round < (small_only() ? 14 : 210); round++) {
        trispawn_frame frame =
            shape_of(1 + random_below(&random, round % 3 ? 200 : 2500),
                     1 + random_below(&random, 50), 3 + random_below(&random, 2), 1);
        frame.layout = (trispawn_layout)random_below(&random, 2);
        check(context, TRISPAWN_MEMORY_HOST, frame, (pattern)(round % PATTERN_COUNT),
              next_random(&random), NULL);
    }
    trispawn_context_destroy(context);
}

static void avx2_changes_nothing(void **state) {
    (void)state;
    check_vectors(TRISPAWN_SIMD_AVX2);
}

static void avx512_changes_nothing(void **state) {
    (void)state;
    check_vectors(TRISPAWN_SIMD_AVX512);
}

static void files_pass_pngcheck(void **state) {
    (void)state;
    if (system("command -v pngcheck >/dev/null") != 0)
        skip();
    trispawn_context *context = cpu_context(0, TRISPAWN_SIMD_AUTO);
    const uint32_t sizes[][2] = {{1, 1}, {333, 400}, {32768, 3}};
    const char *recipe = "mask = caf\xC3\xA9.png\n";
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.recipes = &recipe;
    for (int i = 0; i < 3 * 2 * 2 * PATTERN_COUNT; i++) {
        trispawn_frame frame = shape_of(sizes[i % 3][0], sizes[i % 3][1], 3 + i / 3 % 2, 1);
        frame.pixels = make_pixels(&frame, (pattern)(i / 12), 6);
        desc.encoder = i / 6 % 2 ? TRISPAWN_ENCODER_RUNS : TRISPAWN_ENCODER_STB;
        char path[32];
        (void)snprintf(path, sizeof path, "%d.png", i);
        assert_ok(context, trispawn_save(context, &desc, &frame, path));
        free(frame.pixels);
    }
    assert_int_equal(system("pngcheck -q *.png"), 0);
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(random_frames_read_back),
        test_on_both(every_awkward_width_reads_back),
        test_on_both(each_pattern_is_as_small_as_it_should_be),
        test_on_both(nearly_blank_frames_read_back),
        test_on_both(runs_of_every_length_read_back),
        test_on_both(one_crowded_row_ends_the_long_runs),
        test_on_both(a_nearly_blank_frame_is_about_as_small_as_stb_makes_it),
        test_on_both(large_jobs_go_in_rounds),
        cmocka_unit_test(a_huge_frame_is_coded_in_parts_gpu),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(avx2_changes_nothing),
        cmocka_unit_test(avx512_changes_nothing),
        test_in_folder(files_pass_pngcheck),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
