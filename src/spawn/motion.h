/* What a request says about motion: its checks, and its part of a spawn. */
#ifndef TRISPAWN_SPAWN_MOTION_H
#define TRISPAWN_SPAWN_MOTION_H

#include "random/sampler.h"
#include "spawn/later.h"

/* The request's other parts have been checked. */
trispawn_status ts_check_motion(trispawn_context *context, const trispawn_spawn_desc *desc);

/* Whether a particle's place can depend on the time, sway aside. */
bool ts_travels(const trispawn_spawn_desc *desc);

/* Whether the time does more than spin the particles. */
bool ts_moves(const trispawn_spawn_desc *desc);

ts_attribute_set ts_motion_attributes(const trispawn_spawn_desc *desc);

/* After the spawner's emitter. */
void ts_set_motion(ts_later *later, const trispawn_spawner *spawner,
                   const trispawn_spawn_desc *desc);

#endif
