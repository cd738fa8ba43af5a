/* The CPU makes values a tile at a time: first the words, then each transform as one loop that the
 * compiler can vectorise. */
#ifndef TS_RANDOM_TILES_H
#define TS_RANDOM_TILES_H

#include <trispawn/math/particle.h>

#include "core/context.h"
#include "core/simd.h"

enum { TS_PHILOX_STEP = 8 }; /* blocks that are made at once */
enum { TS_TILE = 256 };

typedef uint32_t ts_word_tile[TS_TILE];

/* Sets words[w][i] to word w of `block` of subsequence first + i, for four w. It works in whole
 * vectors, so it may write up to the next multiple of TS_PHILOX_STEP past `count`. */
typedef void ts_philox_tile_fn(uint64_t seed, uint64_t first, uint64_t block, size_t count,
                               ts_word_tile words[4]);
TS_SIMD_DECLARE(ts_philox_tile_fn, ts_philox_tile);

/* The same for the words that open each subsequence, which are a particle's own. */
typedef void ts_philox_opening_fn(uint64_t seed, uint64_t first, size_t count,
                                  ts_word_tile words[TRISPAWN_PARTICLE_WORDS]);
TS_SIMD_DECLARE(ts_philox_opening_fn, ts_philox_opening);

/* Writes exactly `count` values. */
typedef void ts_sample_tile_fn(const trispawn_sampler *sampler, const uint32_t *words, size_t count,
                               float *values);
TS_SIMD_DECLARE(ts_sample_tile_fn, ts_sample_tile);

#endif
