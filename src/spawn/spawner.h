/* Checking a spawn request, and working it out. */
#ifndef TS_SPAWN_SPAWNER_H
#define TS_SPAWN_SPAWNER_H

#include "core/request.h"
#include "spawn/job.h"

/* `name` may be NULL. */
uint64_t ts_seed_of_layer(uint64_t seed, const char *name);

/* Reads the caller's request into `desc` and checks all of it. A layer's name becomes part of
 * the seed. */
trispawn_status ts_read_spawn_desc(trispawn_context *context, trispawn_spawn_desc *desc,
                                   const trispawn_spawn_desc *given);

/* The same for a scene that only adds to a table's particles. The table's lives stand in for those
 * that the scene lacks, and it has no mesh or cutoff. */
trispawn_status ts_read_scene_of_table(trispawn_context *context, trispawn_spawn_desc *desc,
                                       const trispawn_spawn_desc *given,
                                       const trispawn_particles *table);

/* The arrays that a scene needs to be moved and drawn. */
ts_attribute_set ts_attributes_of(const trispawn_spawn_desc *desc);

/* Those to which it gives another value than an absent array has, but for the place and corners. */
ts_attribute_set ts_attributes_set_by(const trispawn_spawn_desc *desc);

typedef struct ts_interval {
    float lo, hi;
} ts_interval;

typedef struct ts_spawn_bounds {
    ts_interval x, y, radius;
} ts_spawn_bounds;

/* Bounds, ends included, on the values that a checked request can give. The radius is that of a
 * circle round the shape. */
ts_spawn_bounds ts_bounds_of(const trispawn_spawn_desc *desc);

/* Works out a checked request. The spawner's tables are the context's, in `memory`, and last until
 * the next call for that layer. */
trispawn_status ts_make_spawner(trispawn_context *context, trispawn_memory memory, uint32_t layer,
                                const trispawn_spawn_desc *desc, trispawn_spawner *spawner);

#endif
