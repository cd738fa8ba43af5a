/* Pictures from frames and from files. tests/cli has other programs' files. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/encoded.h"

/* It frees the picture. */
static void assert_picture(trispawn_picture *picture, const trispawn_frame *shape,
                           const uint8_t *pixels, int tolerance) {
    uint32_t width, height;
    const uint8_t *own = trispawn_picture_pixels(picture, &width, &height);
    assert_int_equal(width, shape->width);
    assert_int_equal(height, shape->height);
    for (size_t i = 0; i < (size_t)width * height; i++)
        for (size_t c = 0; c < 4; c++)
            assert_in_range(abs(*own++ - (c < shape->channels ? *pixels++ : 255)), 0, tolerance);
    trispawn_picture_destroy(picture);
}

static void a_picture_copies_a_frame(void **state) {
    trispawn_context *context = context_for(state);
    for (uint32_t kind = 0; kind < 4; kind++) {
        trispawn_frame frame = shape_of(13, 7, 3 + kind % 2, 1);
        frame.layout = (trispawn_layout)(kind / 2);
        frame.memory = memory_for(state);
        uint8_t *pixels = make_pixels(&frame, PATTERN_NOISE, kind);
        trispawn_buffer *buffer = place_pixels(context, &frame, 5, pixels);
        trispawn_picture *picture;
        assert_ok(context, trispawn_picture_create(context, &frame, &picture));
        trispawn_buffer_destroy(buffer);
        assert_picture(picture, &frame, pixels, 0);
        free(pixels);
    }
    trispawn_context_destroy(context);
}

static encoded sample_file(trispawn_context *context, trispawn_frame *frame, int format,
                           pattern kind) {
    trispawn_encode_desc desc = TRISPAWN_ENCODE_DESC_INIT;
    desc.format = (trispawn_format)format;
    desc.jpeg_quality = 100;
    frame->pixels = make_pixels(frame, kind, 1);
    return encode_all(context, &desc, frame);
}

static void every_format_reads_back(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    for (int format = TRISPAWN_FORMAT_PNG; format <= TRISPAWN_FORMAT_TGA; format++)
        for (uint32_t channels = 3; channels <= (format == TRISPAWN_FORMAT_JPEG ? 3 : 4);
             channels++) {
            trispawn_frame frame = shape_of(37, 21, channels, 1);
            encoded file = sample_file(context, &frame, format, PATTERN_SHAPES);
            write_file("picture", file.files->data, file.files->bytes);
            trispawn_picture *picture;
            assert_ok(context, trispawn_picture_load(context, "picture", &picture));
            assert_picture(picture, &frame, frame.pixels, format == TRISPAWN_FORMAT_JPEG ? 4 : 0);
            free_encoded(&file);
            free(frame.pixels);
        }
    trispawn_context_destroy(context);
}

static void assert_unreadable(trispawn_context *context, const void *data, size_t bytes,
                              trispawn_status status, const char *words) {
    trispawn_picture *picture;
    write_file("broken", data, bytes);
    assert_refused(context, trispawn_picture_load(context, "broken", &picture), status, "broken");
    assert_contains(trispawn_last_error(context), words);
    assert_null(picture);
}

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    for (int format = TRISPAWN_FORMAT_PNG; format <= TRISPAWN_FORMAT_TGA; format++) {
        trispawn_frame frame = shape_of(13, 9, 3, 1);
        encoded file = sample_file(context, &frame, format, PATTERN_SHAPES);
        size_t end_marker = format == TRISPAWN_FORMAT_JPEG ? 2 : 0;
        for (size_t bytes = 0; bytes < file.files->bytes - end_marker; bytes++)
            assert_unreadable(context, file.files->data, bytes, TRISPAWN_ERROR_FILE,
                              bytes < 20 ? " is " : "cut off");
        free_encoded(&file);
        free(frame.pixels);
    }
    trispawn_context_destroy(context);
}

