/* What the later stages need from spawning. */
#ifndef TS_SPAWN_SPAWN_H
#define TS_SPAWN_SPAWN_H

#include "spawn/particles.h"
#include "spawn/spawner.h"

/* Spawns scenes desc->scene to desc->scene + scenes - 1 of a checked request, one after another,
 * into arrays of scenes * desc->count elements. Their memory is the back end. It does not wait. */
trispawn_status ts_spawn_scenes(trispawn_context *context, const trispawn_spawn_desc *desc,
                                uint32_t scenes, uint32_t layer,
                                const trispawn_particles *particles);

#endif
