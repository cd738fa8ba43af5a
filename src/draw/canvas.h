/* A bin's pixels while it is painted, and their way from and to the frame. A strip is eight
 * columns, which are one vector a row. */
#ifndef TS_DRAW_CANVAS_H
#define TS_DRAW_CANVAS_H

#include <string.h>

#include "draw/bin.h"
#include "draw/blend.h"

enum { TS_STRIPS = TS_BIN_WIDTH / TS_LANES, TS_ALL_STRIPS = (1 << TS_STRIPS) - 1 };

typedef struct ts_canvas {
    /* The spare row keeps the strips out of each other's cache sets. */
    ts_pixel pixels[TS_STRIPS][TS_BIN_HEIGHT + 1];
    ts_int_lanes top, bottom; /* for each strip, the rows outside which it is finished */
    uint32_t blank;           /* a bit for each strip that holds nothing yet, not even zeros */
    uint32_t written;         /* and for each that is in the frame already */
} ts_canvas;

/* `count` pixels from (x, y), packed. */
TS_INLINE ts_int_lanes ts_read_lanes(const trispawn_frame *frame, size_t picture, size_t x,
                                     size_t y, int count) {
#ifdef TS_AVX2
    const uint8_t *from = ts_pixel_at(frame, picture, x, y);
    ts_int_lanes packed = {0};
    if (count == TS_LANES && frame->layout == TRISPAWN_LAYOUT_PLANAR) {
        for (uint32_t c = 0; c < frame->channels; c++) {
            __m128i plane = _mm_loadl_epi64((const __m128i *)(from + c * frame->plane_pitch));
            packed |= (ts_int_lanes)_mm256_slli_epi32(_mm256_cvtepu8_epi32(plane), 8 * (int)c);
        }
        return packed;
    }
    if (count == TS_LANES && frame->channels == 4)
        return (ts_int_lanes)_mm256_loadu_si256((const __m256i *)from);
    if (count == TS_LANES) {
        const __m256i spread =
            _mm256_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1, 4, 5, 6, -1, 7,
                             8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1);
        return (ts_int_lanes)_mm256_shuffle_epi8(
            _mm256_loadu2_m128i((const __m128i *)(from + 8), (const __m128i *)from), spread);
    }
#endif
    int32_t lanes[TS_LANES] = {0};
    for (int lane = 0; lane < count; lane++)
        lanes[lane] = ts_read_pixel(frame, picture, x + (size_t)lane, y);
    ts_int_lanes gathered;
    memcpy(&gathered, lanes, sizeof lanes);
    return gathered;
}

TS_INLINE void ts_write_lanes(const trispawn_frame *frame, size_t picture, size_t x, size_t y,
                              int count, ts_int_lanes packed) {
#ifdef TS_AVX2
    uint8_t *to = ts_pixel_at(frame, picture, x, y);
    if (count == TS_LANES && frame->layout == TRISPAWN_LAYOUT_PLANAR) {
        const __m128i by_channel =
            _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
        __m256i halves =
            _mm256_shuffle_epi8((__m256i)packed, _mm256_broadcastsi128_si256(by_channel));
        uint64_t planes[4];
        _mm256_storeu_si256(
            (__m256i *)planes,
            _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
        for (uint32_t c = 0; c < frame->channels; c++)
            memcpy(to + c * frame->plane_pitch, planes + c, sizeof planes[c]);
        return;
    }
    if (count == TS_LANES && frame->channels == 4) {
        _mm256_storeu_si256((__m256i *)to, (__m256i)packed);
        return;
    }
    if (count == TS_LANES) {
        const __m128i squeeze =
            _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
        __m256i halves = _mm256_shuffle_epi8((__m256i)packed, _mm256_broadcastsi128_si256(squeeze));
        __m256i rgb =
            _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
        _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(rgb));
        _mm_storel_epi64((__m128i *)(to + 16), _mm256_extracti128_si256(rgb, 1));
        return;
    }
#endif
    int32_t lanes[TS_LANES];
    memcpy(lanes, &packed, sizeof lanes);
    for (int lane = 0; lane < count; lane++)
        ts_write_pixel(frame, picture, x + (size_t)lane, y, lanes[lane]);
}

TS_INLINE int ts_lanes_in(const ts_bin *bin, int32_t x) {
    return TS_MIN(bin->box.x1 - x, TS_LANES);
}

/* Opens the rows of the strips that lie in the frame. */
TS_INLINE void ts_open_rows(ts_canvas *canvas, const ts_bin *bin) {
    canvas->blank = canvas->written = 0;
    canvas->top = (ts_int_lanes){0};
    canvas->bottom =
        (TS_LANE_INDEX * TS_LANES < bin->box.x1 - bin->box.x0) & (bin->box.y1 - bin->box.y0);
}

