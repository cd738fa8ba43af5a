/* What a request says about motion: its checks, and its part of a spawn. */
#ifndef TRISPAWN_SPAWN_MOTION_H
#define TRISPAWN_SPAWN_MOTION_H

#include "random/sampler.h"
#include "spawn/job.h"

/* The request's other parts have been checked. */
trispawn_status ts_check_motion(trispawn_context *context, const trispawn_spawn_desc *desc);

/* Whether a particle's place can depend on the time, sway aside. */
bool ts_travels(const trispawn_spawn_desc *desc);

/* Whether there is turbulence or an orbit. */
bool ts_flows(const trispawn_spawn_desc *desc);

/* The emitter's centre, or else the frame's. */
trispawn_point ts_centre_of(const trispawn_spawn_desc *desc);

/* Whether the time does more than spin the particles. */
bool ts_moves(const trispawn_spawn_desc *desc);

/* No particle lives on after this time; -infinity if they have no life. */
double ts_last_death(const trispawn_spawn_desc *desc);
ts_attribute_set ts_motion_attributes(const trispawn_spawn_desc *desc);

void ts_set_motion(trispawn_spawner *spawner, const trispawn_spawn_desc *desc);

#endif
