/* Arrays of particles, as every later stage handles them. */
#ifndef TS_SPAWN_PARTICLES_H
#define TS_SPAWN_PARTICLES_H

#include "core/context.h"
#include "spawn/attributes.h"

/* Reads the caller's struct and checks its pitch and pointers. For device memory it makes the GPU
 * ready. */
trispawn_status ts_read_particles(trispawn_context *context, trispawn_particles *particles,
                                  const trispawn_particles *given);

/* The memory that packed arrays take, which is a multiple of their alignment. */
size_t ts_particle_bytes(ts_attribute_set attributes, uint64_t count);

/* Packed arrays, in a block of that size. */
trispawn_particles ts_particles_in(void *block, trispawn_memory memory, ts_attribute_set attributes,
                                   uint64_t count);

trispawn_status ts_alloc_particles(trispawn_context *context, ts_attribute_set attributes,
                                   trispawn_particles *particles, trispawn_buffer **buffer);

/* The same without any other arrays. */
trispawn_particles ts_only(const trispawn_particles *particles, ts_attribute_set attributes);

/* Points `particles` at each array that `others` has. */
void ts_take_arrays(trispawn_particles *particles, const trispawn_particles *others);
/* Refuses too short a target, and an array that the source lacks. */
trispawn_status ts_check_copy(trispawn_context *context, const trispawn_particles *to,
                              const trispawn_particles *from);

/* The part of the arrays from element `first` on. */
trispawn_particles ts_slice_particles(const trispawn_particles *particles, uint64_t first,
                                      uint64_t count);

/* Copies from->count particles between checked structs, without waiting for the GPU. */
trispawn_status ts_copy_particles(trispawn_context *context, const trispawn_particles *to,
                                  const trispawn_particles *from);

#endif
