/* The jobs of spawning and filling, as the back ends get them. */
#ifndef TS_CORE_SPAWN_H
#define TS_CORE_SPAWN_H

#include <trispawn/math/generators.h>

#include "core/context.h"

TS_BEGIN_C

typedef enum ts_states_use { TS_STATES_NONE, TS_STATES_SAVE, TS_STATES_RESUME } ts_states_use;

typedef struct ts_spawn_job {
    trispawn_spawner spawner;
    uint64_t seed, scene; /* of the first scene, not yet mixed */
    uint64_t first, count;
    uint32_t scenes;
    ts_states_use states_use;
    void *states;                 /* [count] */
    trispawn_particles particles; /* [scenes][count] */
} ts_spawn_job;

/* Philox or XORWOW states, as curand_init(seed, first + i, offset) gives them. */
typedef struct ts_seed_job {
    trispawn_generator generator;
    uint64_t seed, first, offset, count;
    const uint32_t *jumps; /* XORWOW's tables, the first for one step */
    void *states;
} ts_seed_job;

trispawn_status ts_cpu_spawn(trispawn_context *context, const ts_spawn_job *job);
trispawn_status ts_cuda_spawn(trispawn_context *context, const ts_spawn_job *job);
trispawn_status ts_cpu_seed(trispawn_context *context, const ts_seed_job *job);
trispawn_status ts_cuda_seed(trispawn_context *context, const ts_seed_job *job);

/* XORWOW's subsequences are 2^67 steps apart. */
enum { TS_XORWOW_SPACING = 67, TS_XORWOW_TABLES = TS_XORWOW_SPACING + 64 };

/* Sets *jumps to tables for 2^0, 2^1, ... steps, in `memory`. The context keeps them. */
trispawn_status ts_xorwow_jumps(trispawn_context *context, trispawn_memory memory,
                                const uint32_t **jumps);

TS_INLINE const uint32_t *ts_later_jumps(const uint32_t *jumps, unsigned doublings) {
    return jumps + (size_t)doublings * TRISPAWN_JUMP_WORDS;
}

TS_INLINE trispawn_xorwow ts_xorwow_at(const uint32_t *jumps, uint64_t seed, uint64_t subsequence,
                                       uint64_t offset) {
    trispawn_xorwow state = trispawn_xorwow_seeded(seed);
    trispawn_xorwow_skip(jumps, offset, state.v);
    trispawn_xorwow_skip(ts_later_jumps(jumps, TS_XORWOW_SPACING), subsequence, state.v);
    state.weyl += (uint32_t)offset * TRISPAWN_XORWOW_WEYL_STEP;
    return state;
}

/* Writes a table of words that is derived from `source`. */
typedef void ts_table_fn(const void *source, uint32_t *words);

/* Sets *words to that table in `memory`, making it only if the slot holds another `key` (not 0). */
trispawn_status ts_cached_table(trispawn_context *context, ts_slot slot, trispawn_memory memory,
                                uint64_t key, size_t count, ts_table_fn *make, const void *source,
                                const uint32_t **words);

TS_END_C

#endif
