/* The decoders of picture files. Each gives the stored rows, and the caller frees the pixels, even
 * after a failure. */
#ifndef TS_PICTURE_DECODE_H
#define TS_PICTURE_DECODE_H

#include <string.h>

#include "core/context.h"
#include "core/picture.h"

#define TS_JPEG_SIGNATURE "\xFF\xD8"

typedef struct ts_picture_file {
    trispawn_context *context;
    const char *path; /* for messages */
    const uint8_t *data;
    size_t bytes;
    uint32_t orientation; /* Exif's 2..8 if the rows must be turned or mirrored */
    double shown;         /* the progress that was last reported */
} ts_picture_file;

trispawn_status ts_read_jpeg(ts_picture_file *file, trispawn_picture *picture);
trispawn_status ts_read_webp(ts_picture_file *file, trispawn_picture *picture);
trispawn_status ts_read_with_stb(ts_picture_file *file, trispawn_picture *picture);

/* Takes the orientation from an Exif block, if that has one. */
void ts_read_exif(ts_picture_file *file, const uint8_t *exif, size_t bytes);
trispawn_status ts_turn_upright(const ts_picture_file *file, trispawn_picture *picture);

#define ts_bad_picture(file, how)                                                                  \
    ts_fail((file)->context, TRISPAWN_ERROR_FILE, "%s %s", (file)->path, how)
#define ts_no_memory_for(file)                                                                     \
    ts_fail((file)->context, TRISPAWN_ERROR_MEMORY, "out of memory while reading %s", (file)->path)

static inline bool ts_has_at(const ts_picture_file *file, size_t at, const char *magic) {
    return file->bytes >= at + strlen(magic) && memcmp(file->data + at, magic, strlen(magic)) == 0;
}

/* A little-endian number; what lies past the end is 0. */
static inline uint32_t ts_number_at(const ts_picture_file *file, size_t at, size_t bytes) {
    uint32_t number = 0;
    while (bytes-- > 0)
        number = number << 8 | (at + bytes < file->bytes ? file->data[at + bytes] : 0);
    return number;
}

static inline trispawn_status ts_set_size(const ts_picture_file *file, int64_t width,
                                          int64_t height, trispawn_picture *picture) {
    if (width <= 0 || height <= 0)
        return ts_bad_picture(file, "is damaged: it has no pixels");
    if (TS_MAX(width, height) > TRISPAWN_MAX_SIDE || width * height > TRISPAWN_MAX_PICTURE_PIXELS)
        return ts_invalid(file->context,
                          "%s is %lldx%lld, past the limit of %d px a side or %d in all",
                          file->path, (long long)width, (long long)height, TRISPAWN_MAX_SIDE,
                          TRISPAWN_MAX_PICTURE_PIXELS);
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    return TRISPAWN_OK;
}

static inline size_t ts_pixel_bytes(const trispawn_picture *picture) {
    return (size_t)picture->width * picture->height * 4;
}

/* Reports about once for each million pixels, so never for a small picture. */
static inline trispawn_status ts_decoding_progress(ts_picture_file *file,
                                                   const trispawn_picture *picture, double done) {
    if ((done - file->shown) * picture->width * picture->height < 1e6)
        return TRISPAWN_OK;
    return ts_progress(file->context, file->shown = done);
}

#endif
