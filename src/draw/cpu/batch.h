/* A run of a bin's triangles, made ready for the sharp or the smooth rule side by side. Alone, a
 * small triangle takes longer to prepare than to paint. */
#ifndef TS_DRAW_CPU_BATCH_H
#define TS_DRAW_CPU_BATCH_H

#include "draw/cpu/strips.h"
#include "draw/raster/soft.h"

enum { TS_BATCH = 128 };

/* A sharp edge function over a bin, in 32 bits. */
typedef struct ts_short_edge {
    int32_t a, b, c;
    bool fits;
} ts_short_edge;

/* `edge` is about the bin's first pixel. */
TS_INLINE ts_short_edge ts_short_edge_of(ts_edge edge) {
    edge = ts_sharp_edge(edge);
    if (!ts_edge_is_short(edge))
        return (ts_short_edge){0, 0, ts_narrow(edge.c), ts_edge_is_far(edge)};
    return (ts_short_edge){(int32_t)edge.a, (int32_t)edge.b, ts_narrow(edge.c), true};
}

typedef struct __attribute__((aligned(64))) ts_batch {
    union {
        struct { /* each edge's ts_slope */
            float top_x[3][TS_BATCH], bottom_x[3][TS_BATCH], y[3][TS_BATCH], rise[3][TS_BATCH],
                run[3][TS_BATCH];
        };
        struct { /* or its ts_short_edge */
            int32_t a[3][TS_BATCH], b[3][TS_BATCH], c[3][TS_BATCH], fits[3][TS_BATCH];
        };
        struct { /* or the rest of a soft disc's ts_soft_terms */
            float u[TS_BATCH], u_by_column[TS_BATCH], u_by_row[TS_BATCH], v[TS_BATCH],
                v_by_column[TS_BATCH];
        };
    };
    float red[TS_BATCH], green[TS_BATCH], blue[TS_BATCH], opacity[TS_BATCH], hides[TS_BATCH];
    uint64_t touches[TS_STRIPS][TS_BATCH / 64];                    /* a bit for each triangle */
    int32_t top[TS_STRIPS][TS_BATCH], bottom[TS_STRIPS][TS_BATCH]; /* of the rows that it may */
    const uint32_t *slots;
    bool is_fine; /* none has more than TS_FEW_ROWS */
} ts_batch;

void TS_SIMD(ts_prepare_batch)(const ts_bin *bin, const uint32_t *slots, uint32_t count, bool sharp,
                               ts_batch *batch);

void TS_SIMD(ts_prepare_soft_batch)(const ts_bin *bin, const uint32_t *slots, uint32_t count,
                                    ts_batch *to);

#endif
