/* Sine, cosine, logarithm and exponential, to about 1 ulp. No two platforms' own agree. */
#ifndef TRISPAWN_MATH_ELEMENTARY_H
#define TRISPAWN_MATH_ELEMENTARY_H

#include "exact.h"

/* Of 90 * quadrant + degrees, for up to 46.5 degrees either way, by Taylor's series. */
TRISPAWN_INLINE void trispawn_sincos(unsigned quadrant, float degrees, float *sine, float *cosine) {
    const float radian = 0.0174532924f; /* what rounding took from it is the last odd term */
    const float odd[] = {4.14126732e-22f, -9.78838487e-17f, 1.34960159e-11f, -8.86096132e-07f,
                         1.35199602e-10f};
    const float even[] = {-7.22787494e-25f, 2.13549432e-19f,  -3.92583203e-14f,
                          3.86632371e-09f,  -0.000152308712f, 1.0f};
    float square = trispawn_mul(degrees, degrees);
    float rest = trispawn_mul(degrees, trispawn_polynomial(square, odd, 5));
    float s = trispawn_fma(degrees, radian, rest), c = trispawn_polynomial(square, even, 6);
    *sine = trispawn_float_of(trispawn_bits_of(quadrant & 1 ? c : s) ^ (quadrant & 2) << 30);
    *cosine =
        trispawn_float_of(trispawn_bits_of(quadrant & 1 ? s : c) ^ ((quadrant + 1) & 2) << 30);
}

#endif
