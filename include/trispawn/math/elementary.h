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

/* Of an angle below 2^24 degrees. */
TRISPAWN_INLINE void trispawn_sincos_degrees(float angle, float *sine, float *cosine) {
    float quadrant = trispawn_fma(angle, 1.0f / 90, TRISPAWN_ROUNDER);
    float rest = trispawn_fma(trispawn_add(quadrant, -TRISPAWN_ROUNDER), -90, angle);
    trispawn_sincos(trispawn_bits_of(quadrant), rest, sine, cosine);
}

/* Splits a positive normal float into 2^exponent * (1 + result), with 1 + result in
 * sqrt(1/2)..sqrt(2). */
TRISPAWN_INLINE float trispawn_split(float value, float *exponent) {
    const unsigned root_half = 0x3F3504F3;
    unsigned bits = trispawn_bits_of(value), scale = (bits - root_half) & 0xFF800000;
    *exponent = trispawn_mul((float)(int)scale, 1.0f / 8388608);
    return trispawn_add(trispawn_float_of(bits - scale), -1);
}

/* exponent + log2(1 + f), for what trispawn_split gives. This polynomial, like the later ones, is
 * a minimax fit of the relative error. */
TRISPAWN_INLINE float trispawn_log2_of_parts(float exponent, float f) {
    const float terms[] = {0.1257561f,    -0.206768736f, 0.215504274f,  -0.239018291f, 0.28795141f,
                           -0.360700428f, 0.48090902f,   -0.721347392f, 1.44269502f};
    return trispawn_fma(f, trispawn_polynomial(f, terms, 9), exponent);
}

TRISPAWN_INLINE float trispawn_log2(float value) {
    float exponent, f = trispawn_split(value, &exponent);
    return trispawn_log2_of_parts(exponent, f);
}

/* log2(1 - part). `rest` is 1 - part worked out on its own: whichever is small has the digits. */
TRISPAWN_INLINE float trispawn_log2_of_rest(float part, float rest) {
    float exponent, f = trispawn_split(rest, &exponent);
    return trispawn_log2_of_parts(part < 0.25f ? 0 : exponent, part < 0.25f ? -part : f);
}

/* The power is held to -125..127, so the result is a finite normal float. */
TRISPAWN_INLINE float trispawn_exp2(float power) {
    const float terms[] = {0.000153293106f,
                           0.00133909704f,
                           0.00961849932f,
                           0.0555035956f,
                           0.240226477f,
                           0.693147182f,
                           1.0f};
    float held = trispawn_clamp(power, -125, 127), whole = trispawn_add(held, TRISPAWN_ROUNDER);
    float f = trispawn_add(held, -trispawn_add(whole, -TRISPAWN_ROUNDER));
    return trispawn_float_of(trispawn_bits_of(trispawn_polynomial(f, terms, 7)) +
                             (trispawn_bits_of(whole) << 23));
}

#endif
