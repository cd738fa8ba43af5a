/* Rounding a float to float16 or bfloat16, to nearest and ties to even, as the GPU's instructions
 * do. The value must be within the type's finite range. */
#ifndef TS_RANDOM_HALF_H
#define TS_RANDOM_HALF_H

#include <stdint.h>
#include <trispawn/math/exact.h>

#include "core/linkage.h"

/* Drops `low` bits. */
TS_INLINE uint32_t ts_round_bits(uint32_t bits, unsigned low) {
    return (bits + (1u << (low - 1)) - 1 + (bits >> low & 1)) >> low;
}

TS_INLINE uint16_t ts_to_bfloat16(float value) {
    return (uint16_t)ts_round_bits(trispawn_bits_of(value), 16);
}

TS_INLINE uint16_t ts_to_float16(float value) {
    uint32_t bits = trispawn_bits_of(value), size = bits & 0x7FFFFFFF;
    /* Floats from 0.5 up are 2^-24 apart, as float16's subnormals are. */
    uint32_t subnormal = trispawn_bits_of(trispawn_float_of(size) + 0.5f) - trispawn_bits_of(0.5f);
    uint32_t normal = ts_round_bits(size - ((127 - 15) << 23), 13);
    return (uint16_t)((bits >> 16 & 0x8000) |
                      (size < trispawn_bits_of(0x1p-14f) ? subnormal : normal));
}

#endif
