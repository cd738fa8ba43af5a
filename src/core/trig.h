/* Angles in degrees, with the same bits on every device. */
#ifndef TS_CORE_TRIG_H
#define TS_CORE_TRIG_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <trispawn/math/elementary.h>

#include "core/linkage.h"

/* In float64, so that a late frame of an animation is as exact as the first. */
TS_INLINE double ts_turned_angle(float angle, double velocity, double time) {
    return angle + velocity * time;
}

#define TS_HUGE_ANGLE 1e12
#define TS_RADIAN 0.0174532925f /* of a degree */

/* About -180..180, for an angle that is not huge. */
TS_INLINE float ts_without_turns(double degrees) {
    return (float)(degrees - 360 * rint(degrees * (1.0 / 360)));
}

TS_INLINE double ts_not_huge(double degrees) {
    return fabs(degrees) > TS_HUGE_ANGLE ? fmod(degrees, 360.0) : degrees;
}

/* The angle of (x, y) in degrees, -180..180, by Taylor's series within 22.5 degrees of an axis or
 * a diagonal. They must not both be 0. */
TS_INLINE float ts_angle_of(float x, float y) {
    const float terms[] = {-1.0f / 15, 1.0f / 13, -1.0f / 11, 1.0f / 9,
                           -1.0f / 7,  1.0f / 5,  -1.0f / 3,  1};
    float low = TS_MIN(fabsf(x), fabsf(y)), high = TS_MAX(fabsf(x), fabsf(y));
    bool diagonal = low > 0.41421356f * high;
    float t = (diagonal ? low - high : low) / (diagonal ? low + high : high);
    float degrees =
        (diagonal ? 45.0f : 0.0f) + 57.29578f * t * trispawn_polynomial(t * t, terms, 8);
    degrees = fabsf(y) > fabsf(x) ? 90 - degrees : degrees;
    degrees = x < 0 ? 180 - degrees : degrees;
    return y < 0 ? -degrees : degrees;
}

#endif
