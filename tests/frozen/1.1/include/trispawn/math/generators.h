/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3",
 * 2011) and XORWOW (Marsaglia, "Xorshift RNGs", 2003), seeded and split as cuRAND does. */
#ifndef TRISPAWN_MATH_GENERATORS_H
#define TRISPAWN_MATH_GENERATORS_H

#include "exact.h"

/* A scene's seed, by SplitMix64's finaliser. */
TRISPAWN_INLINE unsigned long long trispawn_scene_seed(unsigned long long seed,
                                                       unsigned long long scene) {
    scene = (scene ^ scene >> 30) * 0xBF58476D1CE4E5B9ull;
    scene = (scene ^ scene >> 27) * 0x94D049BB133111EBull;
    return seed ^ scene ^ scene >> 31;
}

#define TRISPAWN_PHILOX_ROUNDS 10
#define TRISPAWN_PHILOX_MULTIPLIER_0 0xD2511F53u
#define TRISPAWN_PHILOX_MULTIPLIER_1 0xCD9E8D57u
#define TRISPAWN_PHILOX_BUMP_0 0x9E3779B9u
#define TRISPAWN_PHILOX_BUMP_1 0xBB67AE85u

/* Plain arrays read this subsequence, which no particle has. */
#define TRISPAWN_FILL_SUBSEQUENCE 0xFFFFFFFFFFFFFFFFull

/* Words 4 * block to 4 * block + 3 of a subsequence. */
TRISPAWN_INLINE void trispawn_philox(unsigned long long seed, unsigned long long subsequence,
                                     unsigned long long block, unsigned words[4]) {
    unsigned a = (unsigned)block, b = (unsigned)(block >> 32);
    unsigned c = (unsigned)subsequence, d = (unsigned)(subsequence >> 32);
    TRISPAWN_UNROLL
    for (unsigned round = 0; round < TRISPAWN_PHILOX_ROUNDS; round++) {
        unsigned long long p = (unsigned long long)a * TRISPAWN_PHILOX_MULTIPLIER_0;
        unsigned long long q = (unsigned long long)c * TRISPAWN_PHILOX_MULTIPLIER_1;
        a = (unsigned)(q >> 32) ^ b ^ ((unsigned)seed + round * TRISPAWN_PHILOX_BUMP_0);
        b = (unsigned)q;
        c = (unsigned)(p >> 32) ^ d ^ ((unsigned)(seed >> 32) + round * TRISPAWN_PHILOX_BUMP_1);
        d = (unsigned)p;
    }
    words[0] = a;
    words[1] = b;
    words[2] = c;
    words[3] = d;
}

typedef struct trispawn_xorwow {
    unsigned weyl, v[5];
} trispawn_xorwow;

#define TRISPAWN_XORWOW_WEYL_STEP 362437u

TRISPAWN_INLINE trispawn_xorwow trispawn_xorwow_seeded(unsigned long long seed) {
    unsigned a = ((unsigned)seed ^ 0xAAD26B49u) * 1099087573u;
    unsigned b = ((unsigned)(seed >> 32) ^ 0xF7DCEFDDu) * 2591861531u;
    trispawn_xorwow state = {
        6615241u + a + b,
        {123456789u + a, 362436069u ^ a, 521288629u + b, 88675123u ^ b, 5783321u + a}};
    return state;
}

TRISPAWN_INLINE unsigned trispawn_xorwow_next(trispawn_xorwow *state) {
    unsigned oldest = state->v[0] ^ state->v[0] >> 2, newest = state->v[4];
    TRISPAWN_UNROLL
    for (int i = 0; i < 4; i++)
        state->v[i] = state->v[i + 1];
    state->v[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1;
    state->weyl += TRISPAWN_XORWOW_WEYL_STEP;
    return state->v[4] + state->weyl;
}

/* The xorshift part is linear over GF(2), so any number of steps is one 160 x 160 bit matrix. A
 * jump table holds it as [32 digits of 5 bits][5 words][32 values of the digit]: a warp then reads
 * shared memory without a bank conflict. */
#define TRISPAWN_JUMP_WORDS 5120

TRISPAWN_INLINE void trispawn_xorwow_jump(const unsigned *table, unsigned v[5]) {
    unsigned sum[5] = {0, 0, 0, 0, 0};
    TRISPAWN_UNROLL
    for (int digit = 0; digit < 32; digit++) {
        int word = digit * 5 / 32, shift = digit * 5 % 32;
        unsigned value = (v[word] >> shift | (shift > 27 ? v[word + 1] << (32 - shift) : 0)) & 31;
        TRISPAWN_UNROLL
        for (int i = 0; i < 5; i++)
            sum[i] ^= (table + value)[(digit * 5 + i) * 32];
    }
    TRISPAWN_UNROLL
    for (int i = 0; i < 5; i++)
        v[i] = sum[i];
}

/* Makes the first table's jump `count` times. Each of `tables` goes twice as far as the last. */
TRISPAWN_INLINE void trispawn_xorwow_skip(const unsigned *tables, unsigned long long count,
                                          unsigned v[5]) {
    for (; count; count >>= 1, tables += TRISPAWN_JUMP_WORDS)
        if (count & 1)
            trispawn_xorwow_jump(tables, v);
}

#endif
