/* The vector loops behind a fill. */
#ifndef TS_RANDOM_STREAMS_H
#define TS_RANDOM_STREAMS_H

#include "random/fill.h"
#include "random/tiles.h"

/* Writes `count` blocks of the stream of plain arrays, and maybe more up to a multiple of
 * TS_PHILOX_STEP.
 */
typedef void ts_philox_run_fn(uint64_t seed, uint64_t block, size_t count, uint32_t *words);
TS_SIMD_DECLARE(ts_philox_run_fn, ts_philox_run);

/* Each fills the job's elements that are in one task. */
typedef void ts_fill_task_fn(void *job, size_t task, uint32_t worker);
TS_SIMD_DECLARE(ts_fill_task_fn, ts_fill_philox);
TS_SIMD_DECLARE(ts_fill_task_fn, ts_fill_xorwow);
TS_SIMD_DECLARE(ts_fill_task_fn, ts_fill_mtgp32);
TS_SIMD_DECLARE(ts_fill_task_fn, ts_fill_minstd);

/* A Philox or minstd task is a run of elements. An XORWOW task is one tile of lanes for a run of
 * steps, long enough to repay their jumps. An MTGP32 task is one of its streams. */
enum { TS_FILL_RUN = 1 << 16, TS_XORWOW_RUN = 2048, TS_XORWOW_TILES = TS_XORWOW_LANES / TS_TILE };

#endif
