/* Backgrounds that differ from scene to scene. They are laid in the frames, and then drawn over. */
#ifndef TS_DRAW_BACKGROUND_PER_SCENE_H
#define TS_DRAW_BACKGROUND_PER_SCENE_H

#include "core/backend.h"
#include "core/pixels.h"
#include "core/simd.h"
#include "draw/geometry/sprites.h"

TS_BEGIN_C

typedef struct ts_scene_backgrounds {
    trispawn_frame frame;
    uint64_t seed, scene;     /* of the first picture */
    ts_texture table;         /* a picture, or one row of colours without alpha */
    const ts_texture *tables; /* [frame.count] in its place, or NULL */
    bool crops;
} ts_scene_backgrounds;

/* A scene's part of the table: from (x, y) on, in pixels of the frame, each `step` of its own. */
typedef struct ts_window {
    ts_texture table;
    uint32_t x, y;
    double step; /* below 1 where the picture is enlarged to cover the frame */
} ts_window;

TS_INLINE void ts_background_words(uint64_t seed, uint64_t scene, unsigned words[4]) {
    trispawn_philox(trispawn_scene_seed(seed, scene), 0,
                    trispawn_extra_block(TRISPAWN_EXTRA_BACKGROUND), words);
}

TS_INLINE uint32_t ts_choose_background(uint64_t seed, uint64_t scene, uint32_t count) {
    unsigned words[4];
    ts_background_words(seed, scene, words);
    return trispawn_one_of(count, words[2]);
}

TS_INLINE ts_window ts_window_of(const ts_scene_backgrounds *job, uint32_t picture) {
    const ts_texture *table = job->tables ? job->tables + picture : &job->table;
    unsigned words[4];
    ts_background_words(job->seed, job->scene + picture, words);
    ts_window window = {*table, trispawn_one_of(table->width, words[0]), 0, 1};
    if (!job->crops)
        return window;
    double width = job->frame.width, height = job->frame.height;
    window.step = TS_MIN(TS_MIN(table->width / width, table->height / height), 1);
    double across = TS_MIN(TS_MAX(table->width / window.step - width, 0), INT32_MAX),
           down = TS_MIN(TS_MAX(table->height / window.step - height, 0), INT32_MAX);
    window.x = trispawn_one_of((uint32_t)across + 1, words[0]);
    window.y = trispawn_one_of((uint32_t)down + 1, words[1]);
    return window;
}

/* In 1/256 of a pixel of the picture, from the middle of its first. */
TS_INLINE uint32_t ts_place_in_picture(uint32_t place, double step, uint32_t side) {
    double within = (place + 0.5) * step - 0.5;
    return (uint32_t)(TS_MIN(TS_MAX(within, 0), side - 1) * 256);
}

/* Bilinear, with colours weighted by their alpha. */
TS_INLINE uint32_t ts_enlarged_pixel(const ts_texture *table, uint32_t x, uint32_t y) {
    uint32_t sums[4] = {0, 0, 0, 0};
    TS_UNROLL
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t weight = (k % 2 ? x % 256 : 256 - x % 256) * (k / 2 ? y % 256 : 256 - y % 256);
        uint32_t word =
            weight ? table->texels[(size_t)(y / 256 + k / 2) * table->width + x / 256 + k % 2] : 0;
        weight *= word >> 24;
        TS_UNROLL
        for (int c = 0; c < 4; c++)
            sums[c] += weight * (c < 3 ? word >> 8 * c & 255 : 1);
    }
    uint32_t packed = (sums[3] + 0x8000) >> 16 << 24;
    TS_UNROLL
    for (int c = 0; c < 3; c++) /* a sum is at most 255 * 255 * 2^16 */
        packed |= (sums[c] + sums[3] / 2) / TS_MAX(sums[3], 1) << 8 * c;
    return packed;
}

TS_INLINE void ts_lay_pixel(const ts_scene_backgrounds *job, ts_window window, uint32_t picture,
                            uint32_t x, uint32_t y) {
    const ts_texture *table = &window.table;
    uint32_t packed =
        !job->crops ? table->texels[window.x] | 255u << 24
        : window.step == 1
            ? table->texels[(size_t)(window.y + y) * table->width + window.x + x]
            : ts_enlarged_pixel(table, ts_place_in_picture(window.x + x, window.step, table->width),
                                ts_place_in_picture(window.y + y, window.step, table->height));
    ts_write_pixel(&job->frame, picture, x, y, (int32_t)packed);
}

typedef trispawn_status ts_lay_scene_backgrounds_fn(trispawn_context *context,
                                                    const ts_scene_backgrounds *job);
TS_BACKEND_DECLARE(ts_lay_scene_backgrounds_fn, lay_scene_backgrounds);

/* Lays rows `top` to `bottom` - 1 of one picture. */
typedef void ts_lay_rows_fn(const ts_scene_backgrounds *job, uint32_t picture, uint32_t top,
                            uint32_t bottom);
TS_SIMD_DECLARE(ts_lay_rows_fn, ts_lay_rows);

TS_END_C

#endif
