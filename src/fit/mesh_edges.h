/* A triangulation of the target, as half-edges. It changes in one way only: the triangles of a
 * cavity give way to a fan. That moves, adds or removes a vertex, or flips an edge. */
#ifndef TS_FIT_MESH_EDGES_H
#define TS_FIT_MESH_EDGES_H

#include "fit/mesh_sums.h"

#define TS_MESH_NONE UINT32_MAX
enum { TS_MESH_MAX_SIDES = 32 }; /* of a cavity */

/* Triangle t has half-edges 3t to 3t + 2, clockwise on the screen. */
typedef struct ts_half_edge {
    ts_mesh_sum sum;
    uint32_t from; /* a vertex; TS_MESH_NONE in a triangle that is not in use */
    uint32_t twin; /* TS_MESH_NONE on the border */
} ts_half_edge;

typedef struct ts_mesh_vertex {
    ts_mesh_point at;
    uint32_t edge; /* one that leaves it; TS_MESH_NONE if it is not in use */
} ts_mesh_vertex;

/* Hands out indices, those given back first. */
typedef struct ts_mesh_slots {
    uint32_t end, spare_count;
    uint32_t *spare;
} ts_mesh_slots;

typedef struct ts_mesh {
    ts_mesh_sums sums;
    ts_mesh_point size;
    uint32_t capacity; /* triangles */
    ts_half_edge *edges;
    ts_mesh_vertex *vertices;
    ts_mesh_slots triangle_slots, vertex_slots;
} ts_mesh;

/* A polygon that some triangles fill. Side i runs from corner i to corner i + 1. */
typedef struct ts_cavity {
    uint32_t sides, triangle_count;
    bool on_border; /* a new vertex would lie on the last side, which is part of the border */
    uint32_t triangles[TS_MESH_MAX_SIDES];
    /* Twice round, so that a fan may start at any corner. The twins are those outside. */
    ts_half_edge rim[2 * TS_MESH_MAX_SIDES];
    ts_mesh_point at[2 * TS_MESH_MAX_SIDES];
} ts_cavity;

/* Triangles from an apex to `count` sides of a cavity, from side `first` on. */
typedef struct ts_fan {
    ts_mesh_point apex;
    uint32_t first, count;
    ts_mesh_sum spokes[TS_MESH_MAX_SIDES + 1]; /* from the apex to corner first + i */
} ts_fan;

/* A row or column of cells that are about square, in at most `count` triangles, which is 2 or more.
 * The target has been enlarged `zoom` times. Returns false for want of memory. Release `mesh`
 * either way. */
bool ts_mesh_create(ts_mesh *mesh, const ts_mesh_target *target, uint32_t zoom, uint32_t count,
                    uint32_t capacity);
void ts_mesh_release(ts_mesh *mesh);

/* The triangles round a vertex. Returns false at the frame's corners, and for too many sides. */
bool ts_cavity_of_vertex(const ts_mesh *mesh, uint32_t vertex, ts_cavity *cavity);
/* The triangles beside a half-edge. Corners 0 and 2 are its ends. */
void ts_cavity_of_edge(const ts_mesh *mesh, uint32_t edge, ts_cavity *cavity);

/* Fills the cavity with a fan round `vertex`, which goes to the apex. TS_MESH_NONE adds one. */
uint32_t ts_mesh_fill_round(ts_mesh *mesh, const ts_cavity *cavity, const ts_fan *fan,
                            uint32_t vertex);
/* Fills it with a fan from the corner before side fan->first, and drops the vertex that was
 * `inside`, unless that is TS_MESH_NONE. */
void ts_mesh_fill_across(ts_mesh *mesh, const ts_cavity *cavity, const ts_fan *fan,
                         uint32_t inside);

/* Renumbers the triangles in the order of the low words of `order`, which lists each once, and the
 * vertices to match. Returns false for want of memory. */
bool ts_mesh_reorder(ts_mesh *mesh, const uint64_t *order);

TS_INLINE uint32_t ts_mesh_count(const ts_mesh *mesh) {
    return mesh->triangle_slots.end - mesh->triangle_slots.spare_count;
}

TS_INLINE bool ts_mesh_has(const ts_mesh *mesh, uint32_t triangle) {
    return mesh->edges[(size_t)3 * triangle].from != TS_MESH_NONE;
}

/* Gives a triangle's corners, and returns its sum. */
TS_INLINE ts_mesh_sum ts_mesh_triangle_at(const ts_mesh *mesh, uint32_t triangle,
                                          ts_mesh_point corners[3]) {
    const ts_half_edge *edges = mesh->edges + (size_t)3 * triangle;
    TS_UNROLL
    for (int i = 0; i < 3; i++)
        corners[i] = mesh->vertices[edges[i].from].at;
    return ts_mesh_add(edges[0].sum, edges[1].sum, edges[2].sum);
}

#endif
