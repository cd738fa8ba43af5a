/* A row of a reduced copy: the picture's rows are summed first, in loops that become vectors. */
#include <string.h>

#include "fit/reduce.h"

enum { RUN = 64 }; /* a fixed length, which compilers vectorise at -O2 */

TS_INLINE uint32_t premultiplied_pixel(uint32_t pixel) {
    const uint32_t alpha = pixel >> 24;
    return ts_premultiplied(pixel & 255, alpha) | ts_premultiplied(pixel >> 8 & 255, alpha) << 8 |
           ts_premultiplied(pixel >> 16 & 255, alpha) << 16 | alpha << 24;
}

TS_INLINE void add_levels(uint32_t *restrict sums, const uint8_t *restrict levels, size_t count,
                          uint32_t share) {
    for (size_t i = 0; i < count; i++)
        sums[i] += (uint16_t)(share * levels[i]);
}

TS_INLINE void add_plane(uint32_t *restrict sums, const uint8_t *restrict levels,
                         const uint8_t *restrict alphas, size_t count, uint32_t share) {
    for (size_t i = 0; i < count; i++)
        sums[i] += share * ts_premultiplied(levels[i], alphas[i]);
}

TS_INLINE void add_pixels(uint32_t *restrict sums, const uint8_t *restrict pixels, size_t count,
                          uint32_t share) {
    uint8_t premultiplied[RUN];
    for (size_t i = 0; i < count; i += 4) {
        uint32_t pixel;
        memcpy(&pixel, pixels + i, sizeof pixel);
        pixel = premultiplied_pixel(pixel);
        memcpy(premultiplied + i, &pixel, sizeof pixel);
    }
    add_levels(sums, premultiplied, count, share);
}

TS_INLINE void add_run(const trispawn_frame *from, const uint8_t *row, size_t at, size_t count,
                       uint32_t share, uint32_t *sums) {
    if (from->layout == TRISPAWN_LAYOUT_INTERLEAVED && from->channels == 3)
        add_levels(sums + at, row + at, count, share);
    else if (from->layout == TRISPAWN_LAYOUT_INTERLEAVED)
        add_pixels(sums + at, row + at, count, share);
    else
        for (size_t c = 0; c < from->channels; c++) {
            const uint8_t *levels = row + c * from->plane_pitch + at;
            if (from->channels == 4 && c < 3)
                add_plane(sums + c * from->width + at, levels, row + 3 * from->plane_pitch + at,
                          count, share);
            else
                add_levels(sums + c * from->width + at, levels, count, share);
        }
}

static void copy_row(const ts_reduction *job, size_t picture, uint32_t y, uint32_t *texels) {
    const trispawn_frame from = job->from;
    for (uint32_t x = 0; x < from.width; x++) {
        const uint32_t pixel = (uint32_t)ts_read_pixel(&from, picture, x, y);
        texels[x] = pixel >> 24 == 255 ? pixel : premultiplied_pixel(pixel);
    }
}

void TS_SIMD(ts_reduce_row)(const ts_reduction *job, size_t picture, uint32_t y, uint32_t *sums) {
    const trispawn_frame *from = &job->from;
    uint32_t *texels = (uint32_t *)(job->to + picture * job->pitch) + (size_t)y * job->side[0];
    const uint32_t top = ts_reduce_edge(job, 1, y),
                   bottom = ts_reduce_end(top, ts_reduce_edge(job, 1, y + 1));
    const size_t pitch = ts_pixel_pitch(from), bytes = from->width * pitch;
    picture = from->count > 1 ? picture : 0;
    if (!job->is_weights && job->side[0] == from->width && job->side[1] == from->height &&
        job->start[0] + job->start[1] == 0) {
        copy_row(job, picture, y, texels);
        return;
    }
    memset(sums, 0, (size_t)from->width * from->channels * sizeof *sums);
    for (uint32_t row = top >> TS_REDUCE_BITS; row << TS_REDUCE_BITS < bottom; row++) {
        const uint8_t *pixels = ts_pixel_at(from, picture, 0, row);
        const uint32_t share = ts_reduce_share(top, bottom, row);
        size_t at = 0;
        for (; at + RUN <= bytes; at += RUN)
            add_run(from, pixels, at, RUN, share, sums);
        add_run(from, pixels, at, bytes - at, share, sums);
    }
    const size_t plane = from->layout == TRISPAWN_LAYOUT_PLANAR ? from->width : 1;
    for (uint32_t x = 0, left = ts_reduce_edge(job, 0, 0), next; x < job->side[0];
         x++, left = next) {
        uint64_t totals[4] = {0};
        next = ts_reduce_edge(job, 0, x + 1);
        const uint32_t right = ts_reduce_end(left, next);
        for (uint32_t i = left >> TS_REDUCE_BITS; i << TS_REDUCE_BITS < right; i++) {
            const uint64_t share = ts_reduce_share(left, right, i);
            TS_UNROLL
            for (uint32_t c = 0; c < 4; c++)
                totals[c] += c < from->channels ? share * sums[i * pitch + c * plane] : 0;
        }
        texels[x] = ts_reduced_texel(job, totals, (uint64_t)(right - left) * (bottom - top));
    }
}
