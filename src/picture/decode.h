/* From the bytes of a picture file to upright sRGB pixels. A decoder gives the samples as they are
 * stored and says what they mean; the steps after it are the same for every format. */
#ifndef TS_PICTURE_DECODE_H
#define TS_PICTURE_DECODE_H

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/picture.h"
#include "picture/color_space.h"

typedef struct ts_picture_file {
    trispawn_context *context;
    const char *path; /* for messages */
    const uint8_t *data;
    size_t bytes;
    double shown;  /* the progress that was last reported */
    bool measures; /* decoding ends with TRISPAWN_CANCELLED as soon as the picture has its size */

    /* What the decoder found. With all of it 0, the pixels are upright 8-bit sRGB and alpha. */
    uint32_t orientation; /* Exif's 2..8 if the rows must be turned or mirrored */
    bool wide;            /* each sample is a uint16_t */
    bool cmyk;            /* inverted, as Photoshop stores it: 0 is full ink */
    bool premultiplied;
    ts_color_space colors;
} ts_picture_file;

/* The caller frees the pixels, even after a failure. */
typedef trispawn_status ts_decode_fn(ts_picture_file *file, trispawn_picture *picture);

/* picture.c: the caller frees *data, or the pixels, even after a failure. */
trispawn_status ts_read_picture_file(trispawn_context *context, const char *path, uint8_t **data,
                                     size_t *bytes);
trispawn_status ts_copy_picture(trispawn_context *context, const trispawn_frame *given,
                                trispawn_picture *picture);

/* Finds the format, and takes every step. */
ts_decode_fn ts_decode_picture;

/* These read only memory. Each gives four samples a pixel. */
ts_decode_fn ts_decode_png, ts_decode_jpeg, ts_decode_webp, ts_decode_gif, ts_decode_tiff,
    ts_decode_heif, ts_decode_bmp, ts_decode_tga;

/* The steps after a decoder, in their order. */
void ts_unpremultiply(const ts_picture_file *file, trispawn_picture *picture);
trispawn_status ts_convert_to_srgb(ts_picture_file *file, trispawn_picture *picture);
void ts_reduce_to_rgba8(const ts_picture_file *file, trispawn_picture *picture);
trispawn_status ts_turn_upright(const ts_picture_file *file, trispawn_picture *picture);

/* Takes the orientation from an Exif block, if that has one. */
void ts_read_exif(ts_picture_file *file, const uint8_t *exif, size_t bytes);

#define TS_CUT_OFF "is cut off"
#define TS_NO_PICTURE "is not a PNG, JPEG, WebP, GIF, TIFF, HEIC, AVIF, BMP or TGA picture"

#define ts_bad_picture(file, how)                                                                  \
    ts_fail((file)->context, TRISPAWN_ERROR_FILE, "%s %s", (file)->path, how)
#define ts_bad_picture_because(file, how, cause)                                                   \
    ts_fail((file)->context, TRISPAWN_ERROR_FILE, "%s %s: %s", (file)->path, how, cause)
#define ts_damaged_picture(file, cause) ts_bad_picture_because(file, "is damaged", cause)
#define ts_no_memory_for(file)                                                                     \
    ts_fail((file)->context, TRISPAWN_ERROR_MEMORY, "out of memory while reading %s", (file)->path)

static inline trispawn_status ts_set_size(const ts_picture_file *file, int64_t width,
                                          int64_t height, trispawn_picture *picture) {
    if (width <= 0 || height <= 0)
        return ts_damaged_picture(file, "it has no pixels");
    if (TS_MAX(width, height) > TRISPAWN_MAX_SIDE || width * height > TRISPAWN_MAX_PICTURE_PIXELS)
        return ts_invalid(file->context,
                          "%s is %lldx%lld, past the limit of %d px a side or %d in all",
                          file->path, (long long)width, (long long)height, TRISPAWN_MAX_SIDE,
                          TRISPAWN_MAX_PICTURE_PIXELS);
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    return file->measures ? TRISPAWN_CANCELLED : TRISPAWN_OK;
}

static inline size_t ts_pixel_count(const trispawn_picture *picture) {
    return (size_t)picture->width * picture->height;
}

static inline size_t ts_bytes_per_pixel(const ts_picture_file *file) {
    return file->wide ? 8 : 4;
}

/* Zeroed, so that what a file leaves out is transparent, and never the process's old memory. */
static inline trispawn_status ts_alloc_pixels(const ts_picture_file *file, int64_t width,
                                              int64_t height, trispawn_picture *picture) {
    TS_TRY(ts_set_size(file, width, height, picture));
    picture->pixels = calloc(ts_pixel_count(picture), ts_bytes_per_pixel(file));
    return picture->pixels ? TRISPAWN_OK : ts_no_memory_for(file);
}

TS_INLINE uint32_t ts_sample(const void *samples, bool wide, size_t at) {
    return wide ? ((const uint16_t *)samples)[at] : ((const uint8_t *)samples)[at];
}

TS_INLINE void ts_set_sample(void *samples, bool wide, size_t at, uint32_t value) {
    if (wide)
        ((uint16_t *)samples)[at] = (uint16_t)value;
    else
        ((uint8_t *)samples)[at] = (uint8_t)value;
}

TS_INLINE uint32_t ts_full_sample(bool wide) {
    return wide ? UINT16_MAX : UINT8_MAX;
}

/* Copies the profile, since a library's own goes with its decoder. */
static inline trispawn_status ts_keep_profile(ts_picture_file *file, const void *icc,
                                              size_t bytes) {
    if (bytes == 0)
        return TRISPAWN_OK;
    file->colors.icc = malloc(bytes);
    if (!file->colors.icc)
        return ts_no_memory_for(file);
    memcpy(file->colors.icc, icc, file->colors.icc_bytes = bytes);
    return TRISPAWN_OK;
}

/* Reports about once for each million pixels, so never for a small picture. */
static inline trispawn_status ts_picture_progress(ts_picture_file *file,
                                                  const trispawn_picture *picture, double done) {
    if ((done - file->shown) * (double)ts_pixel_count(picture) < 1e6)
        return TRISPAWN_OK;
    return ts_progress(file->context, file->shown = done);
}

/* The rest of the progress is the colour conversion's. */
#define TS_DECODING_SHARE 0.9

static inline trispawn_status ts_decoding_progress(ts_picture_file *file,
                                                   const trispawn_picture *picture, double done) {
    return ts_picture_progress(file, picture, TS_MIN(done, 1) * TS_DECODING_SHARE);
}

#endif
