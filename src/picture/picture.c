#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/frame.h"
#include "core/paths.h"
#include "picture/decode.h"

static const size_t MAX_FILE_BYTES = (size_t)1 << 30;

static trispawn_status out_of_memory(trispawn_context *context) {
    return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for a picture");
}

/* The caller frees *data, even after a failure. A pipe has no size, so the buffer can grow. */
static trispawn_status read_all(trispawn_context *context, FILE *file, const char *path,
                                uint8_t **data, size_t *bytes) {
    ts_file_info about = ts_inspect_open(file);
    if (about.kind == TS_DEVICE)
        return ts_fail(context, TRISPAWN_ERROR_FILE, "%s is a device, not a picture", path);
    for (size_t capacity = (size_t)TS_MIN(about.bytes, MAX_FILE_BYTES) + 1;
         capacity <= MAX_FILE_BYTES; capacity *= 2) {
        uint8_t *grown = realloc(*data, capacity);
        if (!grown)
            return out_of_memory(context);
        *data = grown;
        *bytes += fread(grown + *bytes, 1, capacity - *bytes, file);
        if (*bytes < capacity)
            return ferror(file) ? ts_cannot_read(context, path) : TRISPAWN_OK;
    }
    return ts_invalid(context, "%s is past the limit of %zu bytes for a picture", path,
                      MAX_FILE_BYTES);
}

trispawn_status ts_read_picture_file(trispawn_context *context, const char *path, uint8_t **data,
                                     size_t *bytes) {
    *data = NULL;
    *bytes = 0;
    FILE *file = ts_open_to_read(path);
    if (!file)
        return ts_cannot_read(context, path);
    trispawn_status status = read_all(context, file, path, data, bytes);
    (void)fclose(file);
    return status;
}

static trispawn_status load(trispawn_context *context, const char *path,
                            trispawn_picture *picture) {
    if (!path)
        return ts_invalid(context, "path is NULL");
    uint8_t *data;
    size_t bytes;
    trispawn_status status = ts_read_picture_file(context, path, &data, &bytes);
    if (status == TRISPAWN_OK)
        status =
            ts_decode_picture(&(ts_picture_file){context, path, data, .bytes = bytes}, picture);
    free(data);
    return status;
}

trispawn_status ts_copy_picture(trispawn_context *context, const trispawn_frame *given,
                                trispawn_picture *picture) {
    trispawn_frame frame;
    TS_TRY(ts_read_frame(context, &frame, given));
    if (frame.count != 1)
        return ts_invalid(context, "frame.count is %u, but a picture is made from one",
                          frame.count);
    size_t pixels = (size_t)frame.width * frame.height;
    if (pixels > TRISPAWN_MAX_PICTURE_PIXELS)
        return ts_invalid(context, "the frame is %ux%u, past a picture's limit of %d px",
                          frame.width, frame.height, TRISPAWN_MAX_PICTURE_PIXELS);
    TS_TRY(ts_frame_to_host(context, &frame));
    *picture = (trispawn_picture){frame.width, frame.height, .pixels = malloc(pixels * 4)};
    uint8_t *to = picture->pixels;
    if (!to)
        return out_of_memory(context);
    for (size_t y = 0; y < frame.height; y++)
        for (size_t x = 0; x < frame.width; x++, to += 4)
            memcpy(to, &(int32_t){ts_read_pixel(&frame, 0, x, y)}, 4);
    return TRISPAWN_OK;
}

static void summarise(trispawn_picture *picture) {
    uint64_t hash = (uint64_t)picture->width << 32 | picture->height;
    uint8_t alpha = 255;
    const uint8_t *end = picture->pixels + (size_t)picture->width * picture->height * 4;
    for (const uint8_t *pixel = picture->pixels; pixel < end; pixel += 4) {
        uint32_t word;
        memcpy(&word, pixel, sizeof word);
        hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15u + word;
        alpha &= pixel[3];
    }
    picture->hash = hash ? hash : 1;
    picture->opaque = alpha == 255;
}

/* Hands `made` out if `status` is good, and frees its pixels if not. */
static trispawn_status publish(trispawn_context *context, trispawn_status status,
                               trispawn_picture *made, trispawn_picture **picture) {
    *picture = status == TRISPAWN_OK ? malloc(sizeof *made) : NULL;
    if (!*picture) {
        free(made->pixels);
        return status == TRISPAWN_OK ? out_of_memory(context) : status;
    }
    summarise(made);
    **picture = *made;
    return TRISPAWN_OK;
}

trispawn_status trispawn_picture_load(trispawn_context *context, const char *path,
                                      trispawn_picture **picture) {
    trispawn_picture made = {0};
    TS_TRY(ts_enter(context));
    if (!picture)
        return ts_invalid(context, "picture is NULL");
    return publish(context, load(context, path, &made), &made, picture);
}

trispawn_status trispawn_picture_create(trispawn_context *context, const trispawn_frame *frame,
                                        trispawn_picture **picture) {
    trispawn_picture made = {0};
    TS_TRY(ts_enter(context));
    if (!picture)
        return ts_invalid(context, "picture is NULL");
    return publish(context, ts_copy_picture(context, frame, &made), &made, picture);
}

const uint8_t *trispawn_picture_pixels(const trispawn_picture *picture, uint32_t *width,
                                       uint32_t *height) {
    if (width)
        *width = picture ? picture->width : 0;
    if (height)
        *height = picture ? picture->height : 0;
    return picture ? picture->pixels : NULL;
}

void trispawn_picture_destroy(trispawn_picture *picture) {
    if (picture)
        free(picture->pixels);
    free(picture);
}
