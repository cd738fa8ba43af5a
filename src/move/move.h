/* What the later stages need from moving. */
#ifndef TRISPAWN_MOVE_MOVE_H
#define TRISPAWN_MOVE_MOVE_H

#include "spawn/motion.h"
#include "spawn/spawn.h"

trispawn_status ts_check_time(trispawn_context *context, const trispawn_spawn_desc *scene,
                              double time);

/* Refuses arrays that lack what a checked scene's motion starts from. */
trispawn_status ts_check_movable(trispawn_context *context, const trispawn_spawn_desc *scene,
                                 const trispawn_particles *particles);

/* Moves particles by a checked scene, in place or into the context's own arrays, and drops the
 * arrays that drawing must not read. It does not wait. */
trispawn_status ts_move_to_draw(trispawn_context *context, const trispawn_spawn_desc *scene,
                                uint32_t layer, double time, bool in_place,
                                trispawn_particles *particles);

/* The most that path-over-life speeds a path and a spin up; at least 1. */
double ts_top_pace(const trispawn_spawn_desc *scene);

/* A bound on the pixels a frame that a checked scene's particles travel, up to `frames` from 0. */
double ts_fastest(const trispawn_spawn_desc *scene, double frames);

/* Widens the bounds of a checked scene to hold at times up to `frames` either side of 0. */
void ts_widen_bounds(const trispawn_spawn_desc *scene, double frames, ts_spawn_bounds *bounds);

#endif
