/* What rendering and recipes need from spawning. */
#ifndef TS_API_SPAWN_H
#define TS_API_SPAWN_H

#include "api/request.h"

/* More than any machine maps, and low enough that sums of such sizes cannot overflow. */
#define TS_MAX_ARRAY_BYTES (SIZE_MAX >> 8)

/* Reads the caller's request into `desc` and checks all of it. */
trispawn_status ts_read_spawn_desc(trispawn_context *context, trispawn_spawn_desc *desc,
                                   const trispawn_spawn_desc *given);

/* Reads the caller's struct and checks its pitch and pointers. For device memory it makes the GPU
 * ready. */
trispawn_status ts_read_particles(trispawn_context *context, trispawn_particles *particles,
                                  const trispawn_particles *given);

/* Points `particles` at packed arrays for `count` particles in a scratch slot. Without `all`, it
 * keeps only the arrays that `particles` has. */
trispawn_status ts_stage_particles(trispawn_context *context, ts_slot slot, trispawn_memory memory,
                                   uint64_t count, bool all, trispawn_particles *particles);

/* The part of the arrays from element `first` on. */
trispawn_particles ts_slice_particles(const trispawn_particles *particles, uint64_t first,
                                      uint64_t count);

/* Copies from->count particles between checked structs, without waiting for the GPU. */
trispawn_status ts_copy_particles(trispawn_context *context, const trispawn_particles *to,
                                  const trispawn_particles *from);

/* Reads the caller's struct, and checks that its memory holds its count. */
trispawn_status ts_read_states(trispawn_context *context, trispawn_states *states,
                               const trispawn_states *given);

typedef struct ts_interval {
    float lo, hi;
} ts_interval;

typedef struct ts_spawn_bounds {
    ts_interval x, y, radius, angle, velocity, opacity;
} ts_spawn_bounds;

/* Finite bounds, ends included, on every value that a checked request can give. */
ts_spawn_bounds ts_bounds_of(const trispawn_spawn_desc *desc);

/* Spawns scenes desc->scene to desc->scene + scenes - 1 of a checked request, one after another,
 * into arrays of scenes * desc->count elements in the back end's memory. It does not wait. */
trispawn_status ts_spawn_scenes(trispawn_context *context, const ts_backend *backend,
                                const trispawn_spawn_desc *desc, uint32_t scenes,
                                const trispawn_particles *particles);

#endif
