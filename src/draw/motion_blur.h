/* Motion blur: the mean of shutter samples. Sums hold premultiplied sixteenths of a level. */
#ifndef TS_DRAW_MOTION_BLUR_H
#define TS_DRAW_MOTION_BLUR_H

#include "core/backend.h"
#include "core/pixels.h"

TS_BEGIN_C

typedef struct ts_blur {
    trispawn_frame sample, frame; /* one picture each; the last sample writes the frame */
    uint32_t *sums;               /* [height][width][4] */
    uint32_t taken, samples;      /* before this one, and in all */
} ts_blur;

TS_INLINE void ts_add_sample_to_pixel(const ts_blur *blur, size_t x, size_t y) {
    uint32_t pixel = (uint32_t)ts_read_pixel(&blur->sample, 0, x, y), alpha = pixel >> 24;
    uint32_t *sums = blur->sums + 4 * (y * blur->frame.width + x);
    uint32_t sum[4];
    TS_UNROLL
    for (int c = 0; c < 4; c++) {
        uint32_t level = c < 3 ? pixel >> 8 * c & 255 : 255;
        sums[c] = sum[c] = (blur->taken ? sums[c] : 0) + (level * alpha * 16 + 127) / 255;
    }
    if (blur->taken + 1 < blur->samples)
        return;
    const uint32_t whole = 16 * blur->samples, level = (sum[3] + whole / 2) / whole;
    uint32_t packed = level << 24;
    for (int c = 0; c < 3 && level; c++)
        packed |= (sum[c] * 255 + sum[3] / 2) / sum[3] << 8 * c;
    ts_write_pixel(&blur->frame, 0, x, y, (int32_t)packed);
}

typedef trispawn_status ts_add_shutter_sample_fn(trispawn_context *context, const ts_blur *blur);
TS_BACKEND_DECLARE(ts_add_shutter_sample_fn, add_shutter_sample);

TS_END_C

#endif
