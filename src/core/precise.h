/* Functions in double for the constants that spawning works out on the host. They use only
 * operations that IEEE 754 defines to the bit, so no C library can change a particle. */
#ifndef TS_CORE_PRECISE_H
#define TS_CORE_PRECISE_H

#include <math.h>

#define TS_LN2 0.69314718055994530942

/* For x above 0, by the series of atanh. */
static inline double ts_log(double x) {
    int exponent;
    double m = frexp(x, &exponent);
    if (m < 0.75) {
        m *= 2;
        exponent--;
    }
    double s = (m - 1) / (m + 1), sum = 0;
    for (int n = 25; n > 0; n -= 2)
        sum = sum * s * s + 1.0 / n;
    return exponent * TS_LN2 + 2 * s * sum;
}

static inline double ts_expm1_near_0(double x) {
    double sum = 0;
    for (int n = 16; n > 0; n--)
        sum = (1 + sum) * x / n;
    return sum;
}

/* For x up to 700. */
static inline double ts_exp(double x) {
    if (x < -700)
        return 0;
    double exponent = floor(x / TS_LN2 + 0.5);
    return ldexp(1 + ts_expm1_near_0(x - exponent * TS_LN2), (int)exponent);
}

static inline double ts_expm1(double x) {
    return fabs(x) < 0.25 ? ts_expm1_near_0(x) : ts_exp(x) - 1;
}

static inline double ts_pow(double x, double power) {
    return x > 0 ? ts_exp(power * ts_log(x)) : 0;
}

/* The light of an sRGB sample, both from 0 to 1. */
static inline double ts_srgb_light(double v) {
    return v <= 0.04045 ? v / 12.92 : ts_pow((v + 0.055) / 1.055, 2.4);
}

/* The standard normal's mass above z, to about 12 digits: by its series near 0, and by Laplace's
 * continued fraction in the tails. */
static inline double ts_normal_above(double z) {
    double density = 0.39894228040143267794 * ts_exp(-z * z / 2), size = fabs(z), sum = 0;
    if (size < 3) {
        for (int n = 99; n > 1; n -= 2)
            sum = (1 + sum) * z * z / n;
        return 0.5 - density * z * (1 + sum);
    }
    for (int n = 60; n > 0; n--)
        sum = n / (size + sum);
    return z > 0 ? density / (size + sum) : 1 - density / (size + sum);
}

#endif
