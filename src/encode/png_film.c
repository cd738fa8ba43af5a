#include "encode/png_film.h"

#include <math.h>
#include <string.h>

#include "core/bytes.h"
#include "encode/job.h"
#include "encode/png_chunks.h"

enum { FILM_BYTES = 8, CONTROL_BYTES = 26, SEQUENCE_BYTES = 4, SIDES_BYTES = 8 };

trispawn_status ts_check_film(trispawn_context *context, const trispawn_encode_desc *desc,
                              const trispawn_frame *frame) {
    if (desc->film_frames == 0)
        return TRISPAWN_OK;
    if (!(desc->fps >= 0.01f && desc->fps <= 1000))
        return ts_invalid(context, "fps is %g, but must be from 0.01 to 1000", desc->fps);
    if (desc->format != TRISPAWN_FORMAT_PNG)
        return ts_invalid(context, "only a PNG can hold a film");
    if (desc->film_frames > TRISPAWN_MAX_FILM_FRAMES || desc->plays > INT32_MAX)
        return ts_invalid(context, "a film has at most %d frames, and plays at most %d times",
                          TRISPAWN_MAX_FILM_FRAMES, INT32_MAX);
    if ((uint64_t)desc->film_first + frame->count > desc->film_frames)
        return ts_invalid(context, "%u pictures from frame %u run past the film's %u", frame->count,
                          desc->film_first, desc->film_frames);
    if ((uint64_t)frame->width * frame->height > TRISPAWN_MAX_FILM_PIXELS)
        return ts_invalid(context, "%ux%u is past a film's limit of %d pixels a frame",
                          frame->width, frame->height, TRISPAWN_MAX_FILM_PIXELS);
    return TRISPAWN_OK;
}

/* The frame replaces the whole picture, and shows for a ratio of two 16-bit numbers of seconds. */
static uint8_t *put_control(uint8_t *to, uint32_t sequence, const uint8_t *sides, float fps) {
    uint32_t ticks = fps == floorf(fps) ? 1 : (uint32_t)TS_MIN(UINT16_MAX / fps, 1000);
    uint8_t *data = memset(to + 8, 0, CONTROL_BYTES);
    ts_put_be32(data, sequence);
    memcpy(data + SEQUENCE_BYTES, sides, SIDES_BYTES);
    ts_put_be32(data + 20, ticks << 16 | (uint32_t)rintf(fps * (float)ticks));
    return ts_png_seal_chunk(to, "fcTL", CONTROL_BYTES);
}

static bool holds_pixels(const uint8_t *chunk) {
    return memcmp(chunk + 4, "IDAT", 4) == 0;
}

static const uint8_t *after(const uint8_t *chunk) {
    return chunk + TS_PNG_CHUNK_BYTES + ts_get_be32(chunk);
}

trispawn_status ts_film_piece(trispawn_context *context, const trispawn_encode_desc *desc,
                              uint32_t picture, const void **file, size_t *bytes) {
    const uint8_t *start = *file, *header = start + TS_PNG_SIGNATURE_BYTES, *chunk = header;
    uint32_t number = desc->film_first + picture;
    uint8_t *piece;
    TS_TRY(ts_reserve_with_room(
        context, TS_USE_ENCODE_FILM, TS_SPACE_HOST,
        *bytes + 2 * (size_t)TS_PNG_CHUNK_BYTES + FILM_BYTES + CONTROL_BYTES, &piece));
    uint8_t *to = piece;
    while (!holds_pixels(chunk))
        chunk = after(chunk);
    if (number == 0) {
        to = mempcpy(to, start, (size_t)(chunk - start));
        ts_put_be32(to + 8, desc->film_frames);
        ts_put_be32(to + 12, desc->plays);
        to = ts_png_seal_chunk(to, "acTL", FILM_BYTES);
    }
    to = put_control(to, number ? 2 * number - 1 : 0, header + 8, desc->fps);
    uint8_t *data = to + 8;
    if (number > 0) {
        ts_put_be32(data, 2 * number);
        data += SEQUENCE_BYTES;
    }
    for (; holds_pixels(chunk); chunk = after(chunk))
        data = mempcpy(data, chunk + 8, ts_get_be32(chunk));
    to = ts_png_seal_chunk(to, number ? "fdAT" : "IDAT", (size_t)(data - to) - 8);
    if (number == desc->film_frames - 1)
        to = ts_png_seal_chunk(to, "IEND", 0);
    *file = piece;
    *bytes = (size_t)(to - piece);
    return TRISPAWN_OK;
}
