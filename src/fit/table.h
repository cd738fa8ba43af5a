/* The CPU's running sums of a window's terms along each row, which make a candidate cost its rows
 * and not its area. */
#ifndef TS_FIT_TABLE_H
#define TS_FIT_TABLE_H

#include <string.h>

#include "fit/candidates.h"
#include "fit/samples.h"

enum { TS_ROW_VECTORS = TS_FIT_COLUMNS / TS_LANES };

typedef uint32_t ts_octet __attribute__((vector_size(32)));

/* Makes octet i of the words in lane i of eight vectors. */
TS_INLINE void ts_transpose_octets(ts_octet v[8]) {
#ifdef TS_AVX2
    __m256i a[8], b[8];
    TS_UNROLL
    for (int i = 0; i < 8; i += 2) {
        a[i] = _mm256_unpacklo_epi32((__m256i)v[i], (__m256i)v[i + 1]);
        a[i + 1] = _mm256_unpackhi_epi32((__m256i)v[i], (__m256i)v[i + 1]);
    }
    TS_UNROLL
    for (int i = 0; i < 8; i += 2) {
        int from = (i & 4) + (i >> 1 & 1);
        b[i] = _mm256_unpacklo_epi64(a[from], a[from + 2]);
        b[i + 1] = _mm256_unpackhi_epi64(a[from], a[from + 2]);
    }
    TS_UNROLL
    for (int i = 0; i < 4; i++) {
        v[i] = (ts_octet)_mm256_permute2x128_si256(b[i], b[i + 4], 0x20);
        v[i + 4] = (ts_octet)_mm256_permute2x128_si256(b[i], b[i + 4], 0x31);
    }
#else
    uint32_t words[8][8];
    memcpy(words, v, sizeof words);
    for (int i = 0; i < 8; i++)
        for (int k = 0; k < 8; k++)
            v[i][k] = words[k][i];
#endif
}

#ifdef TS_AVX512

/* A row of one term is one vector, so a permutation looks up all the candidates at once. Lane i has
 * the sum of the samples up to and including i. */
typedef struct ts_fit_table {
    ts_int_lanes rows[TS_FIT_MOST_ROWS][TS_TERMS];
} ts_fit_table;

TS_INLINE void ts_tabulate_row(ts_fit_table *table, uint32_t row,
                               ts_int_lanes terms[TS_ROW_VECTORS][TS_TERMS]) {
    const __m512i zero = _mm512_setzero_si512();
    TS_UNROLL
    for (int k = 0; k < TS_TERMS; k++) {
        __m512i sum = (__m512i)terms[0][k];
        sum = _mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 15));
        sum = _mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 14));
        sum = _mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 12));
        table->rows[row][k] =
            (ts_int_lanes)_mm512_add_epi32(sum, _mm512_alignr_epi32(sum, zero, 8));
    }
}

TS_INLINE void ts_sum_spans(const ts_fit_table *table, uint32_t rows, const ts_fit_outline *outline,
                            uint32_t kind, const float *shifts, ts_int_lanes terms[TS_TERMS]) {
    ts_lanes y = ts_splat(0.5f);
    TS_UNROLL
    for (int k = 0; k < TS_TERMS; k++)
        terms[k] = (ts_int_lanes){0};
    for (uint32_t row = 0; row < rows; row++, y += 1) {
        ts_int_lanes from, to;
        ts_fit_span(outline, kind, y, shifts[row], &from, &to);
        from -= 1, to -= 1;
        const __mmask16 has_from = _mm512_cmpge_epi32_mask((__m512i)from, _mm512_setzero_si512());
        const __mmask16 has_to = _mm512_cmpge_epi32_mask((__m512i)to, _mm512_setzero_si512());
        TS_UNROLL
        for (int k = 0; k < TS_TERMS; k++) {
            const __m512i sums = (__m512i)table->rows[row][k];
            terms[k] += (ts_int_lanes)_mm512_maskz_permutexvar_epi32(has_to, (__m512i)to, sums) -
                        (ts_int_lanes)_mm512_maskz_permutexvar_epi32(has_from, (__m512i)from, sums);
        }
    }
}

#else

/* Entry i of a row has all the terms of the samples before i, so a span is two loads. */
typedef struct ts_fit_table {
    ts_octet rows[TS_FIT_MOST_ROWS][TS_FIT_COLUMNS + 1];
} ts_fit_table;

TS_INLINE void ts_tabulate_row(ts_fit_table *table, uint32_t row,
                               ts_int_lanes terms[TS_ROW_VECTORS][TS_TERMS]) {
    ts_octet *entry = table->rows[row], sum = {0};
    *entry++ = sum;
    TS_UNROLL
    for (int v = 0; v < TS_ROW_VECTORS; v++) {
        ts_octet octets[8];
        TS_UNROLL
        for (int k = 0; k < 8; k++)
            octets[k] = k < TS_TERMS ? (ts_octet)terms[v][k] : (ts_octet){0};
        ts_transpose_octets(octets);
        TS_UNROLL
        for (int i = 0; i < 8; i++)
            *entry++ = sum += octets[i];
    }
}

TS_INLINE void ts_sum_spans(const ts_fit_table *table, uint32_t rows, const ts_fit_outline *outline,
                            uint32_t kind, const float *shifts, ts_int_lanes terms[TS_TERMS]) {
    ts_int_lanes offsets[TS_FIT_MOST_ROWS][2];
    ts_lanes y = ts_splat(0.5f);
    for (uint32_t row = 0; row < rows; row++, y += 1) {
        ts_int_lanes from, to;
        ts_fit_span(outline, kind, y, shifts[row], &from, &to);
        offsets[row][0] = from * (int32_t)sizeof(ts_octet);
        offsets[row][1] = to * (int32_t)sizeof(ts_octet);
    }
    ts_octet sums[8] = {{0}};
    for (uint32_t row = 0; row < rows; row++) {
        const char *entries = (const char *)table->rows[row];
        const uint32_t *ends = (const uint32_t *)offsets[row];
        TS_UNROLL
        for (int i = 0; i < 8; i++)
            sums[i] +=
                *(const ts_octet *)(entries + ends[8 + i]) - *(const ts_octet *)(entries + ends[i]);
    }
    ts_transpose_octets(sums);
    TS_UNROLL
    for (int k = 0; k < TS_TERMS; k++)
        terms[k] = (ts_int_lanes)sums[k];
}

#endif

#endif
