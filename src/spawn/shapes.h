/* A particle's shape, even placement and meshes: their checks, and their maths. */
#ifndef TRISPAWN_SPAWN_SHAPES_H
#define TRISPAWN_SPAWN_SHAPES_H

#include "core/context.h"
#include "spawn/later.h"

TS_BEGIN_C

trispawn_status ts_check_shapes(trispawn_context *context, const trispawn_spawn_desc *desc);
ts_attribute_set ts_shape_attributes(const trispawn_spawn_desc *desc);
void ts_set_shapes(ts_later *later, const trispawn_spawn_desc *desc);

/* A mesh's corners are given in radii, which a power of two leaves exact. */
float ts_mesh_radius(const trispawn_spawn_desc *desc);

TS_END_C

TS_INLINE void ts_store_if(float *array, uint64_t at, float value) {
    if (array)
        array[at] = value;
}

TS_INLINE void ts_store_shape(const ts_later *later, const trispawn_particles *out, uint64_t at,
                              unsigned shape_word, unsigned wobble_word) {
    trispawn_shape shape = later->shapes[ts_one_of(later->shape_count, shape_word)];
    ts_store_if(out->sides, at, (float)shape.sides);
    ts_store_if(out->inner, at, shape.inner);
    ts_store_if(out->irregular, at, later->irregular);
    ts_store_if(out->wobble, at, (float)(wobble_word >> 8));
}

/* ---- even placement ---- */

/* Takes binary digits with the first in bit 0, and gives them as a word, each flipped by a hash of
 * those before it: Owen's scrambling, done as in Burley, "Practical hash-based Owen scrambling",
 * 2020. Every step carries only towards the higher bits. */
TS_INLINE unsigned ts_scramble(unsigned digits, unsigned key) {
    digits ^= digits * 0x9E3779B8u;
    digits = (digits + key) * (key >> 15 | 1);
    digits ^= digits * 0x7F4A7C16u;
    digits += key * 0x85EBCA6Bu >> 7;
    digits ^= digits * 0x2545F492u;
    TS_UNROLL
    for (unsigned half = 16, low = 0xFFFF; half > 0; half /= 2, low ^= low << half)
        digits = (digits >> half & low) | (digits & low) << half;
    return digits;
}

/* Sobol's first two dimensions: the index's own digits, and those times Pascal's triangle. A
 * particle's words lie `step` apart. */
TS_INLINE void ts_place_evenly(uint64_t seed, uint64_t index, unsigned *words, size_t step) {
    unsigned keys[4], second = (unsigned)index;
    trispawn_philox(seed, index >> 32, ts_later_block(TS_LATER_SCRAMBLE), keys);
    TS_UNROLL
    for (unsigned half = 16, low = 0xFFFF; half > 0; half /= 2, low ^= low << half)
        second ^= second >> half & low;
    words[TRISPAWN_WORD_X * step] = ts_scramble((unsigned)index, keys[0]);
    words[TRISPAWN_WORD_Y * step] = ts_scramble(second, keys[1]);
}

/* ---- meshes ----
 *
 * Corners and centroids are whole numbers of 1/256 px, so a centroid plus an offset is exactly the
 * corner that the neighbours have. */

enum { TS_MESH_STEPS = 256 };

/* Unless the mesh wraps, a corner on the frame's edge only slides along it. */
TS_INLINE int64_t ts_mesh_line(const ts_later *later, uint32_t line, uint32_t cells, uint32_t side,
                               unsigned word) {
    int64_t steps = (int64_t)side * TS_MESH_STEPS;
    float room =
        later->wraps || line % cells ? (float)steps / (float)cells * later->mesh.jitter : 0;
    return steps * line / cells + (int32_t)((trispawn_unit(word) - 0.5f) * room);
}

TS_INLINE bool ts_turns_right(const int64_t *x, const int64_t *y, int k) {
    int before = (k + 3) % 4, after = (k + 1) % 4;
    return (x[k] - x[before]) * (y[after] - y[k]) > (y[k] - y[before]) * (x[after] - x[k]);
}

/* Stores the corners of triangle `index`, and returns its centroid. */
TS_INLINE trispawn_point ts_mesh_triangle(const ts_later *later, const trispawn_spawner *spawner,
                                          uint64_t seed, uint64_t index,
                                          const trispawn_particles *out, uint64_t at) {
    const uint32_t columns = later->mesh.columns, rows = later->mesh.rows;
    uint32_t cell = (uint32_t)(index / 2 % ((uint64_t)columns * rows));
    int64_t x[4], y[4]; /* clockwise from the top left */
    TS_UNROLL
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t column = cell % columns + (k == 1 || k == 2), row = cell / columns + k / 2;
        uint64_t name = later->wraps ? (uint64_t)(row % rows) << 32 | column % columns
                                     : (uint64_t)row << 32 | column;
        unsigned words[4];
        trispawn_philox(seed, name, ts_later_block(TS_LATER_MESH_CORNER), words);
        x[k] = ts_mesh_line(later, column, columns, spawner->width, words[0]);
        y[k] = ts_mesh_line(later, row, rows, spawner->height, words[1]);
    }
    /* The cell is cut along its shorter diagonal, unless that runs outside it. */
    int64_t falling = (x[2] - x[0]) * (x[2] - x[0]) + (y[2] - y[0]) * (y[2] - y[0]);
    int64_t rising = (x[3] - x[1]) * (x[3] - x[1]) + (y[3] - y[1]) * (y[3] - y[1]);
    bool rises = !ts_turns_right(x, y, 1) || !ts_turns_right(x, y, 3) ||
                 (rising < falling && ts_turns_right(x, y, 0) && ts_turns_right(x, y, 2));
    int first = rises + 2 * (int)(index % 2), left_out = (first + 3) % 4;
    int64_t centre_x = (x[0] + x[1] + x[2] + x[3] - x[left_out]) / 3;
    int64_t centre_y = (y[0] + y[1] + y[2] + y[3] - y[left_out]) / 3;
    float *const us[] = {out->u0, out->u1, out->u2}, *const vs[] = {out->v0, out->v1, out->v2};
    float radius = spawner->radius.base * TS_MESH_STEPS;
    TS_UNROLL
    for (int k = 0; k < 3; k++) {
        ts_store_if(us[k], at, (float)(x[(first + k) % 4] - centre_x) / radius);
        ts_store_if(vs[k], at, (float)(y[(first + k) % 4] - centre_y) / radius);
    }
    trispawn_point centroid = {(float)centre_x / TS_MESH_STEPS, (float)centre_y / TS_MESH_STEPS};
    return centroid;
}

#endif
