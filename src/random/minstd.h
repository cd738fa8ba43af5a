/* Park, Miller and Stockmeyer's "minimal standard" generator of 1993: x -> 48271 x mod 2^31 - 1. */
#ifndef TS_RANDOM_MINSTD_H
#define TS_RANDOM_MINSTD_H

#include <stdint.h>
#include <trispawn.h>

#include "core/linkage.h"

#define TS_MINSTD_MODULUS 0x7FFFFFFFu
#define TS_MINSTD_VALUES (TS_MINSTD_MODULUS - 1) /* all but 0 */

TS_INLINE uint32_t ts_minstd_times(uint32_t a, uint32_t b) {
    uint64_t product = (uint64_t)a * b;
    uint32_t folded = ((uint32_t)product & TS_MINSTD_MODULUS) + (uint32_t)(product >> 31);
    return TS_MIN(folded, folded - TS_MINSTD_MODULUS);
}

/* The state `steps` after `state`. From a state of 1 it is the factor that makes such a jump. */
TS_INLINE uint32_t ts_minstd_skip(uint32_t state, uint64_t steps) {
    for (uint32_t factor = 48271; steps; steps >>= 1, factor = ts_minstd_times(factor, factor))
        if (steps & 1)
            state = ts_minstd_times(state, factor);
    return state;
}

/* Value `index` of the stream. As in Thrust, the seed 0 stands for 1. */
TS_INLINE uint32_t ts_minstd_at(uint64_t seed, uint64_t index) {
    return ts_minstd_skip(seed ? (uint32_t)seed : 1, index + 1);
}

/* Values have 31 bits. For a float, the top bit is repeated to make a word of 32. For an integer,
 * the word is twice the value's rank, which ts_exact_integer reads back. */
TS_INLINE uint32_t ts_minstd_word(uint32_t value, trispawn_element element) {
    return element == TRISPAWN_ELEMENT_WORD    ? value
           : element == TRISPAWN_ELEMENT_INT32 ? 2 * (value - 1)
                                               : value << 1 | value >> 30;
}

#endif
