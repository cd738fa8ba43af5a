#include "encode/apng.h"

#include <math.h>
#include <string.h>

#include "core/bytes.h"
#include "encode/job.h"
#include "encode/png_chunks.h"

/* Players stretch a frame of 10 ms or less, and libpng refuses a chunk of over 8,000,000 bytes. */
enum { MOST_FPS = 90, CHUNK_PIXELS = 1000000 };
enum { ANIMATION_BYTES = 8, CONTROL_BYTES = 26, SEQUENCE_BYTES = 4, SIDES_BYTES = 8 };

trispawn_status ts_check_apng(trispawn_context *context, const trispawn_encode_desc *desc,
                              const trispawn_frame *frame) {
    if (desc->film_frames == 0)
        return TRISPAWN_OK;
    if (!(desc->fps >= 0.01f && desc->fps <= 1000))
        return ts_invalid(context, "fps is %g, but must be from 0.01 to 1000", desc->fps);
    if (desc->format != TRISPAWN_FORMAT_PNG)
        return ts_invalid(context, "only a PNG can hold an animation");
    if (desc->film_frames > TRISPAWN_MAX_FILM_FRAMES || desc->plays > INT32_MAX)
        return ts_invalid(context, "an animation has at most %d frames, and plays at most %d times",
                          TRISPAWN_MAX_FILM_FRAMES, INT32_MAX);
    if ((uint64_t)desc->film_first + frame->count > desc->film_frames)
        return ts_invalid(context, "%u pictures from frame %u run past the animation's %u",
                          frame->count, desc->film_first, desc->film_frames);
    if ((uint64_t)frame->width * frame->height > TRISPAWN_MAX_FILM_PIXELS)
        return ts_invalid(context, "%ux%u is past an animation's limit of %d pixels a frame",
                          frame->width, frame->height, TRISPAWN_MAX_FILM_PIXELS);
    return TRISPAWN_OK;
}

/* A ratio of two 16-bit numbers of seconds. Chromium drops any fraction of a millisecond, so each
 * frame starts on a whole one. */
static uint32_t delay_of(float fps, uint32_t first, uint32_t end) {
    uint32_t ticks = fps < 0.02f ? 100 : 1000;
    double each = ticks / (double)fps;
    return (uint32_t)(llround(end * each) - llround(first * each)) << 16 | ticks;
}

/* The frame replaces the whole picture. */
static uint8_t *put_control(uint8_t *to, uint32_t sequence, const uint8_t *sides, uint32_t delay) {
    uint8_t *data = memset(to + 8, 0, CONTROL_BYTES);
    ts_put_be32(data, sequence);
    memcpy(data + SEQUENCE_BYTES, sides, SIDES_BYTES);
    ts_put_be32(data + 20, delay);
    return ts_png_seal_chunk(to, "fcTL", CONTROL_BYTES);
}

static bool holds_pixels(const uint8_t *chunk) {
    return memcmp(chunk + 4, "IDAT", 4) == 0;
}

static const uint8_t *after(const uint8_t *chunk) {
    return chunk + TS_PNG_CHUNK_BYTES + ts_get_be32(chunk);
}

/* The data of a run of IDAT chunks. */
typedef struct pixel_data {
    const uint8_t *chunk;
    size_t used; /* of that chunk */
} pixel_data;

static uint8_t *take(pixel_data *from, uint8_t *to, size_t bytes) {
    while (bytes > 0) {
        size_t part = TS_MIN(ts_get_be32(from->chunk) - from->used, bytes);
        to = mempcpy(to, from->chunk + 8 + from->used, part);
        bytes -= part;
        from->used += part;
        if (from->used == ts_get_be32(from->chunk))
            *from = (pixel_data){after(from->chunk), 0};
    }
    return to;
}

/* `sequence` is that of the first chunk, or 0 for the first frame, whose chunks have none. */
static uint8_t *put_pixels(uint8_t *to, const uint8_t *first, uint32_t chunks, uint32_t sequence) {
    pixel_data from = {first, 0};
    size_t left = 0;
    for (const uint8_t *chunk = first; holds_pixels(chunk); chunk = after(chunk))
        left += ts_get_be32(chunk);
    for (uint32_t i = 0; i < chunks; i++) {
        size_t share = left / (chunks - i);
        ts_put_be32(to + 8, sequence + i);
        uint8_t *end = take(&from, to + 8 + (sequence ? SEQUENCE_BYTES : 0), share);
        to = ts_png_seal_chunk(to, sequence ? "fdAT" : "IDAT", (size_t)(end - to) - 8);
        left -= share;
    }
    return to;
}

trispawn_status ts_apng_piece(trispawn_context *context, const trispawn_encode_desc *desc,
                              uint32_t picture, const void **file, size_t *bytes) {
    const uint8_t *start = *file, *header = start + TS_PNG_SIGNATURE_BYTES, *chunk = header;
    uint32_t stride = (uint32_t)ceilf(desc->fps / MOST_FPS), given = desc->film_first + picture;
    uint32_t kept = TS_MAX(desc->film_frames / stride, 1), number = given / stride;
    if (given % stride || number >= kept) {
        *bytes = 0;
        return TRISPAWN_OK;
    }
    /* Neither encoder takes as much as 8 bytes a pixel. */
    uint32_t chunks = TS_CEIL_DIV(ts_get_be32(header + 8) * ts_get_be32(header + 12), CHUNK_PIXELS);
    uint32_t sequence = number ? 1 + (number - 1) * (chunks + 1) : 0;
    uint8_t *piece;
    TS_TRY(ts_reserve_with_room(
        context, TS_USE_ENCODE_APNG, TS_SPACE_HOST,
        *bytes + (chunks + 2) * (size_t)(TS_PNG_CHUNK_BYTES + CONTROL_BYTES), &piece));
    uint8_t *to = piece;
    while (!holds_pixels(chunk))
        chunk = after(chunk);
    if (number == 0) {
        to = mempcpy(to, start, (size_t)(chunk - start));
        ts_put_be32(to + 8, kept);
        ts_put_be32(to + 12, desc->plays);
        to = ts_png_seal_chunk(to, "acTL", ANIMATION_BYTES);
    }
    bool last = number == kept - 1;
    to = put_control(to, sequence, header + 8,
                     delay_of(desc->fps, given, last ? desc->film_frames : given + stride));
    to = put_pixels(to, chunk, chunks, number ? sequence + 1 : 0);
    if (last)
        to = ts_png_seal_chunk(to, "IEND", 0);
    *file = piece;
    *bytes = (size_t)(to - piece);
    return TRISPAWN_OK;
}
