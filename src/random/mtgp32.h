/* MTGP32 with period 2^11213 - 1 (Saito and Matsumoto, "Variants of Mersenne Twister suitable for
 * graphic processors", 2013). Word n + 351 comes from words n, n + 1 and n + pick, so 256 can be
 * made at once. */
#ifndef TS_RANDOM_MTGP32_H
#define TS_RANDOM_MTGP32_H

#include <stdint.h>

#include "core/linkage.h"

/* cuRAND's host API deals out batches from the first 64 parameter sets in turn. */
enum { TS_MTGP32_LAG = 351, TS_MTGP32_BATCH = 256, TS_MTGP32_STREAMS = 64 };

TS_INLINE void ts_mtgp32_seed(const uint32_t recursion[16], uint32_t seed, uint32_t set,
                              uint32_t words[TS_MTGP32_LAG]) {
    uint32_t hidden = recursion[4] ^ recursion[8] << 16, folded = hidden + (hidden >> 16);
    uint32_t filler = ((folded + (folded >> 8)) & 0xFF) * 0x01010101u, word = seed + set + 1;
    words[0] = word;
    for (uint32_t i = 1; i < TS_MTGP32_LAG; i++) {
        word = (i == 1 ? hidden : filler) ^ (1812433253u * (word ^ word >> 30) + i);
        words[i] = word;
    }
}

/* The new word, before the recursion table's entry for its low four bits is mixed in. */
TS_INLINE uint32_t ts_mtgp32_mix(uint32_t masked_oldest, uint32_t second, uint32_t picked,
                                 uint32_t left_shift, uint32_t right_shift) {
    uint32_t x = masked_oldest ^ second;
    return x ^ x << left_shift ^ picked >> right_shift;
}

/* Which entry of the tempering table hides a new word, from the word before the picked one. */
TS_INLINE uint32_t ts_mtgp32_temper_index(uint32_t word) {
    word ^= word >> 16;
    return (word ^ word >> 8) & 15;
}

#endif
