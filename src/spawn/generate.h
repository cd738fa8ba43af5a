/* The vector loops behind a spawn. */
#ifndef TS_SPAWN_GENERATE_H
#define TS_SPAWN_GENERATE_H

#include <trispawn/math/particle.h>

#include "random/tiles.h"
#include "spawn/job.h"

/* A tile's own words, and then its extra ones. */
enum {
    TS_EXTRA_TILES = TRISPAWN_PARTICLE_WORDS,
    TS_WORD_TILES = TS_EXTRA_TILES + TRISPAWN_EXTRA_OWN_WORDS
};

/* Writes exactly `count` particles, from element `at` of the job's arrays on. */
typedef void ts_particle_tile_fn(const ts_spawn_job *job, ts_word_tile words[TS_WORD_TILES],
                                 uint64_t seed, uint64_t first, size_t count, size_t at);
TS_SIMD_DECLARE(ts_particle_tile_fn, ts_particle_tile);

#endif
