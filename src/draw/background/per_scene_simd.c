/* ts_lay_pixel for a vector of pixels at a time. */
#include "draw/background/per_scene.h"
#include "draw/cpu/frame_lanes.h"

/* ts_enlarged_pixel where the four texels are opaque. `across` and `down` are in 256ths. */
TS_INLINE ts_word_lanes enlarge_opaque(const ts_word_lanes texels[4], ts_word_lanes across,
                                       uint32_t down) {
    ts_word_lanes packed = (ts_word_lanes){0} + (255u << 24);
    TS_UNROLL
    for (int i = 0; i < 2; i++) { /* red and blue, then green */
        ts_word_lanes rows[2];
        TS_UNROLL
        for (size_t k = 0; k < 2; k++) {
            ts_word_lanes left = texels[2 * k] >> 8 * i & 0xFF00FF,
                          right = texels[2 * k + 1] >> 8 * i & 0xFF00FF;
            rows[k] = left * 256 + (right - left) * across;
        }
        packed |=
            ((rows[0] & 0xFFFF) * (256 - down) + (rows[1] & 0xFFFF) * down + 0x8000) >> 16 << 8 * i;
        if (i == 0)
            packed |= ((rows[0] >> 16) * (256 - down) + (rows[1] >> 16) * down + 0x8000) & 0xFF0000;
    }
    return packed;
}

/* Each lane's texel of a row, and the one after it if that has any weight. An enlarged picture has
 * those of a vector within as many texels. */
TS_INLINE void read_pairs(const uint32_t *row, uint32_t width, ts_word_lanes places,
                          ts_word_lanes pair[2]) {
    const ts_int_lanes left = (ts_int_lanes)(places >> 8);
    if ((uint32_t)left[0] + TS_LANES >= width) {
        pair[0] = ts_gather(row, left);
        pair[1] = ts_gather(row, (ts_int_lanes)((places + 255) >> 8));
        return;
    }
    __builtin_prefetch(row + TS_MIN((uint32_t)left[0] + 3 * TS_LANES, width - 1));
    for (int i = 0; i < 2; i++) {
        ts_int_lanes near;
        memcpy(&near, row + left[0] + i, sizeof near);
        pair[i] = (ts_word_lanes)ts_look_up(near, left - left[0]);
    }
}

static void enlarge_strip(const trispawn_frame frame, const ts_window window, uint32_t picture,
                          uint32_t x, uint32_t top, uint32_t bottom) {
    const ts_texture *table = &window.table;
    const int count = (int)TS_MIN(frame.width - x, TS_LANES);
    ts_word_lanes places = {0};
    for (int lane = 0; lane < TS_LANES; lane++)
        places[lane] =
            ts_place_in_picture(window.x + x + (uint32_t)lane, window.step, table->width);
    for (uint32_t y = top; y < bottom; y++) {
        const uint32_t place = ts_place_in_picture(window.y + y, window.step, table->height);
        const uint32_t *upper = table->texels + (size_t)(place >> 8) * table->width,
                       *lower = table->texels + (size_t)((place + 255) >> 8) * table->width;
        ts_word_lanes texels[4];
        read_pairs(upper, table->width, places, texels);
        read_pairs(lower, table->width, places, texels + 2);
        ts_word_lanes packed = enlarge_opaque(texels, places & 255, place & 255);
        ts_word_lanes alphas = (texels[0] & texels[1] & texels[2] & texels[3]) >> 24;
        if (ts_any_negative((ts_int_lanes)alphas - 255))
            for (int lane = 0; lane < count; lane++)
                packed[lane] = ts_enlarged_pixel(table, places[lane], place);
        ts_write_lanes(&frame, picture, x, y, count, (ts_int_lanes)packed);
    }
}

static void copy_row(const trispawn_frame frame, const ts_window *window, bool crops,
                     uint32_t picture, uint32_t y) {
    const uint32_t *from = window->table.texels + window->x;
    ts_int_lanes packed = (ts_int_lanes){0} + (int32_t)(*from | 255u << 24);
    from += crops ? (size_t)(window->y + y) * window->table.width : 0;
    uint32_t x = 0;
    for (; x + TS_LANES <= frame.width; x += TS_LANES) {
        if (crops)
            memcpy(&packed, from + x, sizeof packed);
        ts_write_lanes(&frame, picture, x, y, TS_LANES, packed);
    }
    for (; x < frame.width; x++)
        ts_write_pixel(&frame, picture, x, y, crops ? (int32_t)from[x] : packed[0]);
}

void TS_SIMD(ts_lay_rows)(const ts_scene_backgrounds *job, uint32_t picture, uint32_t top,
                          uint32_t bottom) {
    const ts_window window = ts_window_of(job, picture);
    for (uint32_t y = top; window.step == 1 && y < bottom; y++)
        copy_row(job->frame, &window, job->crops, picture, y);
    for (uint32_t x = 0; window.step != 1 && x < job->frame.width; x += TS_LANES)
        enlarge_strip(job->frame, window, picture, x, top, bottom);
}
