/* The local changes that the search makes to a mesh. Each weighs the squared error against a price
 * on thin triangles, and none makes a sliver or a speck. */
#ifndef TS_FIT_MESH_MOVES_H
#define TS_FIT_MESH_MOVES_H

#include "fit/mesh_edges.h"

typedef struct ts_mesh_search {
    ts_mesh mesh;
    float shape_price; /* squared error for a unit of a triangle's thinness */
    float temperature; /* the mean rise in cost that is let through */
    uint64_t seed, words_drawn;
    unsigned words[4];
} ts_mesh_search;

/* Tries `tries` other places for a vertex. */
void ts_mesh_move(ts_mesh_search *search, uint32_t vertex, uint32_t tries);

/* Tries the other diagonal of the two triangles beside an inner edge. */
void ts_mesh_flip(ts_mesh_search *search, uint32_t edge);

/* Adds a vertex in or beside a triangle, and so one or two triangles. Returns it, or TS_MESH_NONE
 * if there is no room. With `only_one`, it must be on the border. */
uint32_t ts_mesh_split(ts_mesh_search *search, uint32_t triangle, bool only_one);

/* What it costs to do without a vertex; INFINITY if that cannot be. */
float ts_mesh_removal_cost(const ts_mesh_search *search, uint32_t vertex);

/* Removes a vertex if that costs at most `limit`. */
void ts_mesh_remove(ts_mesh_search *search, uint32_t vertex, float limit);

#endif
