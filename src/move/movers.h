/* A tile of particles that are being moved. Each step is a loop over a tile, with its choices made
 * outside: the CPU's compiler vectorises it, and in a kernel a tile is one particle. */
#ifndef TRISPAWN_MOVE_MOVERS_H
#define TRISPAWN_MOVE_MOVERS_H

#include "core/trig.h"
#include "move/job.h"

#ifdef __CUDACC__
enum { TS_MOVE_TILE = 1 };
/* nvcc 12.0 never finishes compiling these loops if their bound is a variable. */
#define TS_EACH_MOVER(i) for (size_t i = ((void)tile, 0); (i) < 1; (i)++)
#else
enum { TS_MOVE_TILE = 128 };
#define TS_EACH_MOVER(i) for (size_t i = 0, count_ = tile->count; (i) < count_; (i)++)
#endif

/* Far outside any frame, and far from a float's overflow. */
#define TS_FARTHEST 1e18

typedef float ts_floats[TS_MOVE_TILE];
typedef double ts_doubles[TS_MOVE_TILE];

typedef struct ts_movers {
    size_t at, count;
    ts_doubles age, x, y;
    ts_doubles path_age; /* at which the path and the spin are read */
    ts_floats pace;      /* how fast that grows with the age */
    ts_floats life, radius, vx, vy;
    ts_floats sway_speed;
} ts_movers;

TS_INLINE void ts_load_movers(const ts_movers *tile, const float *array, float absent,
                              float *values) {
    if (array)
        TS_EACH_MOVER(i) values[i] = array[tile->at + i];
    else
        TS_EACH_MOVER(i) values[i] = absent;
}

TS_INLINE void ts_store_movers(const ts_movers *tile, float *array, const float *values) {
    if (array)
        TS_EACH_MOVER(i) array[tile->at + i] = values[i];
}

/* A caller's NaN stays one, for drawing to report. */
TS_INLINE float ts_clamp_position(double value) {
    return (float)(value > TS_FARTHEST ? TS_FARTHEST : value < -TS_FARTHEST ? -TS_FARTHEST : value);
}

TS_INLINE double ts_modulo(double value, double period, double inverse) {
    double rest = value - period * floor(value * inverse);
    return rest < 0 ? rest + period : rest >= period ? rest - period : rest;
}

#endif
