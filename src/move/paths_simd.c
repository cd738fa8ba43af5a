#include "move/paths.h"

void TS_SIMD(ts_move_run)(const ts_move_job *job, size_t at, size_t end) {
    for (; at < end; at += TS_MOVE_TILE)
        ts_move_tile(job, at, TS_MIN(end - at, TS_MOVE_TILE));
}
