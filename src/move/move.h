/* What the later stages need from moving. */
#ifndef TRISPAWN_MOVE_MOVE_H
#define TRISPAWN_MOVE_MOVE_H

#include "spawn/motion.h"
#include "spawn/spawn.h"

/* A time in two parts, so that a loop can take whole frames off before any digit is lost. */
typedef struct ts_moment {
    double epoch, rest;
} ts_moment;

trispawn_status ts_check_time(trispawn_context *context, const trispawn_spawn_desc *scene,
                              double time);

/* Moves the arrays of a checked scene where they are, and drops those that drawing must not read.
 * It does not wait. */
trispawn_status ts_move_to_draw(trispawn_context *context, const trispawn_spawn_desc *scene,
                                uint32_t layer, ts_moment moment, trispawn_particles *particles);

/* Widens the bounds of a checked scene to hold at times up to `frames` either side of 0. */
void ts_widen_bounds(const trispawn_spawn_desc *scene, double frames, ts_spawn_bounds *bounds);

#endif
