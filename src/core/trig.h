/* Sine and cosine of an angle in degrees, with the same bits on every device. */
#ifndef TS_CORE_TRIG_H
#define TS_CORE_TRIG_H

#include <stdint.h>
#include <trispawn/math/elementary.h>

#include "core/linkage.h"

/* The same angle, exactly, below 2^24 degrees. A larger float is an integer m * 2^e, and from
 * e = 3 on, 2^e modulo 360 repeats every 12. */
TS_INLINE float ts_reduce_degrees(float degrees) {
    uint32_t bits = trispawn_bits_of(degrees), exponent = bits >> 23 & 0xFF;
    if (exponent <= 150 || exponent == 0xFF)
        return degrees;
    uint32_t e = exponent - 150, m = (bits & 0x7FFFFF) | 0x800000;
    float reduced = (float)(int32_t)(m % 360 << (e < 3 ? e : 3 + (e - 3) % 12));
    return degrees < 0 ? -reduced : reduced;
}

/* For an angle that ts_reduce_degrees would leave as it is. */
TS_INLINE void ts_sincos_reduced(float angle, float *sine, float *cosine) {
    float quadrant = trispawn_fma(angle, 1.0f / 90, TRISPAWN_ROUNDER);
    float rest = trispawn_fma(trispawn_add(quadrant, -TRISPAWN_ROUNDER), -90, angle);
    trispawn_sincos(trispawn_bits_of(quadrant), rest, sine, cosine);
}

/* About 1 ulp for any finite angle, exact at multiples of 90, and NaN for any other. */
TS_INLINE void ts_sincos_degrees(float degrees, float *sine, float *cosine) {
    ts_sincos_reduced(ts_reduce_degrees(degrees), sine, cosine);
}

#endif
