/* From the caller's pictures to the copies that are searched. Every texel is the mean of the area
 * that it stands for, in integers. */
#ifndef TS_FIT_REDUCE_H
#define TS_FIT_REDUCE_H

#include "core/pixels.h"
#include "core/simd.h"
#include "fit/plan.h"

TS_BEGIN_C

enum { TS_REDUCE_BITS = 8, TS_REDUCE_PARTS = 1 << TS_REDUCE_BITS, TS_LEAST_WEIGHT = 8 };

typedef struct ts_reduction {
    trispawn_frame from;           /* one picture for all, or one for each */
    uint32_t start[2], extent[2];  /* the part of it that is used, in 256ths of a pixel */
    uint32_t side[2];              /* of a copy */
    uint32_t pictures, is_weights; /* the second is 0 or 1 */
    uint8_t *to;                   /* [pictures][pitch], in the same memory */
    size_t pitch;
} ts_reduction;

/* Where texel i starts. */
TS_INLINE uint32_t ts_reduce_edge(const ts_reduction *job, int axis, uint32_t i) {
    return job->start[axis] + (uint32_t)((uint64_t)i * job->extent[axis] / job->side[axis]);
}

/* Where a texel ends. It is never empty, however much a picture of weights is enlarged. */
TS_INLINE uint32_t ts_reduce_end(uint32_t edge, uint32_t next_edge) {
    return TS_MAX(next_edge, edge + 1);
}

/* How much of pixel i lies between two edges. */
TS_INLINE uint32_t ts_reduce_share(uint32_t from, uint32_t to, uint32_t i) {
    return TS_MIN(to, (i + 1) * TS_REDUCE_PARTS) - TS_MAX(from, i * TS_REDUCE_PARTS);
}

TS_INLINE uint32_t ts_premultiplied(uint32_t level, uint32_t alpha) {
    uint32_t product = level * alpha + 128;
    return (product + (product >> 8)) >> 8;
}

TS_INLINE uint32_t ts_weight_of(uint32_t texel) {
    uint32_t luma = (54 * (texel & 255) + 183 * (texel >> 8 & 255) + 19 * (texel >> 16 & 255)) >> 8;
    return TS_LEAST_WEIGHT + luma * (255 - TS_LEAST_WEIGHT) / 255;
}

/* From the sums of each channel over an area. With three channels the last is not read. */
TS_INLINE uint32_t ts_reduced_texel(const ts_reduction *job, const uint64_t sums[4],
                                    uint64_t area) {
    const double inverse = 1 / (double)(int64_t)area;
    uint32_t texel = job->from.channels == 4 ? 0 : 0xFF000000;
    TS_UNROLL
    for (uint32_t c = 0; c < 4; c++)
        if (c < job->from.channels)
            /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
            texel |= (uint32_t)(int32_t)((double)(int64_t)sums[c] * inverse + 0.5) << 8 * c;
    return job->is_weights ? ts_weight_of(texel) : texel;
}

/* Texel (x, y) of the level after `from`. */
TS_INLINE uint32_t ts_halved_texel(const uint32_t *texels, ts_fit_level from, uint32_t x,
                                   uint32_t y) {
    const uint32_t *top = texels + from.first + 2 * y * from.width + 2 * x;
    const uint32_t right = 2 * x + 1 < from.width, down = 2 * y + 1 < from.height ? from.width : 0;
    const uint32_t four[] = {top[0], top[right], top[down], top[down + right]};
    uint32_t even = 0x20002, odd = 0x20002;
    TS_UNROLL
    for (int k = 0; k < 4; k++) {
        even += four[k] & 0xFF00FF;
        odd += four[k] >> 8 & 0xFF00FF;
    }
    return (even >> 2 & 0xFF00FF) | (odd << 6 & 0xFF00FF00);
}

/* The ground of a picture, from the sums of each channel of its `count` texels. */
TS_INLINE uint32_t ts_ground_of(uint32_t background, const uint64_t sums[4], uint64_t count) {
    if (background != TRISPAWN_FIT_AUTO)
        return background;
    if (sums[3] < 254 * count) /* a few stray pixels do not make a cut-out */
        return TRISPAWN_FIT_TRANSPARENT;
    uint32_t color = 0;
    for (int c = 0; c < 3; c++)
        color = color << 8 | (uint32_t)((255 * sums[c] + sums[3] / 2) / sums[3]);
    return color;
}

typedef trispawn_status ts_reduce_fn(trispawn_context *context, const ts_reduction *job);
TS_BACKEND_DECLARE(ts_reduce_fn, reduce);

/* Makes row y of a copy, on the CPU. `sums` has a word for each byte of a row of the picture. */
typedef void ts_reduce_row_fn(const ts_reduction *job, size_t picture, uint32_t y, uint32_t *sums);
TS_SIMD_DECLARE(ts_reduce_row_fn, ts_reduce_row);

TS_END_C

#endif
