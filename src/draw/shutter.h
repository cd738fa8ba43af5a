/* Motion blur: the mean of some moments. A sum holds premultiplied channels in sixteenths of a
 * level for each moment, which fill 16 bits. */
#ifndef TRISPAWN_DRAW_SHUTTER_H
#define TRISPAWN_DRAW_SHUTTER_H

#include "core/backend.h"
#include "core/pixels.h"

TS_BEGIN_C

typedef struct ts_exposure {
    trispawn_frame moment, frame; /* one picture each; the last moment writes the frame */
    uint16_t *sums;               /* [height][width][4] */
    bool first, last;
} ts_exposure;

TS_INLINE void ts_expose_pixel(const ts_exposure *exposure, size_t x, size_t y) {
    uint32_t pixel = (uint32_t)ts_read_pixel(&exposure->moment, 0, x, y), alpha = pixel >> 24;
    uint16_t *sums = exposure->sums + 4 * (y * exposure->frame.width + x);
    uint32_t sum[4];
    TS_UNROLL
    for (int c = 0; c < 4; c++) {
        uint32_t level = c < 3 ? pixel >> 8 * c & 255 : 255;
        sum[c] = (exposure->first ? 0 : sums[c]) + (level * alpha * 16 + 127) / 255;
        sums[c] = (uint16_t)sum[c];
    }
    if (!exposure->last)
        return;
    const uint32_t whole = 16 * TRISPAWN_SHUTTER_MOMENTS, level = (sum[3] + whole / 2) / whole;
    uint32_t packed = level << 24;
    for (int c = 0; c < 3 && level; c++)
        packed |= (sum[c] * 255 + sum[3] / 2) / sum[3] << 8 * c;
    ts_write_pixel(&exposure->frame, 0, x, y, (int32_t)packed);
}

typedef trispawn_status ts_add_moment_fn(trispawn_context *context, const ts_exposure *exposure);
TS_BACKEND_DECLARE(ts_add_moment_fn, add_moment);

TS_END_C

#endif
