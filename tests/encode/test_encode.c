/* Requests to encode, and the formats that go through stb. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/encoded.h"

static trispawn_encode_desc desc_of(trispawn_format format, trispawn_encoder encoder) {
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.format = format;
    desc.encoder = encoder;
    return desc;
}

static void stb_takes_any_layout(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_encode_desc desc = desc_of(TRISPAWN_FORMAT_PNG, TRISPAWN_ENCODER_STB);
    uint64_t random = 2;
    for (int round = 0; round < 6 * PATTERN_COUNT; round++) {
        trispawn_frame frame =
            shape_of(1 + random_below(&random, round % 3 ? 90 : 2), 1 + random_below(&random, 160),
                     3 + random_below(&random, 2), 1 + random_below(&random, 5));
        frame.layout = (trispawn_layout)random_below(&random, 2);
        frame.memory = memory_for(state);
        uint8_t *pixels = make_pixels(&frame, (pattern)(round % PATTERN_COUNT), random);
        trispawn_buffer *buffer = place_pixels(context, &frame, random_below(&random, 3), pixels);
        encoded files = encode_all(context, &desc, &frame);
        assert_decodes_to(&files, &frame, pixels);
        free_encoded(&files);
        trispawn_buffer_destroy(buffer);
        free(pixels);
    }
    trispawn_context_destroy(context);
}

static void each_png_carries_its_own_recipe(void **state) {
    trispawn_context *context = context_for(state);
    const char *recipes[] = {"seed = 1\n", NULL, "mask = \xE2\x96\xB2.png\n"};
    trispawn_frame frame = shape_of(20, 20, 3, 3);
    frame.memory = memory_for(state);
    uint8_t *pixels = make_pixels(&frame, PATTERN_SHAPES, 1);
    trispawn_buffer *buffer = place_pixels(context, &frame, 0, pixels);
    for (int encoder = TRISPAWN_ENCODER_STB; encoder <= TRISPAWN_ENCODER_RUNS; encoder++) {
        trispawn_encode_desc desc = desc_of(TRISPAWN_FORMAT_AUTO, (trispawn_encoder)encoder);
        desc.recipes = recipes;
        encoded files = encode_all(context, &desc, &frame);
        assert_decodes_to(&files, &frame, pixels);
        for (int i = 0; i < 3; i += 2) {
            assert_memory_equal(files.files[i].data + 37, "iTXttrispawn\0\0\0\0\0", 17);
            assert_memory_equal(files.files[i].data + 54, recipes[i], strlen(recipes[i]));
        }
        assert_memory_equal(files.files[1].data + 37, "IDAT", 4);
        free_encoded(&files);
    }
    trispawn_buffer_destroy(buffer);
    free(pixels);
    trispawn_context_destroy(context);
}

static int stop_at_the_second(void *calls, uint32_t index, const void *file, size_t bytes) {
    (void)file, (void)bytes;
    ++*(int *)calls;
    return index == 1;
}

static void the_receiver_can_stop_a_batch(void **state) {
    trispawn_context *context = context_for(state);
    trispawn_frame frame = shape_of(20, 20, 3, 5);
    frame.memory = memory_for(state);
    uint8_t *pixels = make_pixels(&frame, PATTERN_SHAPES, 1);
    trispawn_buffer *buffer = place_pixels(context, &frame, 0, pixels);
    for (int encoder = TRISPAWN_ENCODER_STB; encoder <= TRISPAWN_ENCODER_RUNS; encoder++) {
        trispawn_encode_desc desc = desc_of(TRISPAWN_FORMAT_PNG, (trispawn_encoder)encoder);
        int calls = 0;
        assert_int_equal(trispawn_encode(context, &desc, &frame, stop_at_the_second, &calls),
                         TRISPAWN_CANCELLED);
        assert_int_equal(calls, 2);
    }
    trispawn_buffer_destroy(buffer);
    free(pixels);
    trispawn_context_destroy(context);
}

static void the_extension_picks_the_format(void **state) {
    (void)state;
    const char *cases[][2] = {{"a.png", "\x89PNG"},   {"no-extension", "\x89PNG"},
                              {"./b", "\x89PNG"},     {"a.JPG", "\xFF\xD8"},
                              {"a.jpeg", "\xFF\xD8"}, {"a.b.bmp", "BM"}};
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_frame frame = shape_of(9, 9, 3, 1);
    frame.pixels = make_pixels(&frame, PATTERN_SHAPES, 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char start[4];
        assert_ok(context, trispawn_save(context, NULL, &frame, cases[i][0]));
        FILE *file = fopen(cases[i][0], "r");
        assert_int_equal(fread(start, 1, sizeof start, file), sizeof start);
        assert_int_equal(fclose(file), 0);
        assert_memory_equal(start, cases[i][1], strlen(cases[i][1]));
    }
    assert_refused(context, trispawn_save(context, NULL, &frame, "a.gif"), TRISPAWN_ERROR_INVALID,
                   "a.gif");
    assert_int_not_equal(access("a.gif", F_OK), 0);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void bad_requests_are_named_and_leave_no_file(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    uint8_t pixels[2][4] = {{1, 2, 3, 254}};
    char *long_text = calloc(TRISPAWN_MAX_RECIPE_BYTES + 2, 1);
    const char *recipe = memset(long_text, '#', TRISPAWN_MAX_RECIPE_BYTES + 1);
    const size_t size = sizeof(trispawn_encode_desc);
    const struct {
        trispawn_encode_desc desc;
        uint32_t width, height, count;
        const char *words;
    } cases[] = {
        {{size, 9, 0, 90, NULL}, 1, 1, 1, "format is 9"},
        {{size, 0, 9, 90, NULL}, 1, 1, 1, "encoder is 9"},
        {{size, 0, 0, 101, NULL}, 1, 1, 1, "jpeg_quality is 101"},
        {{size, 0, 0, 90, &recipe}, 1, 1, 1, "recipes[0] is past the limit"},
        {{size, 0, 0, 90, NULL}, 1, 1, 2, "frame.count is 2"},
        {{size, TRISPAWN_FORMAT_BMP, TRISPAWN_ENCODER_RUNS, 90, NULL}, 1, 1, 1, "only PNG"},
        {{size, 0, TRISPAWN_ENCODER_STB, 90, NULL}, 32768, 32768, 1, "limit of 1073741824 bytes"},
        {{size, TRISPAWN_FORMAT_JPEG, 0, 90, NULL}, 65501, 1, 1, "limit of 65500 px"},
        {{size, TRISPAWN_FORMAT_TGA, 0, 90, NULL}, 1, 65536, 1, "limit of 65535 px"},
        {{size, TRISPAWN_FORMAT_JPEG, 0, 90, NULL}, 1, 1, 1, "transparency"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trispawn_frame frame = shape_of(cases[i].width, cases[i].height, 4, cases[i].count);
        frame.pixels = pixels[0];
        assert_refused(context, trispawn_save(context, &cases[i].desc, &frame, "a"),
                       TRISPAWN_ERROR_INVALID, cases[i].words);
        assert_int_not_equal(access("a", F_OK), 0);
    }
    trispawn_frame poster = shape_of(32768, 32768, 4, 1);
    assert_ok(context, trispawn_check_encode(context, NULL, &poster, "a.png"));
    assert_refused(context, trispawn_check_encode(context, NULL, &poster, "a.bmp"),
                   TRISPAWN_ERROR_INVALID, "32768x32768");
    free(long_text);
    trispawn_context_destroy(context);
}

typedef struct encoding {
    trispawn_context *context;
    trispawn_encode_desc desc;
    trispawn_frame frame;
    uint64_t hash;
} encoding;

static int add_to_hash(void *user, uint32_t index, const void *file, size_t bytes) {
    ((encoding *)user)->hash += hash_bytes(file, bytes) * (index + 1);
    return 0;
}

static void *run_encoding(void *user) {
    encoding *job = user;
    job->hash = 0;
    return trispawn_encode(job->context, &job->desc, &job->frame, add_to_hash, job) ? NULL : job;
}

/* The patterns want different filters, and stb keeps its filter in a global. */
static void threads_with_different_settings_do_not_mix(void **state) {
    (void)state;
    enum { THREADS = 8 };
    encoding jobs[THREADS];
    pthread_t threads[THREADS];
    uint64_t alone[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (encoding){cpu_context(2, TRISPAWN_SIMD_AUTO),
                             desc_of(i < 6 ? TRISPAWN_FORMAT_PNG : TRISPAWN_FORMAT_JPEG,
                                     i == 5 ? TRISPAWN_ENCODER_RUNS : TRISPAWN_ENCODER_STB),
                             shape_of(100 + (uint32_t)i, 100, 3, 12), 0};
        jobs[i].desc.jpeg_quality = 10 * (uint32_t)i + 1;
        jobs[i].frame.pixels = make_pixels(&jobs[i].frame, (pattern)(i % PATTERN_COUNT), 1);
        assert_non_null(run_encoding(&jobs[i]));
        alone[i] = jobs[i].hash;
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_encoding, &jobs[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(jobs[i].hash, alone[i]);
        free(jobs[i].frame.pixels);
        trispawn_context_destroy(jobs[i].context);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(stb_takes_any_layout),
        test_on_both(each_png_carries_its_own_recipe),
        test_on_both(the_receiver_can_stop_a_batch),
        test_in_folder(the_extension_picks_the_format),
        test_in_folder(bad_requests_are_named_and_leave_no_file),
        cmocka_unit_test(threads_with_different_settings_do_not_mix),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
