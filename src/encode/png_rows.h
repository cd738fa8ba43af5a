/* What the run coder does to rows of pixels on the CPU, for each instruction set. A row is widened
 * to a word a pixel, so that one vector comparison gives many pixels' bits. */
#ifndef TS_ENCODE_PNG_ROWS_H
#define TS_ENCODE_PNG_ROWS_H

#include <endian.h>
#include <string.h>
#ifdef TS_AVX2
#include <immintrin.h>
#endif

#include "encode/png_runs.h"

#ifdef TS_AVX512
/* 0, 1, 2... 63. */
TS_INLINE __m512i ts_byte_index(void) {
    const long long step = 0x0808080808080808, low = 0x0706050403020100;
    return _mm512_setr_epi64(low, low + step, low + 2 * step, low + 3 * step, low + 4 * step,
                             low + 5 * step, low + 6 * step, low + 7 * step);
}

TS_INLINE __m512i ts_word_index(void) {
    return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}
#endif

/* The compiler turns a loop of this fixed length into whole vectors. */
enum { TS_FILTER_STEP = 64 };

/* PNG's Paeth predictor, in steps that stay within a byte: the corner's opposite among the other
 * two if it is within a third of the way from either, and otherwise the corner itself. */
TS_INLINE uint8_t ts_paeth(uint8_t left, uint8_t above, uint8_t corner) {
    uint8_t low = TS_MIN(left, above), high = TS_MAX(left, above);
    uint8_t not_above = TS_MIN(corner, high), within = TS_MAX(not_above, low);
    uint8_t from_low = within - low, from_high = high - within;
    uint8_t nearer = TS_MIN(from_low, from_high), farther = TS_MAX(from_low, from_high);
    uint8_t opposite = from_low == nearer ? high : low, lead = farther - nearer;
    return nearer <= lead ? opposite : corner;
}

TS_INLINE void ts_filter_bytes(uint8_t *restrict to, const uint8_t *row, const uint8_t *above,
                               size_t bytes, size_t channels, ts_mode mode) {
    for (size_t i = 0; i < bytes; i++)
        to[i] = (uint8_t)(row[i] - (mode == TS_MODE_UP ? above[i]
                                                       : ts_paeth((row - channels)[i], above[i],
                                                                  (above - channels)[i])));
}

TS_INLINE void ts_filter_pixels(uint8_t *to, const uint8_t *row, const uint8_t *above,
                                size_t pixels, size_t channels, ts_mode mode) {
    size_t bytes = pixels * channels;
    for (size_t i = 0; i < channels; i++)
        to[i] = (uint8_t)(row[i] - above[i]);
    if (bytes < channels + TS_FILTER_STEP) {
        ts_filter_bytes(to + channels, row + channels, above + channels, bytes - channels, channels,
                        mode);
        return;
    }
    for (size_t next = channels; next < bytes; next += TS_FILTER_STEP) {
        size_t i = TS_MIN(next, bytes - TS_FILTER_STEP); /* the last step overlaps the one before */
        ts_filter_bytes(to + i, row + i, above + i, TS_FILTER_STEP, channels, mode);
    }
}

/* Filters `pixels` as if they began a row. Each filter is compiled apart. */
static inline void ts_filter(uint8_t *to, const uint8_t *row, const uint8_t *above, size_t pixels,
                             size_t channels, ts_mode mode) {
    if (mode == TS_MODE_UP)
        ts_filter_pixels(to, row, above, pixels, channels, TS_MODE_UP);
    else
        ts_filter_pixels(to, row, above, pixels, channels, TS_MODE_PAETH);
}

/* It reads nothing past the last pixel, which may be the end of the caller's memory, but may write
 * 15 words past it. */
static inline void ts_widen(uint32_t *to, const uint8_t *from, size_t pixels, uint32_t channels) {
    if (channels == 4 && BYTE_ORDER == LITTLE_ENDIAN) {
        memcpy(to, from, pixels * 4);
        return;
    }
    size_t i = 0;
#if defined(TS_AVX512)
    const __m512i spread =
        _mm512_add_epi32(_mm512_mullo_epi32(ts_word_index(), _mm512_set1_epi32(0x030303)),
                         _mm512_set1_epi32(0x020100));
    for (; i < pixels; i += 16, from += 48) {
        __m512i bytes =
            _mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, 3 * TS_MIN(pixels - i, 16)), from);
        _mm512_storeu_si512(to + i,
                            _mm512_maskz_permutexvar_epi8(0x7777777777777777, spread, bytes));
    }
#elif defined(TS_AVX2)
    const __m256i spread = _mm256_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1, 4,
                                            5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1);
    for (; i + 8 <= pixels; i += 8, from += 24) {
        __m256i bytes = _mm256_loadu2_m128i((const void *)(from + 8), (const void *)from);
        _mm256_storeu_si256((void *)(to + i), _mm256_shuffle_epi8(bytes, spread));
    }
#endif
    for (; i + 1 < pixels; i++, from += channels) {
        memcpy(&to[i], from, 4);
        to[i] = le32toh(to[i]) & UINT32_MAX >> 8 * (4 - channels);
    }
    if (i < pixels)
        to[i] =
            from[0] | from[1] << 8 | from[2] << 16 | (channels == 4 ? (uint32_t)from[3] << 24 : 0);
}

/* A bit for each of a span's words that is the same in both. */
TS_INLINE uint64_t ts_equal_pixels(const uint32_t *a, const uint32_t *b) {
    uint64_t equal = 0;
#if defined(TS_AVX512)
    __mmask16 same[4];
    TS_UNROLL
    for (size_t i = 0; i < 4; i++)
        same[i] =
            _mm512_cmpeq_epi32_mask(_mm512_loadu_si512(a + 16 * i), _mm512_loadu_si512(b + 16 * i));
    equal = _mm512_kunpackd(_mm512_kunpackw(same[3], same[2]), _mm512_kunpackw(same[1], same[0]));
#elif defined(TS_AVX2)
    TS_UNROLL
    for (int half = 0; half < TS_SPAN; half += 32) {
        __m256i same[4];
        TS_UNROLL
        for (size_t i = 0; i < 4; i++)
            same[i] = _mm256_cmpeq_epi32(_mm256_loadu_si256((const void *)(a + half + 8 * i)),
                                         _mm256_loadu_si256((const void *)(b + half + 8 * i)));
        __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(same[0], same[1]),
                                           _mm256_packs_epi32(same[2], same[3]));
        bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        equal |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << half;
    }
#else
    uint8_t same[TS_SPAN];
    for (int i = 0; i < TS_SPAN; i++)
        same[i] = a[i] == b[i];
    for (int i = 0; i < TS_SPAN; i += 8) {
        uint64_t eight;
        memcpy(&eight, same + i, sizeof eight);
        /* The product collects the low bit of every byte in the top one. */
        equal |= le64toh(eight) * 0x0102040810204080u >> 56 << i;
    }
#endif
    return equal;
}

#endif
