/* Many Philox blocks at once. trispawn_philox is the definition. */
#include "random/streams.h"

#ifdef TS_AVX2
#include <immintrin.h>

/* Four blocks, one word in the low half of each 64-bit lane. That is what the multiplier reads, so
 * no round needs a shuffle; the high halves hold rubbish. */
typedef struct blocks {
    __m256i a, b, c, d;
} blocks;

typedef struct round_keys {
    __m256i at[TRISPAWN_PHILOX_ROUNDS][2];
} round_keys;

TS_INLINE void expand(uint64_t seed, round_keys *keys) {
    for (uint32_t round = 0; round < TRISPAWN_PHILOX_ROUNDS; round++) {
        keys->at[round][0] = _mm256_set1_epi64x((uint32_t)seed + round * TRISPAWN_PHILOX_BUMP_0);
        keys->at[round][1] =
            _mm256_set1_epi64x((uint32_t)(seed >> 32) + round * TRISPAWN_PHILOX_BUMP_1);
    }
}

TS_INLINE blocks counters(__m256i block, __m256i subsequence) {
    return (blocks){block, _mm256_srli_epi64(block, 32), subsequence,
                    _mm256_srli_epi64(subsequence, 32)};
}

/* Keeps the compiler from regrouping the XORs, which would put both after the multiplier. */
TS_INLINE __m256i settled(__m256i vector) {
    __asm__("" : "+x"(vector));
    return vector;
}

/* Several sets side by side hide the multiplier's latency. */
TS_INLINE void scramble(blocks *sets, int count, const round_keys *keys) {
    const __m256i m0 = _mm256_set1_epi64x(TRISPAWN_PHILOX_MULTIPLIER_0);
    const __m256i m1 = _mm256_set1_epi64x(TRISPAWN_PHILOX_MULTIPLIER_1);
    TRISPAWN_UNROLL
    for (int round = 0; round < TRISPAWN_PHILOX_ROUNDS; round++) {
        TRISPAWN_UNROLL
        for (int i = 0; i < count; i++) {
            __m256i p = _mm256_mul_epu32(sets[i].a, m0), q = _mm256_mul_epu32(sets[i].c, m1);
            __m256i b = settled(sets[i].b ^ keys->at[round][0]),
                    d = settled(sets[i].d ^ keys->at[round][1]);
            sets[i] = (blocks){_mm256_srli_epi64(q, 32) ^ b, q, _mm256_srli_epi64(p, 32) ^ d, p};
        }
    }
}

/* Each lane becomes the word of `low`, then the word of `high`. */
TS_INLINE __m256i interleave(__m256i low, __m256i high) {
    return _mm256_blend_epi32(low, _mm256_slli_epi64(high, 32), 0xAA);
}

TS_INLINE __m256i counting(uint64_t first, int second, int third, int fourth) {
    return _mm256_add_epi64(_mm256_set1_epi64x((long long)first),
                            _mm256_setr_epi64x(0, second, third, fourth));
}

TS_INLINE void store(uint32_t *words, __m256i vector) {
    _mm256_storeu_si256((__m256i *)words, vector);
}

/* A constant `block` saves the first products, and a `wanted` below 4 some of the last. */
TS_INLINE void tile_of(uint64_t seed, uint64_t first, uint64_t block, int wanted, size_t count,
                       ts_word_tile *words) {
    const __m256i at = _mm256_set1_epi64x((long long)block);
    round_keys keys;
    expand(seed, &keys);
    for (size_t i = 0; i < count; i += TS_PHILOX_STEP) {
        blocks sets[] = {counters(at, counting(first + i, 2, 4, 6)),
                         counters(at, counting(first + i + 1, 2, 4, 6))};
        scramble(sets, 2, &keys);
        __m256i made[] = {interleave(sets[0].a, sets[1].a), interleave(sets[0].b, sets[1].b),
                          interleave(sets[0].c, sets[1].c), interleave(sets[0].d, sets[1].d)};
        TRISPAWN_UNROLL
        for (int word = 0; word < wanted; word++)
            store(&words[word][i], made[word]);
    }
}

void TS_SIMD(ts_philox_run)(uint64_t seed, uint64_t block, size_t count, uint32_t *words) {
    const __m256i subsequence = _mm256_set1_epi64x((long long)TRISPAWN_FILL_SUBSEQUENCE);
    round_keys keys;
    expand(seed, &keys);
    for (size_t i = 0; i < count; i += TS_PHILOX_STEP) {
        blocks sets[] = {counters(counting(block + i, 2, 1, 3), subsequence),
                         counters(counting(block + i + 4, 2, 1, 3), subsequence)};
        scramble(sets, 2, &keys);
        for (int set = 0; set < 2; set++, words += 16) {
            __m256i ab = interleave(sets[set].a, sets[set].b),
                    cd = interleave(sets[set].c, sets[set].d);
            store(words, _mm256_unpacklo_epi64(ab, cd));
            store(words + 8, _mm256_unpackhi_epi64(ab, cd));
        }
    }
}

#else

TS_INLINE void tile_of(uint64_t seed, uint64_t first, uint64_t block, int wanted, size_t count,
                       ts_word_tile *words) {
    for (size_t i = 0; i < count; i++) {
        uint32_t made[4];
        trispawn_philox(seed, first + i, block, made);
        for (int word = 0; word < wanted; word++)
            words[word][i] = made[word];
    }
}

void TS_SIMD(ts_philox_run)(uint64_t seed, uint64_t block, size_t count, uint32_t *words) {
    for (size_t i = 0; i < count; i++)
        trispawn_philox(seed, TRISPAWN_FILL_SUBSEQUENCE, block + i, words + 4 * i);
}

#endif

void TS_SIMD(ts_philox_tile)(uint64_t seed, uint64_t first, uint64_t block, size_t count,
                             ts_word_tile words[4]) {
    tile_of(seed, first, block, 4, count, words);
}

void TS_SIMD(ts_philox_opening)(uint64_t seed, uint64_t first, size_t count,
                                ts_word_tile words[TRISPAWN_PARTICLE_WORDS]) {
    TRISPAWN_UNROLL
    for (int word = 0; word < TRISPAWN_PARTICLE_WORDS; word += 4)
        tile_of(seed, first, word / 4, TS_MIN(TRISPAWN_PARTICLE_WORDS - word, 4), count,
                words + word);
}
