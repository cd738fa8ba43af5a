/* cuRAND states for your own kernels, and spawns that leave or resume them. Include <trispawn.h>.
 */
#ifndef TRISPAWN_STATES_H
#define TRISPAWN_STATES_H

#include "spawn.h"

/* MTGP32 has one state for each block of up to 256 threads, and this many parameter sets. */
#define TRISPAWN_MAX_MTGP32_STATES 200

/* It only points at the states: an array of curandStatePhilox4_32_10_t, curandStateXORWOW_t or
 * curandStateMtgp32_t. MTGP32's states point to their parameters, which follow them in the same
 * memory, so they cannot be moved. */
typedef struct trispawn_states {
    size_t size;
    trispawn_generator generator; /* Philox, the default, XORWOW or MTGP32 */
    trispawn_memory memory;       /* default: host */
    uint64_t count;
    void *data;   /* aligned as the state type is: to 16 bytes for Philox, else to 8 */
    size_t bytes; /* how much there is at `data`; too little is refused, naming the size needed */
} trispawn_states;

#define TRISPAWN_STATES_INIT                                                                       \
    { sizeof(trispawn_states), TRISPAWN_GENERATOR_PHILOX, TRISPAWN_MEMORY_HOST, 0, NULL, 0 }
TRISPAWN_API void trispawn_states_init(trispawn_states *states, size_t size);

/* The memory that `count` states need, or 0 if there can be no such array. */
TRISPAWN_API size_t trispawn_states_bytes(trispawn_generator generator, uint64_t count);

/* Allocates for the generator, memory and count in `states`, and sets its data and bytes. */
TRISPAWN_API trispawn_status trispawn_alloc_states(trispawn_context *context,
                                                   trispawn_states *states,
                                                   trispawn_buffer **buffer);

/* Sets state i as curand_init(seed, first + i, offset) does. For MTGP32 it does what
 * curandMakeMTGP32KernelState does; the seed must be below 2^32, and `first` and `offset` 0. */
TRISPAWN_API trispawn_status trispawn_seed_states(trispawn_context *context,
                                                  const trispawn_states *states, uint64_t seed,
                                                  uint64_t first, uint64_t offset);

/* Spawns as trispawn_spawn does, and in the same launch leaves each particle's state, nine words
 * on. The states have the request's generator and the particles' memory. */
TRISPAWN_API trispawn_status trispawn_spawn_saving(trispawn_context *context,
                                                   const trispawn_spawn_desc *desc,
                                                   const trispawn_particles *particles,
                                                   const trispawn_states *states);

/* Like trispawn_spawn_saving, but particle i takes the next nine words of state i. The request's
 * seed and scene are not used. */
TRISPAWN_API trispawn_status trispawn_spawn_resuming(trispawn_context *context,
                                                     const trispawn_spawn_desc *desc,
                                                     const trispawn_particles *particles,
                                                     const trispawn_states *states);

#endif
