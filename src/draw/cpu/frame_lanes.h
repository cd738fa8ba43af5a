/* Reads and writes up to a vector of packed pixels in a row of a frame, whatever its layout. */
#ifndef TS_DRAW_CPU_FRAME_LANES_H
#define TS_DRAW_CPU_FRAME_LANES_H

#include <string.h>

#include "core/lanes.h"
#include "core/pixels.h"

#ifdef TS_AVX512

TS_INLINE ts_int_lanes ts_read_lanes(const trispawn_frame *frame, size_t picture, size_t x,
                                     size_t y, int count) {
    const uint8_t *from = ts_pixel_at(frame, picture, x, y);
    const __mmask16 wanted = (__mmask16)((1u << count) - 1);
    if (frame->layout == TRISPAWN_LAYOUT_PLANAR) {
        ts_word_lanes packed = {0};
        for (uint32_t c = 0; c < frame->channels; c++) {
            __m128i plane = _mm_maskz_loadu_epi8(wanted, from + c * frame->plane_pitch);
            packed |= (ts_word_lanes)_mm512_cvtepu8_epi32(plane) << 8 * c;
        }
        return (ts_int_lanes)packed;
    }
    if (frame->channels == 4)
        return (ts_int_lanes)_mm512_maskz_loadu_epi32(wanted, from);
    const ts_int_lanes spread = TS_LANE_INDEX * 0x030303 + 0x3F020100; /* byte 63 is zero */
    return (ts_int_lanes)_mm512_permutexvar_epi8(
        (__m512i)spread, _mm512_maskz_loadu_epi8(((uint64_t)1 << 3 * count) - 1, from));
}

TS_INLINE void ts_write_lanes(const trispawn_frame *frame, size_t picture, size_t x, size_t y,
                              int count, ts_int_lanes packed) {
    static const uint8_t squeeze[64] = {0,  1,  2,  4,  5,  6,  8,  9,  10, 12, 13, 14,
                                        16, 17, 18, 20, 21, 22, 24, 25, 26, 28, 29, 30,
                                        32, 33, 34, 36, 37, 38, 40, 41, 42, 44, 45, 46,
                                        48, 49, 50, 52, 53, 54, 56, 57, 58, 60, 61, 62};
    uint8_t *to = ts_pixel_at(frame, picture, x, y);
    const __mmask16 wanted = (__mmask16)((1u << count) - 1);
    if (frame->layout == TRISPAWN_LAYOUT_PLANAR) {
        for (uint32_t c = 0; c < frame->channels; c++, packed >>= 8)
            _mm_mask_storeu_epi8(to + c * frame->plane_pitch, wanted,
                                 _mm512_cvtepi32_epi8((__m512i)packed));
        return;
    }
    if (frame->channels == 4) {
        _mm512_mask_storeu_epi32(to, wanted, (__m512i)packed);
        return;
    }
    __m512i rgb = _mm512_permutexvar_epi8(_mm512_loadu_si512(squeeze), (__m512i)packed);
    if (count < TS_LANES) {
        _mm512_mask_storeu_epi8(to, ((uint64_t)1 << 3 * count) - 1, rgb);
        return;
    }
    _mm256_storeu_si256((__m256i *)to, _mm512_castsi512_si256(rgb));
    _mm_storeu_si128((__m128i *)(to + 32), _mm512_extracti32x4_epi32(rgb, 2));
}

#else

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
#elif defined(__wasm_simd128__)
    const uint8_t *from = ts_pixel_at(frame, picture, x, y);
    if (count == TS_LANES && frame->layout == TRISPAWN_LAYOUT_INTERLEAVED)
        return frame->channels == 4 ? ts_join(wasm_v128_load(from), wasm_v128_load(from + 16))
                                    : ts_load_rgb(from);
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
#elif defined(__wasm_simd128__)
    uint8_t *to = ts_pixel_at(frame, picture, x, y);
    if (count == TS_LANES && frame->layout == TRISPAWN_LAYOUT_INTERLEAVED) {
        if (frame->channels == 4)
            memcpy(to, &packed, sizeof packed);
        else
            ts_store_rgb(to, packed);
        return;
    }
#endif
    int32_t lanes[TS_LANES];
    memcpy(lanes, &packed, sizeof lanes);
    for (int lane = 0; lane < count; lane++)
        ts_write_pixel(frame, picture, x + (size_t)lane, y, lanes[lane]);
}

#endif

#endif
