/* What the later stages need from spawning. */
#ifndef TS_SPAWN_SPAWN_H
#define TS_SPAWN_SPAWN_H

#include "spawn/job.h"
#include "spawn/particles.h"
#include "spawn/spawner.h"

/* Completes a job that has its scenes, layer and arrays from a checked request, for scenes
 * desc->scene on. The arrays' memory is the back end. */
trispawn_status ts_plan_spawn(trispawn_context *context, const trispawn_spawn_desc *desc,
                              ts_spawn_job *job);

/* Spawns a checked request, for particles that have the x, y and radius of `table`, as far as that
 * has them. */
trispawn_status ts_spawn_rest(trispawn_context *context, const trispawn_spawn_desc *desc,
                              uint32_t scenes, const trispawn_particles *table,
                              const trispawn_particles *rest);

#endif
