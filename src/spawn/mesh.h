/* The triangles of a mesh. Corners and centroids are whole numbers of 1/256 px, so a centroid plus
 * an offset is exactly the corner that the neighbours have. */
#ifndef TS_SPAWN_MESH_H
#define TS_SPAWN_MESH_H

#include "spawn/job.h"

enum { TS_MESH_STEPS = 256 };

/* Unless the mesh wraps, a corner on the frame's edge only slides along it. */
TS_INLINE int64_t ts_mesh_line(const ts_spawn_job *job, uint32_t line, uint32_t cells,
                               uint32_t side, unsigned word) {
    int64_t steps = (int64_t)side * TS_MESH_STEPS;
    float room = job->wraps || line % cells ? (float)steps / (float)cells * job->mesh.jitter : 0;
    return steps * line / cells + (int32_t)((trispawn_unit(word) - 0.5f) * room);
}

TS_INLINE bool ts_turns_right(const int64_t *x, const int64_t *y, int k) {
    int before = (k + 3) % 4, after = (k + 1) % 4;
    return (x[k] - x[before]) * (y[after] - y[k]) > (y[k] - y[before]) * (x[after] - x[k]);
}

/* Stores the corners of triangle `index`, and returns its centroid. */
TS_INLINE trispawn_point ts_mesh_triangle(const ts_spawn_job *job, uint64_t seed, uint64_t index,
                                          uint64_t at) {
    const trispawn_spawner *spawner = &job->spawner;
    const trispawn_particles *out = &job->particles;
    const uint32_t columns = job->mesh.columns, rows = job->mesh.rows;
    uint32_t cell = (uint32_t)(index / 2 % ((uint64_t)columns * rows));
    int64_t x[4], y[4]; /* clockwise from the top left */
    TS_UNROLL
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t column = cell % columns + (k == 1 || k == 2), row = cell / columns + k / 2;
        uint64_t name = job->wraps ? (uint64_t)(row % rows) << 32 | column % columns
                                   : (uint64_t)row << 32 | column;
        unsigned words[4];
        trispawn_philox(seed, name, trispawn_extra_block(TRISPAWN_EXTRA_MESH_CORNER), words);
        x[k] = ts_mesh_line(job, column, columns, spawner->width, words[0]);
        y[k] = ts_mesh_line(job, row, rows, spawner->height, words[1]);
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
