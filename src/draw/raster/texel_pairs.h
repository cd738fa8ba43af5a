/* Reads two texels that lie side by side, for each lane. */
#ifndef TS_DRAW_RASTER_TEXEL_PAIRS_H
#define TS_DRAW_RASTER_TEXEL_PAIRS_H

#include "core/lanes.h"

/* A gather's time follows its number of elements, and not their size. */
TS_LANES_INLINE void ts_gather_pairs(const uint32_t *table, ts_int_lanes index,
                                     ts_word_lanes pair[2]) {
#if defined(TS_AVX512)
    const __m512i low = _mm512_i32gather_epi64(_mm512_castsi512_si256((__m512i)index), table, 4);
    const __m512i high =
        _mm512_i32gather_epi64(_mm512_extracti64x4_epi64((__m512i)index, 1), table, 4);
    for (int i = 0; i < 2; i++)
        pair[i] =
            (ts_word_lanes)_mm512_permutex2var_epi32(low, (__m512i)(2 * TS_LANE_INDEX + i), high);
#elif defined(TS_AVX2)
    const __m256i order = _mm256_permute4x64_epi64((__m256i)index, 0xD8); /* 0 1 4 5, 2 3 6 7 */
    const long long *wide = (const void *)table;
    const __m256 low = (__m256)_mm256_i32gather_epi64(wide, _mm256_castsi256_si128(order), 4);
    const __m256 high = (__m256)_mm256_i32gather_epi64(wide, _mm256_extracti128_si256(order, 1), 4);
    pair[0] = (ts_word_lanes)_mm256_shuffle_ps(low, high, 0x88);
    pair[1] = (ts_word_lanes)_mm256_shuffle_ps(low, high, 0xDD);
#else
    pair[0] = ts_gather(table, index);
    pair[1] = ts_gather(table + 1, index);
#endif
}

#endif
