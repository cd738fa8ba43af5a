/* Sums of the target over a triangle, as three integrals along its edges (Green's theorem). An
 * edge costs its rows, and serves the triangles on both of its sides. */
#ifndef TS_FIT_MESH_SUMS_H
#define TS_FIT_MESH_SUMS_H

#include "core/linkage.h"
#include "fit/mesh.h"

/* Corners lie on a grid of this many steps to a pixel. */
enum { TS_MESH_GRID_BITS = 2, TS_MESH_GRID = 1 << TS_MESH_GRID_BITS };

typedef struct ts_mesh_point {
    int32_t x, y;
} ts_mesh_point;

typedef float ts_mesh_color __attribute__((vector_size(16), aligned(4)));

typedef struct ts_mesh_sum {
    ts_mesh_color color; /* times the weight; the last lane is alpha */
    float weight;        /* in pixels */
} ts_mesh_sum;

/* Prefix sums along each row, times the weight: [height][stride]. */
typedef struct ts_mesh_sums {
    size_t stride;
    int32_t zoom; /* of the sums' pixels to the mesh's */
    ts_mesh_color *colors;
    float *squares;   /* of the colour's length */
    float *weights;   /* NULL if all are 1 */
    float *opacities; /* alpha times the most alpha nearby; NULL if the target is opaque */
    bool is_hard;     /* a cut-out with next to no translucent parts */
} ts_mesh_sums;

/* Returns false for want of memory. Release `sums` either way. */
bool ts_mesh_sums_build(ts_mesh_sums *sums, const ts_mesh_target *target, uint32_t zoom);
void ts_mesh_sums_release(ts_mesh_sums *sums);

ts_mesh_sum ts_mesh_edge_sum(const ts_mesh_sums *sums, ts_mesh_point from, ts_mesh_point to);

/* The squared error of a triangle in its mean colour, given its `sum`. */
float ts_mesh_error(const ts_mesh_sums *sums, const ts_mesh_point corners[3], ts_mesh_sum sum);

/* The alpha to draw a triangle with. Across a cut-out's outline that is all or nothing, and inside
 * a translucent part it is the part's own. */
uint8_t ts_mesh_alpha(const ts_mesh_sums *sums, const ts_mesh_point corners[3], ts_mesh_sum sum);

TS_INLINE ts_mesh_sum ts_mesh_reversed(ts_mesh_sum sum) {
    return (ts_mesh_sum){-sum.color, -sum.weight};
}

TS_INLINE ts_mesh_sum ts_mesh_add(ts_mesh_sum a, ts_mesh_sum b, ts_mesh_sum c) {
    return (ts_mesh_sum){a.color + b.color + c.color, a.weight + b.weight + c.weight};
}

TS_INLINE float ts_mesh_square(ts_mesh_color color) {
    color *= color;
    return (color[0] + color[2]) + (color[1] + color[3]);
}

/* The nearest level to a value from 0 to 255. */
TS_INLINE uint8_t ts_mesh_level(float value) {
    return (uint8_t)(((int)(2 * value) + 1) / 2);
}

/* Rounding may leave a faint triangle no weight at all. */
TS_INLINE float ts_mesh_weight(ts_mesh_sum sum) {
    return TS_MAX(sum.weight, 0x1p-9f);
}

/* What is lost by rounding a triangle's alpha to all or nothing. */
float ts_mesh_rounding_loss(ts_mesh_sum sum);

/* What drawing a triangle takes off the squared error. */
TS_INLINE float ts_mesh_gain(const ts_mesh_sums *sums, ts_mesh_sum sum) {
    float gain = ts_mesh_square(sum.color) / ts_mesh_weight(sum);
    return sums->is_hard ? gain - ts_mesh_rounding_loss(sum) : gain;
}

#endif