/* Clears those of the strips that are blank. Pixels past the frame start out finished. */
TS_INLINE void ts_touch_strips(ts_canvas *canvas, const ts_bin *bin, uint32_t strips) {
    for (uint32_t rest = strips & canvas->blank; rest; rest &= rest - 1) {
        int strip = __builtin_ctz(rest);
        ts_int_lanes inside = TS_LANE_INDEX + strip * TS_LANES < bin->box.x1 - bin->box.x0;
        ts_pixel clear = {.through = ts_to_float(inside & 1)};
        TS_UNROLL
        for (int row = 0; row < TS_BIN_HEIGHT; row++)
            canvas->pixels[strip][row] = clear;
    }
    canvas->blank &= ~strips;
}

/* For the cimg rules, which paint over the background itself. */
TS_INLINE void ts_load_canvas(ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin) {
    const trispawn_frame under = pass->under;
    ts_int_lanes color = (ts_int_lanes){0} + (int32_t)pass->under_color;
    for (int32_t y = bin->box.y0; y < bin->box.y1; y++)
        for (int32_t x = bin->box.x0, strip = 0; x < bin->box.x1; x += TS_LANES, strip++)
            canvas->pixels[strip][y - bin->box.y0] =
                ts_unpack(under.pixels ? ts_read_lanes(&under, bin->picture, (size_t)x, (size_t)y,
                                                       ts_lanes_in(bin, x))
                                       : color);
}

/* The commonest case: whole strips of interleaved RGB, over a colour. */
TS_INLINE bool ts_is_plain(const ts_pass *pass, const ts_bin *bin) {
    return pass->kind == TS_PASS_BLEND && !pass->under.pixels && pass->frame.channels == 3 &&
           pass->frame.layout == TRISPAWN_LAYOUT_INTERLEAVED && bin->box.x1 % TS_LANES == 0;
}

/* A plain bin as a frame of its own, whose layout the compiler can see. */
TS_INLINE trispawn_frame ts_plain_frame(const ts_pass *pass, const ts_bin *bin) {
    return (trispawn_frame){
        .pixels = ts_pixel_at(&pass->frame, bin->picture, (size_t)bin->box.x0, (size_t)bin->box.y0),
        .width = (uint32_t)(bin->box.x1 - bin->box.x0),
        .height = (uint32_t)(bin->box.y1 - bin->box.y0),
        .channels = 3,
        .row_pitch = pass->frame.row_pitch,
        .plane_pitch = 1,
    };
}

TS_INLINE void ts_store_plain(const ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin) {
    const trispawn_frame frame = ts_plain_frame(pass, bin);
    ts_int_lanes color = (ts_int_lanes){0} + (int32_t)pass->under_color;
    ts_pixel under = ts_unpack(color);
    for (size_t strip = 0; strip < frame.width / TS_LANES; strip++) {
        if (canvas->written >> strip & 1)
            continue;
        if (canvas->blank >> strip & 1)
            for (size_t row = 0; row < frame.height; row++)
                ts_write_lanes(&frame, 0, strip * TS_LANES, row, TS_LANES, color);
        else
            for (size_t row = 0; row < frame.height; row++)
                ts_write_lanes(&frame, 0, strip * TS_LANES, row, TS_LANES,
                               ts_over_solid(&canvas->pixels[strip][row], &under));
    }
}

TS_INLINE void ts_store_any(const ts_canvas *canvas, const ts_pass pass, const ts_bin bin) {
    ts_pixel under = ts_unpack((ts_int_lanes){0} + (int32_t)pass.under_color);
    for (int32_t y = bin.box.y0; y < bin.box.y1; y++)
        for (int32_t x = bin.box.x0, strip = 0; x < bin.box.x1; x += TS_LANES, strip++) {
            const ts_pixel *pixel = &canvas->pixels[strip][y - bin.box.y0];
            int count = ts_lanes_in(&bin, x);
            if (pass.kind == TS_PASS_BLEND && pass.under.pixels)
                under =
                    ts_unpack(ts_read_lanes(&pass.under, bin.picture, (size_t)x, (size_t)y, count));
            ts_int_lanes packed = pass.kind == TS_PASS_CIMG
                                      ? ts_pack_cimg(pixel)
                                      : ts_over(pixel, &under, pass.translucent, pass.glows);
            ts_write_lanes(&pass.frame, bin.picture, (size_t)x, (size_t)y, count, packed);
        }
}

TS_INLINE void ts_store_canvas(ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin) {
    /* Or millions of bright shapes would overflow the rounding to whole levels. */
    for (uint32_t rest = pass->glows ? ~canvas->blank & TS_ALL_STRIPS : 0; rest; rest &= rest - 1)
        for (int row = 0; row < TS_BIN_HEIGHT; row++)
            ts_clip_light(&canvas->pixels[__builtin_ctz(rest)][row]);
    if (ts_is_plain(pass, bin)) {
        ts_store_plain(canvas, pass, bin);
    } else {
        ts_touch_strips(canvas, bin, TS_ALL_STRIPS);
        ts_store_any(canvas, *pass, *bin);
    }
}

#endif
