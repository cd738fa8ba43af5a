/* From one word to one value, by the inverse of the distribution's CDF. */
#ifndef TRISPAWN_MATH_DISTRIBUTIONS_H
#define TRISPAWN_MATH_DISTRIBUTIONS_H

#include "../spawner.h"
#include "elementary.h"

#define TRISPAWN_WORD_STEP 2.3283064365386963e-10f /* 2^-32 */

/* curand_uniform: (word + 0.5) / 2^32 as a float, in (0, 1]. Of ~word it is the distance to 1, with
 * all its digits. The product is exact, so fusing changes nothing. */
TRISPAWN_INLINE float trispawn_unit(unsigned word) {
    return TRISPAWN_GPU_OR_CPU(__fmaf_rn((float)word, TRISPAWN_WORD_STEP, TRISPAWN_WORD_STEP / 2),
                               (float)word * TRISPAWN_WORD_STEP + TRISPAWN_WORD_STEP / 2);
}

/* The highest value of the range lo..hi: the float just below hi, or lo if the two are equal. */
TRISPAWN_INLINE float trispawn_top_of_range(float lo, float hi) {
    unsigned bits = trispawn_bits_of(hi);
    return lo < hi ? trispawn_float_of(hi > 0 ? bits - 1 : (bits | 0x80000000) + 1)
                   : trispawn_add(lo, 0);
}

TRISPAWN_INLINE float trispawn_sample_uniform(float lo, float span, float top, unsigned word) {
    return trispawn_at_most(trispawn_add(lo, trispawn_mul(trispawn_unit(word), span)), top);
}

/* One of 0..last; `count` is last + 1. */
TRISPAWN_INLINE unsigned trispawn_sample_index(float count, unsigned last, unsigned word) {
    unsigned index = (unsigned)(int)trispawn_mul(trispawn_unit(word), count);
    return index < last ? index : last;
}

/* The normal quantile at p is x * g(w), with x = 2p - 1 and w = -log2(1 - x^2), where g is smooth
 * enough for a polynomial (Giles, "Approximating the erfinv function", 2011). The centre covers all
 * but 0.2% of words, and the tail all the rest. Only a truncated normal reaches the far tail. */
#define TRISPAWN_NORMAL_TAIL 8.0f
#define TRISPAWN_NORMAL_FAR_TAIL 31.5f

TRISPAWN_INLINE float trispawn_normal_centre(float w) {
    const float terms[] = {-3.794976e-10f,   4.47462539e-10f, 5.18536574e-08f,  -4.05394502e-07f,
                           -2.22283666e-06f, 6.79670702e-05f, -0.000480261049f, -0.00346927112f,
                           0.239282146f,     2.21791983f};
    return trispawn_polynomial(trispawn_add(w, -4), terms, 10);
}

TRISPAWN_INLINE float trispawn_normal_tail(float w) {
    const float terms[] = {7.12940027e-06f,  -5.82172561e-06f, -0.000106689004f, 0.000388018379f,
                           -0.000748827879f, 0.00127651577f,   -0.00247926265f,  0.00446851458f,
                           1.18453598f,      4.47536182f};
    return trispawn_polynomial(trispawn_add(trispawn_sqrt(w), -4), terms, 10);
}

TRISPAWN_INLINE float trispawn_normal_far_tail(float w) {
    const float terms[] = {2.87846461e-07f,  -1.73890589e-06f, 6.14253895e-06f, -2.26988595e-06f,
                           -0.000503718737f, 1.18794119f,      9.22983456f};
    return trispawn_polynomial(trispawn_add(trispawn_sqrt(w), -8), terms, 7);
}

TRISPAWN_INLINE float trispawn_normal_gain(float w) {
    return w < TRISPAWN_NORMAL_TAIL ? trispawn_normal_centre(w) : trispawn_normal_tail(w);
}

/* `tail` is 1 - |x|: twice the mass beyond the quantile. */
TRISPAWN_INLINE float trispawn_normal_depth(float tail) {
    return -trispawn_log2(trispawn_mul(tail, trispawn_add(2, -tail)));
}

/* Gives w, and sets x, for a word. Folding to the nearer tail in integers keeps every digit of
 * both, and makes ~word the exact mirror. */
TRISPAWN_INLINE float trispawn_normal_fold(unsigned word, float *x) {
    unsigned folded = (word << 1 ^ (unsigned)((int)word >> 31)) | 1;
    float size = trispawn_mul((float)(0u - folded), TRISPAWN_WORD_STEP);
    *x = trispawn_float_of(trispawn_bits_of(size) ^ (~word & 0x80000000));
    return trispawn_normal_depth(trispawn_mul((float)folded, TRISPAWN_WORD_STEP));
}

/* Within 6.34 of 0. */
TRISPAWN_INLINE float trispawn_standard_normal(unsigned word) {
    float x, w = trispawn_normal_fold(word, &x);
    return trispawn_mul(x, trispawn_normal_gain(w));
}

TRISPAWN_INLINE float trispawn_truncated_variate(const trispawn_sampler *sampler, unsigned word) {
    float u = trispawn_unit(word);
    float below = trispawn_fma(u, sampler->mass, sampler->as.truncated.below);
    float above = trispawn_fma(trispawn_unit(~word), sampler->mass, sampler->as.truncated.above);
    float w = trispawn_normal_depth(trispawn_at_most(below, above));
    float gain =
        w < TRISPAWN_NORMAL_FAR_TAIL ? trispawn_normal_gain(w) : trispawn_normal_far_tail(w);
    return trispawn_mul(trispawn_fma(u, sampler->mass, sampler->as.truncated.centred), gain);
}

/* (1 - u * mass)^root: the value over the end of the range at which r^(1 - exponent) is larger,
 * so that no power overflows. */
TRISPAWN_INLINE float trispawn_power_variate(const trispawn_sampler *sampler, unsigned word) {
    word ^= sampler->as.power.flip;
    float part = trispawn_mul(trispawn_unit(word), sampler->mass);
    float rest = trispawn_fma(trispawn_unit(~word), sampler->mass, sampler->as.power.rest);
    return trispawn_exp2(trispawn_mul(trispawn_log2_of_rest(part, rest), sampler->as.power.root));
}

/* `kind` is the sampler's own, apart so that a caller can make it a constant. */
TRISPAWN_INLINE float trispawn_sample_as(trispawn_distribution_kind kind,
                                         const trispawn_sampler *sampler, unsigned word) {
    if (kind == TRISPAWN_DISTRIBUTION_UNIFORM)
        return trispawn_sample_uniform(sampler->base, sampler->scale, sampler->most, word);
    if (kind == TRISPAWN_DISTRIBUTION_NORMAL || kind == TRISPAWN_DISTRIBUTION_LOGNORMAL) {
        float value = trispawn_fma(trispawn_standard_normal(word), sampler->scale, sampler->base);
        return kind == TRISPAWN_DISTRIBUTION_NORMAL ? value : trispawn_exp2(value);
    }
    float variate = kind == TRISPAWN_DISTRIBUTION_POWER ? trispawn_power_variate(sampler, word)
                    : kind == TRISPAWN_DISTRIBUTION_EXPONENTIAL
                        ? -trispawn_log2_of_rest(trispawn_unit(word), trispawn_unit(~word))
                        : trispawn_truncated_variate(sampler, word);
    return trispawn_clamp(trispawn_fma(variate, sampler->scale, sampler->base), sampler->least,
                          sampler->most);
}

TRISPAWN_INLINE float trispawn_sample(const trispawn_sampler *sampler, unsigned word) {
    return trispawn_sample_as(sampler->kind, sampler, word);
}

#endif