static void a_png_with_any_wrong_byte_is_refused(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_frame frame = shape_of(9, 9, 3, 1);
    encoded file = sample_file(context, &frame, TRISPAWN_FORMAT_PNG, PATTERN_NOISE);
    for (size_t at = 0; at < file.files->bytes; at++) {
        file.files->data[at] ^= 4;
        assert_unreadable(context, file.files->data, file.files->bytes, TRISPAWN_ERROR_FILE,
                          " is ");
        file.files->data[at] ^= 4;
    }
    free_encoded(&file);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void a_jpeg_that_runs_short_is_refused(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_frame frame = shape_of(128, 128, 3, 1);
    encoded file = sample_file(context, &frame, TRISPAWN_FORMAT_JPEG, PATTERN_SHAPES);
    size_t bytes = file.files->bytes, hole = bytes / 2;
    uint8_t *holed = malloc(bytes);
    for (size_t at = 1024; at + hole < bytes - 2; at += 512) {
        memcpy(mempcpy(holed, file.files->data, at), file.files->data + at + hole,
               bytes - at - hole);
        assert_unreadable(context, holed, bytes - hole, TRISPAWN_ERROR_FILE, "damaged");
    }
    /* Padding after the scan is no damage. */
    trispawn_picture *picture;
    holed = realloc(holed, bytes + hole);
    memset(mempcpy(holed, file.files->data, bytes - 2), 0, hole);
    memcpy(holed + bytes + hole - 2, file.files->data + bytes - 2, 2);
    write_file("padded", holed, bytes + hole);
    assert_ok(context, trispawn_picture_load(context, "padded", &picture));
    assert_picture(picture, &frame, frame.pixels, 4);
    free(holed);
    free_encoded(&file);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void a_jpeg_with_a_wiped_sector_is_refused(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_frame frame = shape_of(64, 64, 3, 1);
    encoded file = sample_file(context, &frame, TRISPAWN_FORMAT_JPEG, PATTERN_NOISE);
    size_t bytes = file.files->bytes, sector = 512;
    uint8_t *wiped = malloc(bytes);
    for (size_t at = 1024; at + sector < bytes - 2; at += sector) {
        memset((uint8_t *)memcpy(wiped, file.files->data, bytes) + at, 0, sector);
        assert_unreadable(context, wiped, bytes, TRISPAWN_ERROR_FILE, "damaged");
    }
    free(wiped);
    free_encoded(&file);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void a_jpeg_with_too_many_codes_is_refused(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_frame frame = shape_of(8, 8, 3, 1);
    encoded file = sample_file(context, &frame, TRISPAWN_FORMAT_JPEG, PATTERN_NOISE);
    uint8_t *tables = memmem(file.files->data, file.files->bytes, "\xFF\xC4", 2);
    memset(tables + 19, 255, 2);
    assert_unreadable(context, file.files->data, file.files->bytes, TRISPAWN_ERROR_FILE, "Huffman");
    free_encoded(&file);
    free(frame.pixels);
    trispawn_context_destroy(context);
}

static void rare_kinds_of_jpeg_are_named(void **state) {
    (void)state;
    enum { PROCESS = 3, PRECISION = 6 };
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    char jpeg[] = "\xFF\xD8\xFF\xC3\0\x0B\x08\0\1\0\1\1\1\x11\0\xFF\xDA\0\x08\1\1\0\1\0\0";
    assert_unreadable(context, jpeg, sizeof jpeg, TRISPAWN_ERROR_FILE, "is a lossless JPEG");
    jpeg[PROCESS] = '\xC1';
    jpeg[PRECISION] = 12;
    assert_unreadable(context, jpeg, sizeof jpeg, TRISPAWN_ERROR_FILE, "is a 12-bit JPEG");
    trispawn_context_destroy(context);
}

static void an_oversized_file_is_refused_by_its_header(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    /* Each says that it is 20000x20000. */
    const char png[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0N \0\0N \1\0\0\0\0\xCB\x0B\x7B\x94"
                       "\0\0\1\0IDAT";
    const char jpeg[] = "\xFF\xD8\xFF\xC0\0\x0B\x08N N \1\1\x11\0\xFF\xDA\0\2\xFF\xD9";
    const char bmp[54] = "BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0 N\0\0 N\0\0\1\0\x18";
    const char tga[18] = "\0\0\2\0\0\0\0\0\0\0\0\0 N N\x18";
    const char *words = "20000x20000, past the limit";
    assert_unreadable(context, png, sizeof png - 1, TRISPAWN_ERROR_INVALID, words);
    assert_unreadable(context, jpeg, sizeof jpeg - 1, TRISPAWN_ERROR_INVALID, words);
    assert_unreadable(context, bmp, sizeof bmp, TRISPAWN_ERROR_INVALID, words);
    assert_unreadable(context, tga, sizeof tga, TRISPAWN_ERROR_INVALID, words);
    trispawn_context_destroy(context);
}

static void what_is_no_picture_is_named(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_picture *picture;
    const char page[] = "<!DOCTYPE html><title>Not found</title>";
    assert_unreadable(context, page, strlen(page), TRISPAWN_ERROR_FILE, "is not a PNG, JPEG");
    assert_unreadable(context, "", 0, TRISPAWN_ERROR_FILE, "is empty");
    assert_refused(context, trispawn_picture_load(context, "absent.png", &picture),
                   TRISPAWN_ERROR_FILE, "absent.png: No such file");
    assert_refused(context, trispawn_picture_load(context, ".", &picture), TRISPAWN_ERROR_FILE,
                   "Is a directory");
    trispawn_context_destroy(context);
}

static int stop_at_second_report(void *reports, double done) {
    assert_true(done > 0 && done <= 1);
    return ++*(int *)reports == 2;
}

static void a_large_picture_can_be_cancelled(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_picture *picture;
    for (int format = TRISPAWN_FORMAT_PNG; format <= TRISPAWN_FORMAT_TGA; format++) {
        trispawn_frame frame = shape_of(2000, 1600, 3, 1);
        trispawn_set_progress(context, NULL, NULL);
        encoded file = sample_file(context, &frame, format, PATTERN_SHAPES);
        write_file("picture", file.files->data, file.files->bytes);
        int reports = 0;
        trispawn_set_progress(context, stop_at_second_report, &reports);
        assert_int_equal(trispawn_picture_load(context, "picture", &picture), TRISPAWN_CANCELLED);
        assert_int_equal(reports, 2);
        free_encoded(&file);
        free(frame.pixels);
    }
    trispawn_context_destroy(context);
}

static void a_large_tiff_can_be_cancelled(void **state) {
    (void)state;
    enum { SIDE = 4096, STRIPS = 4, STRIP_BYTES = SIDE * SIDE / STRIPS / 64, SHORT = 3, LONG = 4 };
    /* Each strip is PackBits runs of 128 grey pixels, of two bytes each. */
    typedef struct __attribute__((packed)) tiff {
        char signature[4];
        uint32_t directory;
        uint16_t tag_count;
        struct {
            uint16_t tag, type;
            uint32_t count, value;
        } tags[8];
        uint32_t next, offsets[STRIPS], lengths[STRIPS];
        uint8_t strips[STRIPS][STRIP_BYTES];
    } tiff;
    static tiff file = {"II*",
                        8,
                        8,
                        {{256, LONG, 1, SIDE},
                         {257, LONG, 1, SIDE},
                         {258, SHORT, 1, 8},
                         {259, SHORT, 1, 32773},
                         {262, SHORT, 1, 0},
                         {273, LONG, STRIPS, offsetof(tiff, offsets)},
                         {278, LONG, 1, SIDE / STRIPS},
                         {279, LONG, STRIPS, offsetof(tiff, lengths)}}};
    memset(file.strips, 0x81, sizeof file.strips);
    for (uint32_t i = 0; i < STRIPS; i++) {
        file.offsets[i] = offsetof(tiff, strips) + (size_t)i * STRIP_BYTES;
        file.lengths[i] = STRIP_BYTES;
    }
    write_file("picture", &file, sizeof file);
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    trispawn_picture *picture;
    int reports = 0;
    trispawn_set_progress(context, stop_at_second_report, &reports);
    trispawn_status status = trispawn_picture_load(context, "picture", &picture);
    trispawn_context_destroy(context);
    if (status == TRISPAWN_ERROR_UNAVAILABLE)
        skip();
    assert_int_equal(status, TRISPAWN_CANCELLED);
    assert_int_equal(reports, 2);
}

static void stretching_can_be_cancelled(void **state) {
    (void)state;
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    uint8_t white[3] = {255, 255, 255};
    trispawn_frame dot = shape_of(1, 1, 3, 1), frame = shape_of(3000, 3000, 3, 1);
    dot.pixels = white;
    frame.pixels = calloc((size_t)frame.width * frame.height, 3);
    trispawn_picture *picture;
    assert_ok(context, trispawn_picture_create(context, &dot, &picture));
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    trispawn_draw_desc draw = TRISPAWN_DRAW_DESC_INIT;
    scene.count = 0;
    draw.background = TRISPAWN_BACKGROUND_PICTURE;
    draw.background_picture = picture;
    int reports = 0;
    trispawn_set_progress(context, stop_at_second_report, &reports);
    assert_int_equal(trispawn_render(context, &scene, &draw, &frame), TRISPAWN_CANCELLED);
    assert_int_equal(*(uint8_t *)frame.pixels, 0); /* drawing had not begun */
    /* The half-made backdrop is not kept. */
    trispawn_set_progress(context, NULL, NULL);
    assert_ok(context, trispawn_render(context, &scene, &draw, &frame));
    assert_null(memchr(frame.pixels, 0, (size_t)frame.width * frame.height * 3));
    free(frame.pixels);
    trispawn_picture_destroy(picture);
    trispawn_context_destroy(context);
}

/* Writes random samples of one kind. */
static void write_png(const char *path, int color, int depth, bool interlaced, bool transparent) {
    enum { WIDTH = 19, HEIGHT = 11 };
    uint8_t samples[HEIGHT][WIDTH * 8], *rows[HEIGHT], palette[256 * 3];
    uint64_t random = 3;
    for (size_t i = 0; i < sizeof samples; i++)
        ((uint8_t *)samples)[i] = palette[i % sizeof palette] = (uint8_t)next_random(&random);
    memset(samples, 0, 8); /* a pixel of the transparent colour */
    for (int y = 0; y < HEIGHT; y++)
        rows[y] = samples[y];
    FILE *file = fopen(path, "w");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, color, interlaced, 0, 0);
    if (color == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_colorp)palette, 1 << depth);
    if (transparent)
        png_set_tRNS(png, info, palette, 2, &(png_color_16){0});
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
}

static void assert_reads_as_in_libpng(trispawn_context *context, const char *path) {
    FILE *file = fopen(path, "r");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_png(png, info,
                 PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_STRIP_16 | PNG_TRANSFORM_GRAY_TO_RGB, NULL);
    trispawn_frame shape = shape_of(png_get_image_width(png, info), png_get_image_height(png, info),
                                    png_get_channels(png, info), 1);
    size_t pitch = png_get_rowbytes(png, info);
    uint8_t *pixels = malloc(pitch * shape.height);
    for (size_t y = 0; y < shape.height; y++)
        memcpy(pixels + y * pitch, png_get_rows(png, info)[y], pitch);
    trispawn_picture *picture;
    assert_ok(context, trispawn_picture_load(context, path, &picture));
    assert_picture(picture, &shape, pixels, 0);
    free(pixels);
    png_destroy_read_struct(&png, &info, NULL);
    assert_int_equal(fclose(file), 0);
}

static void every_kind_of_png_reads_as_in_libpng(void **state) {
    (void)state;
    const int depths[][3] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                             {PNG_COLOR_TYPE_PALETTE, 1, 8},
                             {PNG_COLOR_TYPE_RGB, 8, 16},
                             {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 16},
                             {PNG_COLOR_TYPE_RGB_ALPHA, 8, 16}};
    trispawn_context *context = cpu_context(1, TRISPAWN_SIMD_AUTO);
    for (size_t i = 0; i < sizeof depths / sizeof *depths; i++)
        for (int depth = depths[i][1]; depth <= depths[i][2]; depth *= 2)
            for (int kind = 0; kind < (depths[i][0] & PNG_COLOR_MASK_ALPHA ? 2 : 4); kind++) {
                write_png("a.png", depths[i][0], depth, kind % 2, kind / 2);
                assert_reads_as_in_libpng(context, "a.png");
            }
    trispawn_context_destroy(context);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        test_on_both(a_picture_copies_a_frame),
        test_in_folder(every_format_reads_back),
        test_in_folder(every_kind_of_png_reads_as_in_libpng),
        test_in_folder(a_file_cut_anywhere_is_refused),
        test_in_folder(a_png_with_any_wrong_byte_is_refused),
        test_in_folder(a_jpeg_that_runs_short_is_refused),
        test_in_folder(a_jpeg_with_a_wiped_sector_is_refused),
        test_in_folder(a_jpeg_with_too_many_codes_is_refused),
        test_in_folder(rare_kinds_of_jpeg_are_named),
        test_in_folder(an_oversized_file_is_refused_by_its_header),
        test_in_folder(what_is_no_picture_is_named),
        test_in_folder(a_large_picture_can_be_cancelled),
        test_in_folder(a_large_tiff_can_be_cancelled),
        cmocka_unit_test(stretching_can_be_cancelled),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
