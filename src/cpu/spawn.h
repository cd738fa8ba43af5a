/* The CPU makes values a tile at a time: first the words, then each transform as one loop that the
 * compiler can vectorise. */
#ifndef TS_CPU_SPAWN_H
#define TS_CPU_SPAWN_H

#include <trispawn/math/particle.h>

#include "core/spawn.h"
#include "core/states.h"
#include "cpu/simd.h"

enum { TS_TILE = 256, TS_LANES = 8 };

/* The functions below work in whole vectors, so they may touch a tile up to the next multiple of
 * TS_LANES past `count`. */
typedef uint32_t ts_word_tile[TS_TILE];

/* Sets words[w][i] to word w of subsequence first + i. */
typedef void ts_philox_tile_fn(uint64_t seed, uint64_t first, size_t count,
                               ts_word_tile words[TRISPAWN_PARTICLE_WORDS]);
TS_SIMD_DECLARE(ts_philox_tile_fn, ts_philox_tile);

/* Writes exactly `count` values. */
typedef void ts_sample_tile_fn(const trispawn_sampler *sampler, const uint32_t *words, size_t count,
                               float *values);
TS_SIMD_DECLARE(ts_sample_tile_fn, ts_sample_tile);

/* Writes exactly `count` particles, from element `at` of the job's arrays on. */
typedef void ts_shape_tile_fn(const ts_spawn_job *job, ts_word_tile words[TRISPAWN_PARTICLE_WORDS],
                              uint64_t first, size_t count, size_t at);
TS_SIMD_DECLARE(ts_shape_tile_fn, ts_shape_tile);

ts_philox_state ts_philox_state_at(uint64_t seed, uint64_t subsequence, uint64_t offset);
uint32_t ts_philox_next(ts_philox_state *state);

#endif
