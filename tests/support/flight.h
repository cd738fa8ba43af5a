/* A scene's particles at birth and at a time, on the host. */
#ifndef TESTS_FLIGHT_H
#define TESTS_FLIGHT_H

#include <math.h>

#include "moving.h"

#define RADIANS (3.14159265358979323846 / 180)

#define assert_near(found, wanted, tolerance)                                                      \
    do {                                                                                           \
        if (!(fabs((double)(found) - (double)(wanted)) <= (tolerance)))                            \
            fail_msg("%s is %.9g, not %.9g", #found, (double)(found), (double)(wanted));           \
    } while (0)

typedef struct flight {
    trispawn_particles born, now;
    block blocks[2];
} flight;

flight fly(void **state, const trispawn_spawn_desc *scene, double time);
void land(flight *f);

#endif
