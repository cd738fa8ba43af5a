#include "encoded.h"

#include <ftw.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

trispawn_frame shape_of(uint32_t width, uint32_t height, uint32_t channels, uint32_t count) {
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    frame.width = width;
    frame.height = height;
    frame.channels = channels;
    frame.count = count;
    return frame;
}

static void paint_shapes(uint8_t *row, const uint8_t *above, size_t width, size_t channels,
                         uint64_t *random) {
    for (size_t x = 0; x < width;) {
        size_t end = x + 1 + random_below(random, random_below(random, 8) ? 12 : 200);
        size_t drift = random_below(random, 7);
        uint32_t color = next_random(random);
        bool copied = above && random_below(random, 8);
        for (; x < end && x < width; x++)
            memcpy(row + x * channels,
                   copied ? above + (x + 3 * width + drift - 3) % width * channels
                          : (const uint8_t *)&color,
                   channels);
    }
}

static uint8_t paint_byte(pattern kind, size_t x, size_t y, size_t channel, uint64_t *random) {
    switch (kind) {
    case PATTERN_NOISE:
        return (uint8_t)next_random(random);
    case PATTERN_GRADIENT:
        return (uint8_t)(x * (channel + 1) + y * x / 50);
    case PATTERN_TWO_COLORS:
        return channel == 0 && random_below(random, 2) ? 255 : 0;
    case PATTERN_SKEWED:
        return (uint8_t)__builtin_ctz(next_random(random) | 1u << 31);
    default:
        return (uint8_t)(255 - channel);
    }
}

uint8_t *make_pixels(const trispawn_frame *shape, pattern kind, uint64_t seed) {
    size_t channels = shape->channels, pitch = shape->width * channels;
    size_t rows = (size_t)shape->count * shape->height;
    uint8_t *pixels = malloc(rows * pitch);
    assert_non_null(pixels);
    for (size_t y = 0; y < rows; y++) {
        uint8_t *row = pixels + y * pitch;
        pattern now = kind == PATTERN_MIXED ? (pattern)((y / 40 + seed) % PATTERN_MIXED) : kind;
        if (now == PATTERN_SHAPES)
            paint_shapes(row, y ? row - pitch : NULL, shape->width, channels, &seed);
        else
            for (size_t x = 0; x < shape->width; x++)
                for (size_t channel = 0; channel < channels; channel++)
                    *row++ = paint_byte(now, x, y, channel, &seed);
    }
    return pixels;
}

trispawn_buffer *place_pixels(trispawn_context *context, trispawn_frame *frame, size_t padding,
                              const uint8_t *pixels) {
    bool planar = frame->layout == TRISPAWN_LAYOUT_PLANAR;
    size_t step = planar ? 1 : frame->channels;
    frame->row_pitch = frame->width * step + padding;
    frame->plane_pitch = planar ? frame->row_pitch * frame->height + padding : 1;
    frame->frame_pitch =
        (planar ? frame->plane_pitch * frame->channels : frame->row_pitch * frame->height) +
        padding;
    size_t bytes = padding + frame->frame_pitch * frame->count - (planar ? 3 : 2) * padding;
    uint8_t *placed = memset(malloc(bytes), 0xEE, bytes);
    for (size_t picture = 0; picture < frame->count; picture++)
        for (size_t y = 0; y < frame->height; y++)
            for (size_t x = 0; x < frame->width; x++)
                for (size_t channel = 0; channel < frame->channels; channel++)
                    placed[padding + picture * frame->frame_pitch + y * frame->row_pitch +
                           x * step + channel * frame->plane_pitch] = *pixels++;
    trispawn_buffer *buffer;
    assert_ok(context, trispawn_alloc(context, frame->memory, bytes, &buffer));
    uint8_t *data = trispawn_buffer_data(buffer);
    assert_ok(context,
              trispawn_copy(context, data, frame->memory, placed, TRISPAWN_MEMORY_HOST, bytes));
    frame->pixels = data + padding;
    free(placed);
    return buffer;
}

static int keep_file(void *user, uint32_t index, const void *file, size_t bytes) {
    encoded *all = user;
    assert_int_equal(index, all->count++);
    all->files[index] = (struct encoded_file){memcpy(malloc(bytes), file, bytes), bytes};
    return 0;
}

encoded encode_all(trispawn_context *context, const trispawn_encode_desc *desc,
                   const trispawn_frame *frame) {
    encoded all = {0, calloc(frame->count, sizeof *all.files)};
    assert_ok(context, trispawn_encode(context, desc, frame, keep_file, &all));
    assert_int_equal(all.count, frame->count);
    return all;
}

void free_encoded(encoded *all) {
    for (uint32_t i = 0; i < all->count; i++)
        free(all->files[i].data);
    free(all->files);
}

void assert_same_files(const encoded *a, const encoded *b) {
    assert_int_equal(a->count, b->count);
    for (uint32_t i = 0; i < a->count; i++) {
        assert_int_equal(a->files[i].bytes, b->files[i].bytes);
        assert_true(memcmp(a->files[i].data, b->files[i].data, a->files[i].bytes) == 0);
    }
}

static void complain(png_structp png, png_const_charp message) {
    (void)png;
    fail_msg("libpng: %s", message);
}

void assert_decodes_to(const encoded *all, const trispawn_frame *shape, const uint8_t *pixels) {
    size_t pitch = (size_t)shape->width * shape->channels;
    uint8_t *row = malloc(pitch);
    for (uint32_t i = 0; i < all->count; i++) {
        FILE *file = fmemopen(all->files[i].data, all->files[i].bytes, "r");
        png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, complain, complain);
        png_infop info = png_create_info_struct(png);
        png_init_io(png, file);
        png_read_info(png, info);
        assert_int_equal(png_get_image_height(png, info), shape->height);
        assert_int_equal(png_get_channels(png, info), shape->channels);
        assert_int_equal(png_get_rowbytes(png, info), pitch);
        for (uint32_t y = 0; y < shape->height; y++, pixels += pitch) {
            png_read_row(png, row, NULL);
            if (memcmp(row, pixels, pitch) != 0)
                fail_msg("row %u of picture %u, %ux%u, differs", y, i, shape->width, shape->height);
        }
        png_read_end(png, info);
        assert_int_equal(ftell(file), all->files[i].bytes);
        png_destroy_read_struct(&png, &info, NULL);
        assert_int_equal(fclose(file), 0);
    }
    free(row);
}

int enter_scratch_folder(void **state) {
    char path[] = "/tmp/trispawn-test-XXXXXX";
    *state = mkdtemp(path) ? strdup(path) : NULL;
    return *state ? chdir(path) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

void write_file(const char *path, const void *data, size_t bytes) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
}
