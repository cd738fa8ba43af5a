/* A triangle of any corners as a particle. */
#ifndef TS_SPAWN_ROWS_H
#define TS_SPAWN_ROWS_H

#include "spawn/attributes.h"

/* Sets x, y, radius, angle and u0 to v2 of particle i. The centre lies on a grid and the radius is
 * a power of two, so corners that are multiples of 1/64 px come back from it exactly. */
TS_INLINE void ts_set_triangle(const trispawn_particles *to, size_t i, const float corners[6]) {
    float *const offsets[] = {to->u0, to->v0, to->u1, to->v1, to->u2, to->v2};
    float centre[2], radius = 0.25f;
    for (int axis = 0; axis < 2; axis++)
        centre[axis] = rintf((corners[axis] + corners[2 + axis] + corners[4 + axis]) * 4 / 3) / 4;
    for (int k = 0; k < 6; k += 2) {
        float u = corners[k] - centre[0], v = corners[k + 1] - centre[1];
        while (radius * radius < u * u + v * v && radius < 0x1p40f)
            radius *= 2;
    }
    to->x[i] = centre[0];
    to->y[i] = centre[1];
    to->radius[i] = radius;
    if (to->angle)
        to->angle[i] = 0;
    for (int k = 0; k < 6; k++)
        offsets[k][i] = (corners[k] - centre[k % 2]) / radius;
}

#endif
