/* cuRAND's state types as C sees them. kernels/random/seeding.cu checks them against the real ones.
 */
#ifndef TS_RANDOM_STATES_H
#define TS_RANDOM_STATES_H

#include <trispawn/math/generators.h>

#include "core/backend.h"

TS_BEGIN_C

typedef struct __attribute__((aligned(16))) ts_philox_state {
    uint64_t block, subsequence;
    uint32_t words[4]; /* of that block */
    uint64_t seed;
    uint32_t next;
    uint32_t spare_normals[5]; /* curand_normal's, which we only clear */
} ts_philox_state;

typedef struct __attribute__((aligned(8))) ts_xorwow_state {
    trispawn_xorwow stream;
    uint32_t spare_normals[6];
} ts_xorwow_state;

enum { TS_MTGP32_SETS = TRISPAWN_MAX_MTGP32_STATES, TS_MTGP32_RING = 1024 };

typedef struct ts_mtgp32_parameters {
    uint32_t pick[TS_MTGP32_SETS];
    uint32_t recursion[TS_MTGP32_SETS][16];
    uint32_t tempering[TS_MTGP32_SETS][16];
    uint32_t float_tempering[TS_MTGP32_SETS][16];
    uint32_t left_shift[TS_MTGP32_SETS], right_shift[TS_MTGP32_SETS];
    uint32_t mask;
} ts_mtgp32_parameters;

typedef struct ts_mtgp32_state {
    uint32_t ring[TS_MTGP32_RING];
    int32_t offset, set;
    const ts_mtgp32_parameters *parameters;
} ts_mtgp32_state;

/* Writes a ts_mtgp32_parameters from the toolkit's tables. Only a build with CUDA has it. */
void ts_list_mtgp32_parameters(const void *unused, uint32_t *words);

/* States of a spawning generator, as curand_init(seed, first + i, offset) gives them. */
typedef struct ts_seed_job {
    trispawn_generator generator;
    uint64_t seed, first, offset, count;
    const uint32_t *tables; /* the generator's */
    void *states;
} ts_seed_job;

typedef trispawn_status ts_seed_fn(trispawn_context *context, const ts_seed_job *job);
TS_BACKEND_DECLARE(ts_seed_fn, seed);

/* On the CPU, what curand_init and curand do. */
ts_philox_state ts_philox_state_at(uint64_t seed, uint64_t subsequence, uint64_t offset);
uint32_t ts_philox_next(ts_philox_state *state);

/* Reads the caller's struct, and checks that its memory holds its count. */
trispawn_status ts_read_states(trispawn_context *context, trispawn_states *states,
                               const trispawn_states *given);

TS_END_C

#endif
