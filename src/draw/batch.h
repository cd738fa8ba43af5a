/* A run of a bin's triangles, made ready for the smooth rule side by side. Alone, a small triangle
 * takes longer to prepare than to paint. */
#ifndef TS_DRAW_BATCH_H
#define TS_DRAW_BATCH_H

#include "draw/strips.h"

enum { TS_BATCH = 128 };

typedef struct __attribute__((aligned(64))) ts_batch {
    float top_x[3][TS_BATCH], bottom_x[3][TS_BATCH], y[3][TS_BATCH], rise[3][TS_BATCH],
        run[3][TS_BATCH]; /* each edge's ts_slope */
    float red[TS_BATCH], green[TS_BATCH], blue[TS_BATCH], opacity[TS_BATCH], hides[TS_BATCH];
    uint64_t touches[TS_STRIPS][TS_BATCH / 64];                    /* a bit for each triangle */
    int32_t top[TS_STRIPS][TS_BATCH], bottom[TS_STRIPS][TS_BATCH]; /* of the rows that it may */
    bool is_fine; /* none has more than TS_FEW_ROWS */
} ts_batch;

void TS_SIMD(ts_prepare_batch)(const ts_bin *bin, const uint32_t *slots, uint32_t count,
                               ts_batch *batch);

#endif
